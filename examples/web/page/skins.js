// Soft bodies as three.js objects: one mesh for each, whose vertices follow the body's.
import * as THREE from "three";
import { ROW, SUBSTANCE, idOf, surface, vertices } from "./engine.js";

export class Skins extends THREE.Group {
  /** @type {Map<string, THREE.Mesh<THREE.BufferGeometry, THREE.MeshLambertMaterial>>} */
  #meshes = new Map();
  #material;

  /** @param {THREE.MeshLambertMaterial} material */
  constructor(material) {
    super();
    this.#material = material;
  }

  /**
   * @param {import("./engine.js").World} world
   * @param {Float64Array} rows
   * @param {import("./paints.js").Painter} paint
   * @param {(row: number) => boolean} wanted
   */
  show(world, rows, paint, wanted = () => true) {
    const unused = this.#meshes;
    this.#meshes = new Map();
    for (let row = 0; row < rows.length; row += ROW.size) {
      if (rows[row + ROW.substance] !== SUBSTANCE.soft || !wanted(row)) continue;
      const key = `${idOf(rows, row)} ${rows[row + ROW.hash]}`;
      const places = vertices(world, idOf(rows, row));
      const mesh = unused.get(key) ?? this.#make(rows[row + ROW.shape], places.length);
      unused.delete(key);
      this.#meshes.set(key, mesh);
      mesh.geometry.attributes.position.array.set(places);
      mesh.geometry.attributes.position.needsUpdate = true;
      mesh.geometry.computeVertexNormals();
      mesh.material.color.copy(paint(rows, row));
    }
    for (const mesh of unused.values()) {
      mesh.removeFromParent().geometry.dispose();
      mesh.material.dispose();
    }
  }

  /**
   * @param {number} shape
   * @param {number} coordinates
   */
  #make(shape, coordinates) {
    const geometry = new THREE.BufferGeometry()
      .setIndex(new THREE.BufferAttribute(surface(shape), 1))
      .setAttribute("position", new THREE.Float32BufferAttribute(coordinates, 3));
    const mesh = new THREE.Mesh(geometry, this.#material.clone());
    mesh.material.side = THREE.DoubleSide;
    mesh.castShadow = !mesh.material.transparent;
    mesh.frustumCulled = false;
    this.add(mesh);
    return mesh;
  }
}
