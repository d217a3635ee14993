// What is playing: something that gives a first world, and then a next one for each.
import { DEMOS } from "./demos.js";
import * as zoe from "./engine.js";

/**
 * @typedef {object} Source
 * @property {zoe.World} first
 * @property {(world: zoe.World) => zoe.World | undefined} next Nothing at the end.
 * @property {{eye: zoe.Triple, target: zoe.Triple}} [shot]
 * @property {() => void} [leave] Called at a fork, and when something else is chosen.
 * @property {() => {text: string, good: boolean}} [verdict]
 */

/** @type {(name: string) => Source} */
export function demoSource(name) {
  const empty = zoe.emptyWorld();
  const first = zoe.withBodies(empty, DEMOS[name].bodies());
  zoe.release(empty);
  return { first, next: zoe.tick, shot: DEMOS[name] };
}

/** @type {(rules: () => zoe.HordeRules) => Source} */
export const hordeSource = (rules) => ({
  first: zoe.horde.start(rules()),
  next: (world) => zoe.horde.tick(world, rules()),
  shot: { eye: [0, 80, 80], target: [0, 0, 6] },
});

/**
 * After a fork the recorded edits no longer fit, so physics alone goes on.
 * @type {(bytes: Uint8Array) => Source}
 */
export function replaySource(bytes) {
  /** @type {zoe.Replay | undefined} */
  let replay = new zoe.Replay(bytes);
  return {
    first: replay.world(),
    next: (world) => (replay ? replay.step() : zoe.tick(world)),
    leave() {
      replay?.close();
      replay = undefined;
    },
    verdict: () => (replay ? judge(replay) : { text: "Forked from the recording.", good: true }),
  };
}

/** @param {zoe.Replay} replay */
function judge(replay) {
  const { comparable, cutOff, diverged, divergedTick, first, tick, last } = replay.report();
  if (!comparable)
    return { text: "From another physics revision: no hash can match.", good: false };
  if (diverged) return { text: `The hashes differ from tick ${divergedTick}.`, good: false };
  const remark = cutOff ? " The recording was cut off." : "";
  return { text: `Hashes match: ${tick - first} of ${last - first} ticks.${remark}`, good: true };
}
