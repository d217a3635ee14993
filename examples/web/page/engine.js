// The library as JavaScript sees it. Worlds, shapes and replays are addresses in the module's
// memory. Whoever is given a world releases it.
import { instantiate } from "./wasi.js";

/** @typedef {number} World */
/** @typedef {[number, number, number]} Triple */
/**
 * @typedef {object} Body
 * @property {keyof typeof SHAPES} shape
 * @property {number[]} [size] A box's half extents, or a radius and a half height.
 * @property {Triple} [at]
 * @property {Triple} [velocity]
 * @property {number} [turn] About y.
 * @property {number} [spin] About y.
 * @property {number} [density]
 * @property {number} [motion]
 */

export const MOTION = { dynamic: 0, static: 1, kinematic: 2, particle: 3 };
const SHAPES = { sphere: 0, capsule: 1, box: 2, plane: 3, cylinder: 4 };
/** Where each thing is in a row of `bodies`. */
export const ROW = { at: 0, turn: 3, shape: 7, hash: 8, motion: 9, sensor: 10, id: 11, size: 12 };
/** The horde game has stream 0. */
const STREAM = 1;

const compiled = await WebAssembly.compileStreaming(fetch("zoetrope.wasm"));
const { memory, functions: c } = await instantiate(compiled);

/** @param {number} status */
function check(status) {
  if (status === 0) return;
  const text = new Uint8Array(memory.buffer, c.zoe_last_error() >>> 0);
  throw new Error(new TextDecoder().decode(text.subarray(0, text.indexOf(0))) || "out of memory");
}

/**
 * Lends `use` some of the module's memory. Any call may grow it, which ends all views of it.
 * @template T
 * @param {number} bytes
 * @param {(address: number) => T} use
 */
function borrow(bytes, use) {
  const address = c.malloc(bytes + 1) >>> 0;
  if (!address) throw new Error("out of memory");
  try {
    return use(address);
  } finally {
    c.free(address);
  }
}

/**
 * The handle or the count that a call gives through a pointer.
 * @param {(address: number) => number} call
 */
function result(call) {
  return borrow(4, (address) => {
    check(call(address));
    return new Uint32Array(memory.buffer, address, 1)[0];
  });
}

/**
 * @param {number} count
 * @param {(address: number) => number} call
 */
function doubles(count, call) {
  return borrow(8 * count, (address) => {
    check(call(address));
    return new Float64Array(memory.buffer, address, count).slice();
  });
}

const engine = result((out) => c.zoe_engine_create(0, out));

export const emptyWorld = () => result((out) => c.zoe_world_create(engine, 0, out));

/** @param {World} world */
export const tick = (world) => result((out) => c.zoe_tick(engine, world, 0, out));

/** @param {World} world */
export const release = (world) => void c.zoe_world_release(world);

/** @param {World} world */
export const hash = (world) =>
  BigInt.asUintN(64, BigInt(c.zoe_world_hash(world)))
    .toString(16)
    .padStart(16, "0");

/** @param {World} world */
export const counts = (world) => ({
  tick: Number(c.zoe_world_tick_count(world)),
  bodies: c.zoe_world_body_count(world),
  awake: c.zoe_world_awake_count(world),
});

/** @param {World} world */
export function settings(world) {
  const [tickRate, planar, radius, ...rest] = doubles(9, (out) => c.web_settings(world, out));
  return { tickRate, planar: !!planar, radius, center: rest.slice(0, 3), gravity: rest.slice(3) };
}

/**
 * A world like this one, at the same tick, with more bodies.
 * @param {World} world
 * @param {Body[]} added
 */
export function withBodies(world, added) {
  const edits = result((out) => c.zoe_edits_create(engine, world, STREAM, out));
  try {
    for (const body of added) spawn(edits, body);
    return result((out) => c.zoe_apply(engine, world, edits, out));
  } finally {
    c.zoe_edits_destroy(edits);
  }
}

/**
 * @param {number} edits
 * @param {Body} body
 */
function spawn(edits, body) {
  const { size = [], at = [0, 0, 0], velocity = [0, 0, 0] } = body;
  const { turn = 0, spin = 0, density = 1000, motion = MOTION.dynamic } = body;
  const numbers = [...[...size, 0, 0, 0].slice(0, 3), ...at, ...velocity, turn, spin, density];
  borrow(8 * numbers.length, (address) => {
    new Float64Array(memory.buffer, address).set(numbers);
    check(c.web_spawn(engine, edits, SHAPES[body.shape], motion, address));
  });
}

/** @param {World} world */
export const bodies = (world) =>
  doubles(ROW.size * c.zoe_world_body_count(world), (out) => c.web_bodies(world, out));

/** @param {number} shape */
export const sphereRadius = (shape) => c.web_sphere_radius(shape);

/**
 * Nine coordinates for each triangle.
 * @param {number} shape
 */
export function triangles(shape) {
  const count = result((out) => c.zoe_shape_triangulate(shape, 0, 0, out));
  return borrow(36 * count, (address) => {
    result((out) => c.zoe_shape_triangulate(shape, address, count, out));
    return new Float32Array(memory.buffer, address, 9 * count).slice();
  });
}

/** @typedef {{units: number, arrivals: number, motion: number}} HordeRules */

export const horde = {
  /** @param {HordeRules} rules */
  start: (rules) => result((out) => c.web_horde_start(engine, rules.units, rules.motion, out)),
  /** @type {(world: World, rules: HordeRules) => World} */
  tick: (world, { units, arrivals, motion }) =>
    result((out) => c.web_horde_tick(engine, world, units, arrivals, motion, out)),
  /** @param {World} world */
  units: (world) => result((out) => c.web_horde_units(world, out)),
};

export class Replay {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.handle = borrow(bytes.length, (address) => {
      new Uint8Array(memory.buffer, address).set(bytes);
      return result((out) => c.zoe_replay_open(engine, address, bytes.length, out));
    });
  }

  world() {
    return c.zoe_world_retain(c.zoe_replay_world(this.handle));
  }

  /** The next world, or nothing at the end. */
  step() {
    if (c.zoe_replay_at_end(this.handle)) return undefined;
    check(c.zoe_replay_step(this.handle, engine));
    return this.world();
  }

  report() {
    const row = doubles(7, (out) => c.web_replay_report(this.handle, out));
    const [comparable, cutOff, diverged, divergedTick, first, tick, last] = row;
    return { comparable, cutOff, diverged, divergedTick, first, tick, last };
  }

  close() {
    c.zoe_replay_destroy(this.handle);
  }
}
