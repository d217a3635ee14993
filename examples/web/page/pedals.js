// Driving, by the four buttons on the picture or by the keys that they are named for.
import { control } from "./dom.js";

/** Those keys are where W, A, S and D are on an English keyboard. */
const KEYS = ["KeyW", "KeyA", "KeyS", "KeyD"];

/**
 * @param {import("./dom.js").On} on
 * @param {(driving: import("./engine.js").Driving) => void} drive
 */
export function listenToPedals(on, drive) {
  /** @type {Set<string>} */
  const held = new Set();

  /** @type {(key: string, down: boolean) => void} */
  function set(key, down) {
    if (down === held.has(key)) return;
    if (down) held.add(key);
    else held.delete(key);
    control(key).classList.toggle("held", down);
    const [ahead, left, back, right] = KEYS.map((key) => Number(held.has(key)));
    drive({ pedal: ahead - back, steer: left - right });
  }

  for (const key of KEYS) {
    on(control(key), "pointerdown", () => set(key, true));
    on(control(key), "pointerup", () => set(key, false));
    on(control(key), "pointerleave", () => set(key, false));
    on(control(key), "contextmenu", (event) => event.preventDefault());
  }
  on(document.body, "keydown", (event) => {
    if (control("pedals").hidden || !KEYS.includes(event.code)) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // Or a list that has the focus would jump to that letter.
    event.preventDefault();
    set(event.code, true);
  });
  on(document.body, "keyup", (event) => set(event.code, false));
  addEventListener("blur", () => KEYS.forEach((key) => set(key, false)));
}
