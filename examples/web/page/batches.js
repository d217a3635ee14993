// Bodies as three.js objects: one instanced mesh for each shape, filled afresh from any world.
import * as THREE from "three";
import { MOTION, ROW, sphereRadius, triangles } from "./engine.js";

/** @type {(...codes: number[]) => THREE.Color[]} */
const colors = (...codes) => codes.map((code) => new THREE.Color(code));

const PAINTS = {
  [MOTION.dynamic]: colors(0xe4572e, 0xf2a541, 0xf3dfa2, 0xd9773f, 0xb83b2e),
  [MOTION.static]: colors(0x56637a),
  [MOTION.kinematic]: colors(0x5be08a),
  [MOTION.particle]: colors(0x3fa7d6, 0x6cc5e8, 0x2f7fc1),
};
const solid = new THREE.MeshLambertMaterial({ flatShading: true });
const ghost = new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.2, depthWrite: false });
const matrix = new THREE.Matrix4();
const turn = new THREE.Quaternion();

/**
 * @param {number} shape
 * @param {number} room For how many bodies.
 */
function geometryOf(shape, room) {
  const radius = sphereRadius(shape);
  // The library's sphere has too many triangles for a crowd.
  if (radius) return new THREE.IcosahedronGeometry(radius, room > 256 ? 1 : 3);
  const corners = new THREE.BufferAttribute(triangles(shape), 3);
  const geometry = new THREE.BufferGeometry().setAttribute("position", corners);
  geometry.computeVertexNormals();
  return geometry;
}

export class Batches extends THREE.Group {
  /** @type {Map<number, THREE.InstancedMesh>} */
  #meshes = new Map();

  /** @param {Float64Array} rows */
  show(rows) {
    /** @type {Map<number, number[]>} */
    const groups = new Map();
    for (let row = 0; row < rows.length; row += ROW.size) {
      const key = 2 * rows[row + ROW.hash] + rows[row + ROW.sensor];
      if (!groups.get(key)?.push(row)) groups.set(key, [row]);
    }
    for (const [key, mesh] of this.#meshes) {
      const wanted = groups.get(key)?.length;
      if (wanted && wanted <= mesh.instanceMatrix.count) continue;
      this.#meshes.delete(key);
      mesh.geometry.dispose();
      mesh.removeFromParent().dispose();
    }
    for (const [key, group] of groups) {
      const mesh = this.#meshes.get(key) ?? this.#make(key, rows.subarray(group[0]), group.length);
      mesh.count = group.length;
      group.forEach((row, index) => place(mesh, index, rows, row));
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }

  /**
   * @param {number} key
   * @param {Float64Array} row
   * @param {number} count
   */
  #make(key, row, count) {
    const room = THREE.MathUtils.ceilPowerOfTwo(count);
    const geometry = geometryOf(row[ROW.shape], room);
    const mesh = new THREE.InstancedMesh(geometry, row[ROW.sensor] ? ghost : solid, room);
    // A plane would fill the whole shadow map, to no effect.
    const flat = geometry.attributes.position.count <= 6;
    mesh.castShadow = !flat && !row[ROW.sensor];
    mesh.receiveShadow = true;
    mesh.frustumCulled = false;
    this.#meshes.set(key, mesh);
    this.add(mesh);
    return mesh;
  }
}

/** @type {(mesh: THREE.InstancedMesh, index: number, rows: Float64Array, row: number) => void} */
function place(mesh, index, rows, row) {
  const at = row + ROW.at;
  matrix.makeRotationFromQuaternion(turn.fromArray(rows, row + ROW.turn));
  mesh.setMatrixAt(index, matrix.setPosition(rows[at], rows[at + 1], rows[at + 2]));
  const paints = PAINTS[rows[row + ROW.motion]];
  mesh.setColorAt(index, paints[rows[row + ROW.id] % paints.length]);
}
