// What a body looks like: its material, and a colour that follows from its row.
import * as THREE from "three";
import { MOTION, ROW, SUBSTANCE } from "./engine.js";

/** @typedef {(rows: Float64Array, row: number) => THREE.Color} Painter */

/** @type {(...codes: number[]) => THREE.Color[]} */
const colors = (...codes) => codes.map((code) => new THREE.Color(code));

const BY_MOTION = {
  [MOTION.dynamic]: colors(0xe4572e, 0xf2a541, 0xf3dfa2, 0xd9773f, 0xb83b2e),
  [MOTION.static]: colors(0x76839b),
  [MOTION.kinematic]: colors(0x5be08a),
  [MOTION.particle]: colors(0x3fa7d6, 0x6cc5e8, 0x2f7fc1),
};
const BY_SUBSTANCE = {
  [SUBSTANCE.sensor]: colors(0xffffff),
  [SUBSTANCE.fluid]: colors(0x2f8fd1),
  [SUBSTANCE.floor]: colors(0x4d596f),
};
const [UNREACHED, GHOST] = colors(0xaab0bb, 0x7ff0ff);
/** For an effort of 0, 1, 2, 4 and so on. The last is for any more, too. */
export const EFFORTS = colors(0x7468b8, 0x3f8fe6, 0x3fc9b0, 0xb5e04a, 0xffc832, 0xff7a29, 0xf02d4d);

/** @param {number} opacity */
const glass = (opacity) =>
  new THREE.MeshLambertMaterial({
    transparent: true,
    opacity,
    depthWrite: false,
    // It yields to a solid in the same place, as a body that has barely left its ghost is.
    ...{ polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 200 },
  });

/** Faint squares of 2 m, against which motion shows. */
function chequers() {
  const shades = [255, 232, 232, 255].flatMap((shade) => [shade, shade, shade, 255]);
  const map = new THREE.DataTexture(new Uint8Array(shades), 2, 2);
  map.wrapS = map.wrapT = THREE.RepeatWrapping;
  map.repeat.setScalar(1 / 4);
  Object.assign(map, { minFilter: THREE.LinearMipmapLinearFilter, generateMipmaps: true });
  map.needsUpdate = true;
  return new THREE.MeshLambertMaterial({ map });
}

/** One for each substance. */
export const MATERIALS = [
  new THREE.MeshLambertMaterial({ flatShading: true }),
  glass(0.2),
  glass(0.6),
  chequers(),
  new THREE.MeshLambertMaterial(),
];
export const GHOST_MATERIALS = [0.4, 0.1, 0.1, 0.1, 0.3].map(glass);

/** @type {Painter} */
export function plain(rows, row) {
  const paints = BY_SUBSTANCE[rows[row + ROW.substance]] ?? BY_MOTION[rows[row + ROW.motion]];
  return paints[rows[row + ROW.id] % paints.length];
}

/** @type {(rows: Float64Array, row: number) => boolean} */
const isScenery = (rows, row) =>
  rows[row + ROW.motion] === MOTION.static || rows[row + ROW.substance] in BY_SUBSTANCE;

/** @type {Painter} */
export function byEffort(rows, row) {
  if (isScenery(rows, row)) return plain(rows, row);
  const level = Math.max(1 + Math.log2(rows[row + ROW.effort]), 0);
  return EFFORTS[Math.min(level, EFFORTS.length - 1)];
}

/**
 * Leaves colour only to the bodies that a fork has changed.
 * @type {(paint: Painter) => Painter}
 */
export const reachedOnly = (paint) => (rows, row) =>
  rows[row + ROW.differs] || isScenery(rows, row) ? paint(rows, row) : UNREACHED;

/** @type {Painter} */
export const ghostly = () => GHOST;
