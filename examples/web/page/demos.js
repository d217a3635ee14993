// The first world of each demo that has no rules but physics.
import { MOTION } from "./engine.js";

/** @typedef {import("./engine.js").Body} Body */
/** @typedef {import("./engine.js").Triple} Triple */

/** @type {Body} */
const ground = { shape: "plane", motion: MOTION.static };

/** @type {(count: number, make: (index: number) => Body | Body[]) => Body[]} */
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();

/** @type {(radius: number, angle: number, y: number) => Triple} */
const around = (radius, angle, y) => [radius * Math.sin(angle), y, radius * Math.cos(angle)];

/** @returns {Body[]} */
function tower() {
  const bricks = repeat(16, (row) =>
    repeat(18, (brick) => {
      const turn = ((brick + (row % 2) / 2) * Math.PI) / 9;
      return { shape: "box", size: [0.46, 0.25, 0.25], at: around(3, turn, 0.25 + row / 2), turn };
    }),
  );
  /** @type {Body} */
  const ball = { shape: "sphere", size: [1], at: [-18, 3, 4], velocity: [20, 5, -3], density: 6e3 };
  return [ground, ...bricks, ball];
}

/** @returns {Body[]} */
function pyramid() {
  const boxes = repeat(20, (row) =>
    repeat(20 - row, (box) => ({
      shape: "box",
      size: [0.25, 0.25, 0.25],
      at: [0.52 * (box + row / 2 - 9.5), 0.25 + row / 2, 0],
    })),
  );
  return [ground, ...boxes];
}

/** @returns {Body[]} */
function dominoes() {
  let angle = 0;
  const spiral = repeat(200, () => {
    const radius = 8 - 0.22 * angle;
    const at = around(radius, angle, 0.6);
    const turn = angle;
    angle += 0.65 / radius;
    return { shape: "box", size: [0.08, 0.6, 0.3], at, turn };
  });
  return [
    ground,
    ...spiral,
    { shape: "sphere", size: [0.2], at: [-1, 1.2, 8], velocity: [5, 0, 0] },
  ];
}

/** @returns {Body[]} */
function mixer() {
  /** @type {Body[]} */
  const kinds = [
    { shape: "sphere", size: [0.35] },
    { shape: "box", size: [0.3, 0.3, 0.3] },
    { shape: "capsule", size: [0.22, 0.25] },
    { shape: "cylinder", size: [0.32, 0.25] },
  ];
  const rim = repeat(16, (side) => {
    const turn = (side * Math.PI) / 8;
    const at = around(6, turn, 1);
    return { shape: "box", size: [1.25, 1, 0.2], at, turn, motion: MOTION.static };
  });
  const load = repeat(240, (index) => ({
    ...kinds[index % kinds.length],
    at: around(2 + 1.2 * (index % 3), 2.4 * index, 2 + index / 14),
  }));
  /** @type {Body} */
  const paddle = { shape: "box", size: [4.8, 0.4, 0.2], at: [0, 0.42, 0], spin: 0.8 };
  return [ground, ...rim, { ...paddle, motion: MOTION.kinematic }, ...load];
}

/** @type {Record<string, {bodies: () => Body[], eye: Triple, target: Triple}>} */
export const DEMOS = {
  tower: { bodies: tower, eye: [3, 9, 23], target: [0, 3, 0] },
  pyramid: { bodies: pyramid, eye: [7, 7, 19], target: [0, 4, 0] },
  dominoes: { bodies: dominoes, eye: [0, 13, 20], target: [0, 0, 0] },
  mixer: { bodies: mixer, eye: [0, 13, 15], target: [0, 1, 0] },
};
