// What is drawn besides bodies: lines, and the wheels of vehicles.
import * as THREE from "three";
import { WHEEL } from "./engine.js";

/** They show through bodies, since most joints are inside them. */
export class Lines extends THREE.LineSegments {
  /** @param {number} color */
  constructor(color) {
    super(undefined, new THREE.LineBasicMaterial({ color, depthTest: false, transparent: true }));
    this.frustumCulled = false;
    this.renderOrder = 1;
  }

  /** @param {ArrayLike<number>} ends Six coordinates for each line. */
  show(ends) {
    this.geometry.dispose();
    const corners = new THREE.BufferAttribute(Float32Array.from(ends), 3);
    this.geometry = new THREE.BufferGeometry().setAttribute("position", corners);
    this.visible = ends.length > 0;
  }
}

/** It has few sides, so that it is seen to turn. */
const TYRE = new THREE.CylinderGeometry(1, 1, 0.7, 12);
const RUBBER = new THREE.MeshLambertMaterial({ color: 0x23262e, flatShading: true });

export class Wheels extends THREE.Group {
  /** @param {Float64Array} rows */
  show(rows) {
    const count = rows.length / WHEEL.size;
    if (count !== this.children.length) this.clear();
    while (this.children.length < count) this.add(new THREE.Mesh(TYRE, RUBBER));
    this.children.forEach((wheel, index) => {
      const row = rows.subarray(index * WHEEL.size);
      const [forward, up] = [WHEEL.forward, WHEEL.up].map((column) =>
        new THREE.Vector3().fromArray(row, column),
      );
      wheel.position.fromArray(row, WHEEL.at);
      wheel.quaternion.setFromUnitVectors(wheel.up, forward.cross(up).normalize());
      wheel.applyQuaternion(new THREE.Quaternion().fromArray(row, WHEEL.turn));
      wheel.scale.setScalar(row[WHEEL.radius]);
      wheel.castShadow = true;
    });
  }
}
