// Plays a source along a timeline, and lets the user interfere. It knows nothing of the page.
import * as zoe from "./engine.js";
import { Meter } from "./meter.js";
import { Timeline } from "./timeline.js";

/** @typedef {import("./sources.js").Source} Source */

/** When ticks take longer than this in one frame, time slows, and the page stays responsive. */
const MOST_BUSY_MS = 25;
const MOST_OWED_MS = 250;

/**
 * Takes a world through some changes, and releases the worlds between.
 * @param {zoe.World} first
 * @param {((world: zoe.World) => zoe.World | undefined)[]} changes
 */
function pipe(first, changes) {
  /** @type {zoe.World | undefined} */
  let world = zoe.retain(first);
  for (const change of changes) {
    if (!world) break;
    const before = world;
    try {
      world = change(before);
    } finally {
      zoe.release(before);
    }
  }
  return world;
}

export class Player {
  timeline = new Timeline();
  meter = new Meter();
  playing = false;
  /** @type {zoe.Grip | undefined} */
  grip;
  /** @type {zoe.Driving} */
  #driving = { pedal: 0, steer: 0 };
  #owedMs = 0;

  /** @param {Source} source */
  constructor(source) {
    this.source = source;
    this.timeline.add(source.first, source.rules);
  }

  close() {
    this.timeline.clear();
    this.source.close?.();
  }

  get world() {
    return this.timeline.now.world;
  }

  /** Whether what comes next is settled already, so that a change must fork. */
  get hasFuture() {
    return this.timeline.inPast || !!this.source.continues?.(this.world);
  }

  /** @param {number} elapsedMs */
  catchUp(elapsedMs) {
    const tickMs = 1000 / zoe.settings(this.world).tickRate;
    const most = this.playing ? Math.max(MOST_OWED_MS, tickMs) : 0;
    this.#owedMs = Math.min(this.#owedMs + elapsedMs, most);
    const deadline = performance.now() + MOST_BUSY_MS;
    // Rounding keeps a display at the tick rate to one tick in every frame.
    while (this.playing && this.#owedMs >= tickMs / 2 && performance.now() < deadline) {
      this.step();
      this.#owedMs -= tickMs;
    }
  }

  step() {
    const { timeline } = this;
    if (timeline.inPast) return void timeline.cursor++;
    const start = performance.now();
    const world = this.#next();
    this.meter.countTick(performance.now() - start);
    if (!world) return void (this.playing = false);
    const wasAwake = zoe.counts(this.world).awake > 0;
    timeline.add(world, timeline.now.rules);
    // Or idle ticks would crowd all that happened off the slider.
    if (wasAwake && this.source.settles && this.#isStill()) this.playing = false;
  }

  #isStill() {
    const { world, timeline } = this;
    return [world, timeline.ghost ?? world].every((each) => zoe.counts(each).awake === 0);
  }

  /** The hand lasts for one tick, so that no kept world has it. */
  #next() {
    if (this.grip && !zoe.hasBody(this.world, this.grip.body)) this.grip = undefined;
    const { grip, source } = this;
    const { car } = source;
    /** @type {Parameters<typeof pipe>[1]} */
    const changes = [(world) => source.next(world, this.timeline.now.rules)];
    if (car !== undefined) changes.unshift((world) => zoe.drive(world, car, this.#driving));
    if (!grip) return pipe(this.world, changes);
    return pipe(this.world, [(world) => zoe.hold(world, grip), ...changes, zoe.letGo]);
  }

  /** @param {number} cursor */
  seek(cursor) {
    this.#halt();
    this.timeline.cursor = cursor;
  }

  /** A fork that changes nothing yet. It makes a world of its own, which no recording continues. */
  branch() {
    const world = zoe.copy(this.world);
    this.#fork();
    this.timeline.add(world, this.timeline.now.rules);
  }

  /** Sets aside any future, and plays on. */
  #fork() {
    if (this.hasFuture) this.timeline.fork();
    this.playing = true;
  }

  undoFork() {
    this.#halt();
    this.timeline.undoFork();
  }

  #halt() {
    this.playing = false;
    this.grip = undefined;
  }

  /**
   * @param {zoe.Missile} missile
   * @param {zoe.Flight} flight
   */
  hurl(missile, flight) {
    const world = zoe.hurl(this.world, missile, flight);
    this.#fork();
    this.timeline.add(world, this.timeline.now.rules);
  }

  /** @param {zoe.Grip} grip */
  grab(grip) {
    this.#fork();
    this.grip = grip;
  }

  /** @param {zoe.Driving} driving */
  drive(driving) {
    const pressed = Math.hypot(driving.pedal, driving.steer);
    if (pressed > Math.hypot(this.#driving.pedal, this.#driving.steer)) this.#fork();
    this.#driving = driving;
  }

  /** @param {zoe.HordeRules} rules */
  changeRules(rules) {
    if (this.hasFuture) this.#fork();
    this.timeline.add(zoe.retain(this.world), rules);
  }
}
