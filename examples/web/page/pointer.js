// A mouse or fingers on the picture. A click throws, and a drag from a body moves it. Any other
// drag is left to the camera.
import * as THREE from "three";
import { canvas } from "./dom.js";

/** A pointer that moves farther is dragging. A finger is less steady. */
const CLICK_PIXELS = { mouse: 4, other: 10 };

/** @param {PointerEvent} event */
function spotOf({ x, y }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return new THREE.Vector2((2 * (x - left)) / width - 1, 1 - (2 * (y - top)) / height);
}

/**
 * @param {import("./dom.js").On} on
 * @param {import("./hand.js").Hand} hand
 * @param {import("./camera.js").Camera} camera
 */
export function listenToPointer(on, hand, { orbit }) {
  /** @type {{event: PointerEvent, grip?: import("./engine.js").Grip} | undefined} */
  let press;
  let dragging = false;

  function end() {
    if (press) hand.letGo();
    press = undefined;
    dragging = false;
    orbit.enableRotate = true;
  }

  on(canvas, "pointerdown", (event) => {
    end();
    if (!event.isPrimary || event.button !== 0 || event.shiftKey) return;
    press = { event, grip: hand.feel(spotOf(event)) };
    orbit.enableRotate = !press.grip;
  });
  on(canvas, "pointermove", (event) => {
    if (event.pointerId !== press?.event.pointerId) return;
    const moved = Math.hypot(event.x - press.event.x, event.y - press.event.y);
    if (!dragging && moved > CLICK_PIXELS[event.pointerType === "mouse" ? "mouse" : "other"]) {
      dragging = true;
      hand.grab(press.grip);
    }
    hand.move(spotOf(event));
  });
  on(canvas, "pointerup", (event) => {
    const clicked = press && !dragging;
    end();
    if (clicked) hand.hurl(spotOf(event));
  });
  on(canvas, "pointercancel", end);
}
