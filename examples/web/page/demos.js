// The demos that have no rules but physics. Each is a scene, with the keys of a scene file.

/** @typedef {import("./engine.js").Triple} Triple */
/**
 * @typedef {Pick<import("./sources.js").Source, "hint" | "shot" | "car" | "tinted">
 *   & {name: string, scene: () => object}} Demo
 */

/** @type {(...half_extents: Triple) => object} */
const box = (...half_extents) => ({ type: "box", half_extents });

/** @type {(type: string, radius: number, half_height?: number) => object} */
const round = (type, radius, half_height) => ({ type, radius, half_height });

/** @type {(radius: number, position: Triple) => object} */
const ball = (radius, position) => ({
  shape: round("sphere", radius),
  position,
  rolling_resistance: 0.02,
});

/** @type {(shape: object, position: Triple, rotation?: number[]) => object} */
const fixed = (shape, position, rotation) => ({ shape, position, rotation, motion: "static" });

const ground = fixed({ type: "plane" }, [0, 0, 0]);

/** @type {(count: number, make: (index: number) => object | object[]) => object[]} */
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();

/** @type {(radius: number, angle: number, y: number) => Triple} */
const around = (radius, angle, y) => [radius * Math.sin(angle), y, radius * Math.cos(angle)];

/** @type {(axis: "x" | "y" | "z", angle: number) => number[]} */
const about = (axis, angle) => [
  ...["x", "y", "z"].map((each) => (each === axis ? Math.sin(angle / 2) : 0)),
  Math.cos(angle / 2),
];

/**
 * Cubes of 0.5 m, in a triangle that faces along z.
 * @type {(rows: number, foot: Triple, density?: number) => object[]}
 */
const stack = (rows, [x, y, z], density) =>
  repeat(rows, (row) =>
    repeat(rows - row, (cube) => ({
      shape: box(0.25, 0.25, 0.25),
      position: [x + 0.52 * (cube - (rows - row - 1) / 2), y + 0.25 + row / 2, z],
      density,
    })),
  );

/** @type {(sides: number, radius: number, height: number) => object[]} */
const fence = (sides, radius, height) =>
  repeat(sides, (side) => {
    const turn = (2 * Math.PI * side) / sides;
    const shape = box(1.05 * radius * Math.tan(Math.PI / sides), height / 2, 0.2);
    return fixed(shape, around(radius, turn, height / 2), about("y", turn));
  });

function skittles() {
  const lanes = repeat(4, (lane) => {
    const x = 4.5 * (lane - 1.5);
    const bowl = {
      ...ball(0.55, [x, 0.55, 8 - Math.abs(2 * lane - 2.5)]),
      velocity: [0, 0, -5],
      spin: [-9, 0, 0],
    };
    return [...stack(6, [x, 0, -2], 400), { ...bowl, density: 5000 }];
  });
  return { bodies: [ground, fixed(box(10, 1.2, 0.2), [0, 1.2, -7]), ...lanes] };
}

function tower() {
  const bricks = repeat(16, (row) =>
    repeat(18, (brick) => {
      const turn = ((brick + (row % 2) / 2) * Math.PI) / 9;
      const position = around(3, turn, 0.25 + row / 2);
      return { shape: box(0.46, 0.25, 0.25), position, rotation: about("y", turn) };
    }),
  );
  const shot = { ...ball(1, [-18, 3, 4]), velocity: [20, 5, -3], density: 6000 };
  return { bodies: [ground, ...bricks, shot] };
}

function dominoes() {
  let angle = 0;
  const spiral = repeat(200, () => {
    const radius = 8 - 0.22 * angle;
    const place = { position: around(radius, angle, 0.6), rotation: about("y", angle) };
    angle += 0.65 / radius;
    return { shape: box(0.08, 0.6, 0.3), ...place };
  });
  return { bodies: [ground, ...spiral, { ...ball(0.2, [-1, 1.2, 8]), velocity: [5, 0, 0] }] };
}

function mixer() {
  const rolling = [
    round("sphere", 0.35),
    round("capsule", 0.22, 0.25),
    round("cylinder", 0.32, 0.25),
  ];
  const kinds = [
    { shape: box(0.3, 0.3, 0.3) },
    ...rolling.map((shape) => ({ shape, rolling_resistance: 0.02 })),
  ];
  const load = repeat(240, (index) => ({
    ...kinds[index % kinds.length],
    position: around(2 + 1.2 * (index % 3), 2.4 * index, 2 + index / 14),
  }));
  const paddle = { shape: box(4.8, 0.4, 0.2), position: [0, 0.42, 0], spin: [0, 0.8, 0] };
  return { bodies: [ground, ...fence(16, 6, 2), { ...paddle, motion: "kinematic" }, ...load] };
}

function wreckingBall() {
  const [links, pitch, swing, top] = [10, 0.7, -1.1, 9.2];
  /** @type {(length: number) => Triple} */
  const down = (length) => [length * Math.sin(swing), top - length * Math.cos(swing), 0];
  const chain = repeat(links, (link) => ({
    shape: round("capsule", 0.09, 0.26),
    position: down(pitch * (link + 0.5)),
    rotation: about("z", swing),
    mass: 10,
  }));
  const weight = { ...ball(0.9, down(pitch * links + 0.9)), mass: 4000 };
  const joints = repeat(links + 1, (a) => ({ type: "ball", a, b: a + 1, anchor: down(pitch * a) }));
  const wall = repeat(8, (row) =>
    repeat(6 - (row % 2), (brick) => ({
      shape: box(0.25, 0.25, 0.48),
      position: [2, 0.25 + row / 2, brick - 2.5 + (row % 2) / 2],
    })),
  );
  const beam = fixed(box(0.2, 0.2, 2.7), [0, top + 0.2, -2.3]);
  const post = fixed(box(0.2, top / 2, 0.2), [0, top / 2, -4.8]);
  const bystanders = [...stack(4, [-5, 0, -4]), ...stack(4, [7, 0, -4])];
  return { bodies: [beam, ...chain, weight, ground, post, ...wall, ...bystanders], joints };
}

