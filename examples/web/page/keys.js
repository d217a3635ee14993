// The keys of the picture, while it has the focus. A sight stands in for the pointer.
import * as THREE from "three";
import { canvas, control } from "./dom.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
/** The picture is 2 wide and 2 high. */
const SIGHT_STEP = 0.04;
const SIGHT_RANGE = 0.8;
const ORBIT_STEP = 0.08;
const PAN_PIXELS = 20;
const ZOOM_STEP = 0.9;

/**
 * @param {import("./dom.js").On} on
 * @param {import("./hand.js").Hand} hand
 * @param {import("./camera.js").Camera} camera
 */
export function listenToKeys(on, hand, { orbit }) {
  const sight = new THREE.Vector2();

  /** @type {(x: number, y: number) => void} At the edge, it pushes the camera along. */
  function aim(x, y) {
    const wanted = new THREE.Vector2(x, y).multiplyScalar(SIGHT_STEP).add(sight);
    sight.copy(wanted).clampScalar(-SIGHT_RANGE, SIGHT_RANGE);
    if (!sight.equals(wanted)) orbit.pan(-x * PAN_PIXELS, y * PAN_PIXELS);
    const [left, top] = [`${50 + 50 * sight.x}%`, `${50 - 50 * sight.y}%`];
    Object.assign(control("sight").style, { left, top });
  }

  /** @type {(x: number, y: number) => void} */
  function turn(x, y) {
    orbit.rotateLeft(-x * ORBIT_STEP);
    orbit.rotateUp(y * ORBIT_STEP);
  }

  /** @type {Record<string, () => void>} */
  const actions = {
    enter: () => hand.hurl(sight),
    g: () => (hand.holding ? hand.letGo() : hand.grab(hand.feel(sight))),
    " ": () => control("play").click(),
    "+": () => orbit.dollyIn(ZOOM_STEP),
    "=": () => orbit.dollyIn(ZOOM_STEP),
    "-": () => orbit.dollyOut(ZOOM_STEP),
  };

  on(canvas, "keydown", (event) => {
    const [arrow, action] = [ARROWS[event.key], actions[event.key.toLowerCase()]];
    if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || action)) return;
    event.preventDefault();
    if (arrow) (event.shiftKey ? turn : aim)(...arrow);
    else action();
    hand.move(sight);
  });
  on(canvas, "blur", () => hand.letGo());
}
