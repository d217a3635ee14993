// Worlds never change, so the past is a list of them. Going back runs no physics, and a fork is
// only the forgetting of what came later.
import { counts, release } from "./engine.js";

/** @typedef {import("./engine.js").World} World */

/** Worlds share their sleeping bodies, so memory follows the sum of the awake ones. */
const BUDGET = 1_000_000;
/** So that a quiet scene keeps a minute or so. */
const LEAST_COST = 250;

/** @param {World} world */
const cost = (world) => Math.max(counts(world).awake, LEAST_COST);

export class Timeline {
  /** @type {World[]} */
  worlds = [];
  cursor = 0;
  #spent = 0;

  get now() {
    return this.worlds[this.cursor];
  }

  get inPast() {
    return this.cursor < this.worlds.length - 1;
  }

  /** @param {World} world It comes after the cursor, in place of any future. */
  add(world) {
    this.fork();
    this.worlds.push(world);
    this.#spent += cost(world);
    while (this.#spent > BUDGET && this.worlds.length > 1) this.#forget(0, 1);
    this.cursor = this.worlds.length - 1;
  }

  fork() {
    this.#forget(this.cursor + 1, Infinity);
  }

  /** @param {World} world */
  restart(world) {
    this.#forget(0, Infinity);
    this.add(world);
  }

  /**
   * @param {number} first
   * @param {number} count
   */
  #forget(first, count) {
    for (const world of this.worlds.splice(first, count)) {
      this.#spent -= cost(world);
      release(world);
    }
  }
}
