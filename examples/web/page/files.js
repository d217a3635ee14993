// The three kinds of file that hold a world. A bad one throws the loader's own message.
import { counts, retain, tick } from "./engine.js";
import { c, check, doubles, engine, filled, pass, result } from "./module.js";

/** @typedef {import("./engine.js").World} World */

export const PHYSICS_REVISION = c.zoe_physics_revision();
/** Whatever has no mark of the library's may be a scene. */
export const KIND = { scene: 0, snapshot: 1, replay: 2 };

/** @param {Uint8Array} bytes */
export const identify = (bytes) =>
  pass(bytes.subarray(0, 8), (data) => c.zoe_identify(data, Math.min(bytes.length, 8)));

/** @param {Uint8Array} bytes */
export function loadSnapshot(bytes) {
  const [world, revision] = pass(bytes, (data) =>
    doubles(2, (out) => c.web_load_snapshot(engine, data, bytes.length, out)),
  );
  return { world, revision };
}

export class Scene {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    const [world, handle] = pass(bytes, (data) =>
      filled(Uint32Array, 2, (out) => {
        check(c.zoe_scene_load(engine, data, bytes.length, out, out + 4), c.zoe_scene_last_error);
        return 0;
      }),
    );
    this.first = world;
    this.handle = handle;
  }

  /** @param {World} world It gets the script's edits for its tick. */
  tick(world) {
    return tick(world, c.zoe_scene_edits(this.handle, BigInt(counts(world).tick)));
  }

  close() {
    c.zoe_scene_destroy(this.handle);
  }
}

export class Replay {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.handle = pass(bytes, (data) =>
      result((out) => c.zoe_replay_open(engine, data, bytes.length, out)),
    );
  }

  /** The world that playing has reached, borrowed. */
  get world() {
    return c.zoe_replay_world(this.handle) >>> 0;
  }

  get atEnd() {
    return !!c.zoe_replay_at_end(this.handle);
  }

  /** The next world, or nothing at the end. */
  step() {
    if (this.atEnd) return undefined;
    check(c.zoe_replay_step(this.handle, engine));
    return retain(this.world);
  }

  report() {
    const row = doubles(8, (out) => c.web_replay_report(this.handle, out));
    const [comparable, revision, cutOff, diverged, divergedTick, first, tick, last] = row;
    return { comparable, revision, cutOff, diverged, divergedTick, first, tick, last };
  }

  close() {
    c.zoe_replay_destroy(this.handle);
  }
}
