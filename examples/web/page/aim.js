// From a ray under the pointer to a throw or a grip. All is in the world's frame.
import * as THREE from "three";
import { ROW, castRay, pose, settings, vertices } from "./engine.js";

/** @typedef {import("./engine.js").World} World */
/** @typedef {import("./engine.js").Grip} Grip */

const FLIGHT_SECONDS = 0.4;
const PLANAR_SPEED = 25;

/** @type {(numbers?: ArrayLike<number>) => THREE.Vector3} */
const vector = (numbers = [0, 0, 0]) => new THREE.Vector3().fromArray(numbers);

/** @type {(world: World, ray: THREE.Ray, reach: number) => ReturnType<typeof castRay>} */
const cast = (world, { origin, direction }, reach) =>
  castRay(world, origin.toArray(), direction.toArray(), 5 * reach);

/**
 * The arc that lands on what the ray meets. Nothing can enter a planar world from outside its
 * plane, so there a throw starts on the ray and heads for the middle.
 * @param {World} world
 * @param {THREE.Ray} ray
 * @param {number} reach The scale of the scene.
 * @returns {import("./engine.js").Flight | undefined}
 */
export function flight(world, ray, reach) {
  const { planar, center, gravity } = settings(world);
  const size = reach / 55;
  if (planar) {
    const at = ray.intersectPlane(new THREE.Plane(vector([0, 0, 1])), vector())?.setZ(0);
    if (!at) return undefined;
    const velocity = vector(center).sub(at).setZ(0).setLength(PLANAR_SPEED);
    return { at: at.toArray(), velocity: velocity.toArray(), size };
  }
  const { distance = 2 * reach, normal = undefined } = cast(world, ray, reach) ?? {};
  const goal = ray.at(distance, vector()).addScaledVector(vector(normal), size);
  // From afar it starts nearer, so that it strikes no harder.
  const at = ray.at(Math.max(distance / 4, distance - 0.6 * reach), vector());
  at.addScaledVector(vector(normal), size);
  const velocity = goal.sub(at).divideScalar(FLIGHT_SECONDS);
  velocity.addScaledVector(vector(gravity), -FLIGHT_SECONDS / 2);
  return { at: at.toArray(), velocity: velocity.toArray(), size };
}

/** @type {(world: World, body: bigint) => THREE.Matrix4} */
function frameOf(world, body) {
  const row = pose(world, body);
  const turn = new THREE.Quaternion().fromArray(row, ROW.turn);
  return new THREE.Matrix4().makeRotationFromQuaternion(turn).setPosition(vector(row));
}

/** @type {(places: Float64Array, point: THREE.Vector3) => number | undefined} */
function nearestVertex(places, point) {
  let [nearest, least] = [/** @type {number | undefined} */ (undefined), Infinity];
  for (let vertex = 0; 3 * vertex < places.length; vertex++) {
    const gap = point.distanceTo(vector(places.subarray(3 * vertex)));
    if (gap < least) [nearest, least] = [vertex, gap];
  }
  return nearest;
}

/**
 * A grip on what the ray meets, if that can be moved.
 * @type {(world: World, ray: THREE.Ray, reach: number) => Grip | undefined}
 */
export function gripAlong(world, ray, reach) {
  const hit = cast(world, ray, reach);
  if (!hit?.mass) return undefined;
  const hand = ray.at(hit.distance, vector());
  const spot =
    nearestVertex(vertices(world, hit.body), hand) ??
    hand.clone().applyMatrix4(frameOf(world, hit.body).invert()).toArray();
  return { body: hit.body, mass: hit.mass, spot, hand: hand.toArray() };
}

/**
 * Where a hand goes to stay under the pointer: it keeps its depth, or its place across a planar
 * world, and stops at the floor.
 * @param {World} world
 * @param {Grip} grip
 * @param {THREE.Ray} ray
 * @param {THREE.Vector3} facing The way that the camera looks.
 */
export function handAlong(world, { hand }, ray, facing) {
  const normal = settings(world).planar ? vector([0, 0, 1]) : facing;
  const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(normal, vector(hand));
  const depth = ray.distanceToPlane(plane);
  if (depth === null) return hand;
  const floor = castRay(world, ray.origin.toArray(), ray.direction.toArray(), depth, "static");
  return ray.at(floor?.distance ?? depth, vector()).toArray();
}

/** @type {(world: World, grip: Grip) => THREE.Vector3} */
export const heldPoint = (world, { body, spot }) =>
  Array.isArray(spot)
    ? vector(spot).applyMatrix4(frameOf(world, body))
    : vector(vertices(world, body).subarray(3 * spot));
