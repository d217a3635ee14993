// Worlds never change, so the past is a list of them. Going back runs no physics, and a fork only
// sets aside what came later.
import { counts, release, retain, vertexCount } from "./engine.js";

/** @typedef {import("./engine.js").World} World */
/** @typedef {import("./engine.js").HordeRules} HordeRules */
/** @typedef {{world: World, rules?: HordeRules, tick: number, cost: number}} Moment */

/**
 * Worlds share their sleeping bodies, so memory follows the sum of the awake ones. The abandoned
 * futures have as much again.
 */
const BUDGET = 1_000_000;
/** So that a quiet scene keeps a minute or so. */
const LEAST_COST = 250;
/** Of a soft body, where a rigid one costs 1. */
const VERTEX_COST = 1 / 6;

/** @param {Moment[]} moments */
const costOf = (moments) => moments.reduce((sum, { cost }) => sum + cost, 0);

/** @param {Moment[]} moments */
const forget = (moments = []) => moments.forEach(({ world }) => release(world));

export class Timeline {
  /** @type {Moment[]} */
  moments = [];
  cursor = 0;
  /** @type {Moment[][]} Each starts with the moment of its fork. The latest is last. */
  #abandoned = [];

  get now() {
    return this.moments[this.cursor];
  }

  get newest() {
    return this.moments[this.moments.length - 1];
  }

  get inPast() {
    return this.now !== this.newest;
  }

  /** The future that the latest fork left. */
  get abandoned() {
    return this.#abandoned.at(-1);
  }

  /** What the world was at this tick in that future. */
  get ghost() {
    const future = this.abandoned;
    if (!future || this.cursor <= this.moments.indexOf(future[0])) return undefined;
    return future.findLast(({ tick }) => tick === this.now.tick)?.world;
  }

  /**
   * @param {World} world It comes after the newest.
   * @param {HordeRules} [rules] Those of the ticks that follow it.
   */
  add(world, rules) {
    const { tick, awake } = counts(world);
    const { moments } = this;
    const cost = Math.max(awake + VERTEX_COST * vertexCount(world), LEAST_COST);
    moments.push({ world, rules, tick, cost });
    while (moments.length > 1 && costOf(moments) > BUDGET) forget(moments.splice(0, 1));
    this.cursor = moments.length - 1;
  }

  fork() {
    const futures = this.#abandoned;
    retain(this.now.world);
    futures.push([this.now, ...this.moments.splice(this.cursor + 1)]);
    while (futures.length > 1 && costOf(futures.flat()) > BUDGET) forget(futures.shift());
  }

  /** Goes back to the latest fork, and puts its abandoned future in place of what followed it. */
  undoFork() {
    const future = this.#abandoned.pop();
    if (!future) return;
    // If the fork is older than all that is kept, so is the past that the two shared.
    this.cursor = Math.max(this.moments.indexOf(future[0]), 0);
    forget(this.moments.splice(this.cursor, Infinity, ...future));
  }

  clear() {
    forget([this.moments.splice(0), ...this.#abandoned.splice(0)].flat());
  }
}
