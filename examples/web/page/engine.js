// Worlds as JavaScript sees them. Worlds, shapes and edit lists are addresses in the module's
// memory. Whoever is given a world releases it.
import { c, check, doubles, engine, listed, pass, result } from "./module.js";

/** @typedef {number} World */
/** @typedef {[number, number, number]} Triple */

export const MOTION = { dynamic: 0, static: 1, kinematic: 2, particle: 3 };
export const SUBSTANCE = { solid: 0, sensor: 1, fluid: 2, floor: 3, soft: 4 };
/** Where each thing is in a row of `bodies`. The effort of a body that is not awake is 0. */
export const ROW = {
  ...{ at: 0, turn: 3, shape: 7, hash: 8, motion: 9, substance: 10, id: 11 },
  ...{ effort: 13, differs: 14, size: 15 },
};
/** The same for `wheels`. Forward and up are in the wheel's frame. */
export const WHEEL = { at: 0, turn: 3, forward: 7, up: 10, radius: 13, size: 14 };
const SHAPES = { sphere: 0, capsule: 1, box: 2, cylinder: 4 };
const TARGETS = { static: 2, all: 15 };
/** The horde game has stream 0. */
const STREAM = 1;

/** @type {(world: World, edits?: number) => World} */
export const tick = (world, edits = 0) => result((out) => c.zoe_tick(engine, world, edits, out));

/** @param {World} world */
export const retain = (world) => c.zoe_world_retain(world) >>> 0;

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
 * @param {World} world
 * @param {World} other Each row says whether its body is any different there.
 */
export const bodies = (world, other = world) =>
  doubles(ROW.size * c.zoe_world_body_count(world), (out) => c.web_bodies(world, other, out));

/** @type {(low: number, high: number) => bigint} */
const joinHalves = (low, high) => (BigInt(high) << 32n) | BigInt(low);

/** @type {(rows: Float64Array, row: number) => bigint} */
export const idOf = (rows, row) => joinHalves(rows[row + ROW.id], rows[row + ROW.id + 1]);

/** @type {(world: World, body: bigint) => boolean} */
export const hasBody = (world, body) => !!c.zoe_world_has_body(world, body);

/**
 * A position and a rotation, as at the start of a row.
 * @type {(world: World, body: bigint) => Float64Array}
 */
export const pose = (world, body) => doubles(7, (out) => c.web_pose(world, body, out));

/**
 * Three coordinates for each vertex. Only a soft body has any.
 * @type {(world: World, body: bigint) => Float64Array}
 */
export function vertices(world, body) {
  const count = c.zoe_world_vertex_count(world, body);
  return doubles(
    3 * count,
    (out) => count && c.zoe_world_vertices(world, body, 0, count, out, 0, 0),
  );
}

/** @param {World} world */
export const vertexCount = (world) => result((out) => c.web_vertex_count(world, out));

/**
 * Three vertex numbers for each triangle of a soft shape.
 * @param {number} shape
 */
export const surface = (shape) =>
  listed(Uint32Array, 3, (...list) => c.web_surface(shape, ...list));

/** @param {World} world */
export const wheels = (world) =>
  listed(Float64Array, WHEEL.size, (...list) => c.web_wheels(world, ...list));

/**
 * Six coordinates for each line.
 * @type {(world: World, size: number) => Float64Array}
 */
export const jointLines = (world, size) =>
  listed(Float64Array, 6, (...list) => c.web_joint_lines(world, size, ...list));

/** @param {number} shape */
export const sphereRadius = (shape) => c.web_sphere_radius(shape);

/**
 * Nine coordinates for each triangle.
 * @param {number} shape
 */
export const triangles = (shape) =>
  listed(Float32Array, 9, (...list) => c.zoe_shape_triangulate(shape, ...list));

/**
 * The first solid that a ray meets, if any. What nothing can push has no mass.
 * @param {World} world
 * @param {Triple} origin
 * @param {Triple} direction
 * @param {number} reach
 * @param {keyof typeof TARGETS} targets
 */
export function castRay(world, origin, direction, reach, targets = "all") {
  const [distance, mass, low, high, ...normal] = pass([...origin, ...direction], (line) =>
    doubles(7, (out) => c.web_cast_ray(world, line, reach, TARGETS[targets], out)),
  );
  return distance < 0 ? undefined : { distance, mass, body: joinHalves(low, high), normal };
}

/**
 * A world like this one, at the same tick, with the edits that `write` makes.
 * @param {World} world
 * @param {(edits: number) => number} write
 */
function edited(world, write) {
  const edits = result((out) => c.zoe_edits_create(engine, world, STREAM, out));
  try {
    check(write(edits));
    return result((out) => c.zoe_apply(engine, world, edits, out));
  } finally {
    c.zoe_edits_destroy(edits);
  }
}

/** @param {World} world */
export const copy = (world) => edited(world, () => 0);

/** @typedef {keyof typeof SHAPES} Missile */
/** @typedef {{at: Triple, velocity: Triple, size: number}} Flight */

/** @type {(world: World, missile: Missile, flight: Flight) => World} */
export const hurl = (world, missile, { at, velocity, size }) =>
  pass([...at, ...velocity], (flight) =>
    edited(world, (edits) => c.web_throw(engine, edits, SHAPES[missile], size, flight)),
  );

/**
 * @typedef {{body: bigint, mass: number, spot: Triple | number, hand: Triple}} Grip The spot is a
 *   point in a rigid body's frame, or the number of a soft one's vertex.
 */

/**
 * Follow it with a tick and `letGo`.
 * @type {(world: World, grip: Grip) => World}
 */
export const hold = (world, { body, mass, spot, hand }) =>
  edited(world, (edits) =>
    Array.isArray(spot)
      ? pass([...spot, ...hand], (points) => c.web_hold(engine, edits, body, mass, points))
      : pass(hand, (point) => c.web_pull(world, edits, body, mass, spot, point)),
  );

/** @param {World} world */
export const letGo = (world) => edited(world, (edits) => c.web_let_go(world, edits));

/** @typedef {{pedal: number, steer: number}} Driving Each from -1 to 1; ahead and left are 1. */

/** @type {(world: World, car: bigint, driving: Driving) => World} */
export const drive = (world, car, { pedal, steer }) =>
  edited(world, (edits) => c.web_drive(world, edits, car, pedal, steer));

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
