// What the user does at a spot of the picture, whether by pointer or by keys.
import * as THREE from "three";
import { flight, gripAlong, handAlong } from "./aim.js";
import { control } from "./dom.js";

export class Hand {
  #view;
  #player;

  /**
   * @param {import("./view.js").View} view
   * @param {() => import("./player.js").Player} player
   */
  constructor(view, player) {
    this.#view = view;
    this.#player = player;
  }

  get holding() {
    return !!this.#player().grip;
  }

  /** @param {THREE.Vector2} spot */
  hurl(spot) {
    const arc = flight(this.#player().world, this.#view.ray(spot), this.#view.camera.reach);
    const missile = /** @type {import("./engine.js").Missile} */ (control("missile").value);
    if (arc) this.#player().hurl(missile, arc);
  }

  /** @param {THREE.Vector2} spot */
  feel(spot) {
    return gripAlong(this.#player().world, this.#view.ray(spot), this.#view.camera.reach);
  }

  /** @param {import("./engine.js").Grip | undefined} grip What `feel` found. */
  grab(grip) {
    if (grip) this.#player().grab(grip);
  }

  /** @param {THREE.Vector2} spot */
  move(spot) {
    const { world, grip } = this.#player();
    const facing = this.#view.ray(new THREE.Vector2()).direction;
    if (grip) grip.hand = handAlong(world, grip, this.#view.ray(spot), facing);
  }

  letGo() {
    this.#player().grip = undefined;
  }
}