function car() {
  const parts = [
    { shape: box(2, 0.3, 0.85) },
    { shape: box(0.9, 0.25, 0.7), position: [-0.3, 0.55, 0] },
  ];
  const body = { shape: { type: "compound", parts }, mass: 1200, center_of_mass: [0, -0.3, 0] };
  const wheels = repeat(4, (wheel) => ({
    position: [wheel < 2 ? 1.3 : -1.3, -0.1, wheel % 2 ? 0.95 : -0.95],
    radius: 0.4,
  }));
  const ramps = [-1, 1].map((way) =>
    fixed(box(2.5, 0.5, 4), [12 * way - 12, 0.3, -16 * way], about("x", 0.22 * way)),
  );
  const crates = [
    ...stack(8, [0, 0, -36], 60),
    ...stack(6, [-12, 0, -8], 60),
    ...stack(6, [12, 0, -8], 60),
  ];
  const start = { position: [0, 0.85, 12], rotation: about("y", Math.PI / 2) };
  return {
    bodies: [{ ...body, ...start }, ground, ...fence(24, 58, 2), ...ramps, ...crates],
    vehicles: [{ body: 0, wheels }],
  };
}

function raft() {
  const count = 8;
  /** @param {number} log */
  const along = (log) => 0.62 * (log - (count - 1) / 2);
  const logs = repeat(count, (log) => ({
    shape: round("cylinder", 0.3, 2),
    position: [along(log), 3.3, 0],
    rotation: about("x", Math.PI / 2),
    density: 400,
  }));
  const joints = repeat(count - 1, (a) => ({
    ...{ type: "hinge", a, b: a + 1, anchor: [along(a + 0.5), 3.3, 0] },
    ...{ axis: [0, 0, 1], limits: [-0.08, 0.08] },
  }));
  const water = { shape: box(8, 1.5, 8), position: [0, 1.5, 0], fluid: {} };
  const banks = fence(4, 8.2, 3.3);
  const flotsam = repeat(10, (index) => ({
    ...ball(0.45, around(5.5, 0.63 * index, 4 + 0.6 * index)),
    density: 150 + 120 * index,
  }));
  return {
    bodies: [...logs, ground, water, ...banks, ...stack(4, [0, 3.6, 0], 600), ...flotsam],
    joints,
  };
}

function cloth() {
  const side = 21;
  const sheet = { width: 3, depth: 3, columns: side, rows: side };
  const fabric = { sheet, mass: 60, thickness: 0.04, drag: 0.5 };
  const hem = Array.from({ length: 5 }, (_, peg) => (peg * (side - 1)) / 4);
  const curtain = { ...fabric, position: [-2.2, 3.4, 0], pinned: hem };
  const drape = { ...fabric, position: [2.2, 2.6, 0], rotation: about("y", 0.5) };
  const rail = fixed(box(1.7, 0.04, 0.04), [-2.2, 3.48, -1.5]);
  const stand = fixed(round("capsule", 0.7, 0.5), [2.2, 0.6, 0]);
  return { bodies: [ground, rail, stand], soft_bodies: [curtain, drape] };
}

/** @type {Record<string, Demo>} */
export const DEMOS = {
  skittles: {
    name: "Skittles",
    hint: "Pull the time slider back to the start, then throw at one stack. Only what the throw reaches changes.",
    scene: skittles,
    shot: { eye: [0, 10, 19], target: [0, 0.5, -1] },
  },
  tower: {
    name: "Tower",
    hint: "Go back, and throw at the foot of the tower. Ghosts show how it would have fallen.",
    scene: tower,
    shot: { eye: [3, 9, 23], target: [0, 3, 0] },
  },
  wrecking: {
    name: "Wrecking ball",
    hint: "Drag the ball. Colour is effort: islands under strain take more substeps, and sleeping ones none.",
    scene: wreckingBall,
    shot: { eye: [5, 7, 19], target: [0, 4, 0] },
    tinted: true,
  },
  car: {
    name: "Car",
    hint: "Drive with W, A, S and D, or the buttons. Then go back and race your ghost.",
    scene: car,
    shot: { eye: [0, 7, 28], target: [0, 1.5, 12] },
    car: 0n,
  },
  cloth: {
    name: "Cloth",
    hint: "Throw at the curtain, or drag the sheet off its stand. Cloth rolls back and forks too.",
    scene: cloth,
    shot: { eye: [1.5, 4.5, 10], target: [0, 1.5, 0] },
  },
  raft: {
    name: "Raft",
    hint: "Drag a log under the water and let go, or load the raft with balls until it tips.",
    scene: raft,
    shot: { eye: [7, 16, 20], target: [0, 2, 0] },
  },
  pyramid: {
    name: "Pyramid",
    hint: "Wait until nothing is awake, then drag a cube out of the bottom row.",
    scene: () => ({ bodies: [ground, ...stack(20, [0, 0, 0])] }),
    shot: { eye: [7, 7, 19], target: [0, 4, 0] },
  },
  dominoes: {
    name: "Dominoes",
    hint: "Let them fall, go back, and drag two out of the line. Beyond the gap, only ghosts fall.",
    scene: dominoes,
    shot: { eye: [0, 13, 20], target: [0, 0, 0] },
  },
  mixer: {
    name: "Mixer",
    hint: "Go back and nudge one body. See how soon the change reaches all the rest.",
    scene: mixer,
    shot: { eye: [0, 13, 15], target: [0, 1, 0] },
  },
};
