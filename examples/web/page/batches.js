// Rigid bodies as three.js objects: one instanced mesh for each shape, filled afresh from any world.
import * as THREE from "three";
import { ROW, SUBSTANCE, sphereRadius, triangles } from "./engine.js";

/** @typedef {import("./paints.js").Painter} Painter */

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
  // A floor's pattern lies along x and z.
  const across = corners.array.filter((_, index) => index % 3 !== 1);
  return geometry.setAttribute("uv", new THREE.BufferAttribute(across, 2));
}

export class Batches extends THREE.Group {
  /** @type {Map<number, THREE.InstancedMesh>} */
  #meshes = new Map();
  #materials;

  /** @param {THREE.Material[]} materials One for each substance. */
  constructor(materials) {
    super();
    this.#materials = materials;
  }

  /**
   * @param {Float64Array} rows
   * @param {Painter} paint
   * @param {(row: number) => boolean} wanted
   */
  show(rows, paint, wanted = () => true) {
    /** @type {Map<number, number[]>} */
    const groups = new Map();
    for (let row = 0; row < rows.length; row += ROW.size) {
      if (rows[row + ROW.substance] === SUBSTANCE.soft || !wanted(row)) continue;
      const key = 4 * rows[row + ROW.hash] + rows[row + ROW.substance];
      if (!groups.get(key)?.push(row)) groups.set(key, [row]);
    }
    for (const [key, mesh] of this.#meshes) {
      const count = groups.get(key)?.length;
      if (count && count <= mesh.instanceMatrix.count) continue;
      this.#meshes.delete(key);
      mesh.geometry.dispose();
      mesh.removeFromParent().dispose();
    }
    for (const [key, group] of groups) {
      const mesh = this.#meshes.get(key) ?? this.#make(key, rows.subarray(group[0]), group.length);
      mesh.count = group.length;
      group.forEach((row, index) => {
        mesh.setMatrixAt(index, matrixOf(rows, row));
        mesh.setColorAt(index, paint(rows, row));
      });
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
    const material = this.#materials[row[ROW.substance]];
    const mesh = new THREE.InstancedMesh(geometry, material, room);
    // A floor would fill the whole shadow map, to no effect.
    mesh.castShadow = row[ROW.substance] === SUBSTANCE.solid && !material.transparent;
    mesh.receiveShadow = true;
    mesh.frustumCulled = false;
    this.#meshes.set(key, mesh);
    this.add(mesh);
    return mesh;
  }
}

/** @type {(rows: Float64Array, row: number) => THREE.Matrix4} */
function matrixOf(rows, row) {
  const at = row + ROW.at;
  matrix.makeRotationFromQuaternion(turn.fromArray(rows, row + ROW.turn));
  return matrix.setPosition(rows[at], rows[at + 1], rows[at + 2]);
}
