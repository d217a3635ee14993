// What is playing: something that gives a first world, and then a next one for each.
import * as zoe from "./engine.js";
import { KIND, PHYSICS_REVISION, Replay, Scene, identify, loadSnapshot } from "./files.js";

/** @typedef {{eye: zoe.Triple, target: zoe.Triple}} Shot */
/** @typedef {{text: string, tone: "good" | "bad" | "unsure" | "plain"}} Verdict */
/**
 * @typedef {object} Source
 * @property {zoe.World} first
 * @property {(world: zoe.World, rules?: zoe.HordeRules) => zoe.World | undefined} next Nothing at
 *   the end.
 * @property {string} hint What to try.
 * @property {Shot} [shot]
 * @property {zoe.HordeRules} [rules] Those of the first world.
 * @property {bigint} [car] The body that the user drives.
 * @property {boolean} [tinted] Whether it starts with bodies tinted by effort.
 * @property {boolean} [settles] Whether nothing more happens by itself once all is asleep.
 * @property {(world: zoe.World) => boolean} [continues] Whether a recording goes on from there.
 * @property {(newest: zoe.World) => Verdict} [verdict]
 * @property {() => void} [close]
 */

/** @type {(bytes: Uint8Array) => Source} */
function sceneSource(bytes) {
  const scene = new Scene(bytes);
  return {
    first: scene.first,
    next: (world) => scene.tick(world),
    hint: "Your scene, with its script. Go back and throw something to see what it changes.",
    close: () => scene.close(),
  };
}

/** @type {(demo: import("./demos.js").Demo) => Source} */
export function demoSource({ scene, ...settings }) {
  const text = JSON.stringify({ zoetrope_scene: 1, ...scene() });
  return { ...sceneSource(new TextEncoder().encode(text)), ...settings, settles: true };
}

/** @type {(rules: zoe.HordeRules) => Source} */
export const hordeSource = (rules) => ({
  first: zoe.horde.start(rules),
  next: (world, latest = rules) => zoe.horde.tick(world, latest),
  hint: "Raise the units to 8,000, and compare the cost of Verlet and rigid ones.",
  shot: { eye: [0, 80, 80], target: [0, 0, 6] },
  rules,
});

/** @param {number} revision */
const foreign = (revision) =>
  `is from physics revision ${revision} and this is ${PHYSICS_REVISION}`;

/** @type {(bytes: Uint8Array) => Source} */
function snapshotSource(bytes) {
  const { world, revision } = loadSnapshot(bytes);
  const hint =
    revision === PHYSICS_REVISION
      ? "Your snapshot goes on bit for bit: compare its hash with a native run's."
      : `Your snapshot ${foreign(revision)}, so its contacts were dropped and its bodies woken.`;
  return { first: world, next: (world) => zoe.tick(world), hint };
}

/**
 * The recorded edits fit no world but the recording's own, so from any other physics alone goes on.
 * @type {(bytes: Uint8Array, name: string) => Source}
 */
function replaySource(bytes, name) {
  const replay = new Replay(bytes);
  return {
    first: zoe.retain(replay.world),
    next: (world) => (world === replay.world ? replay.step() : zoe.tick(world)),
    hint: "Your replay is run again here, tick by tick. Fork it to play on by physics alone.",
    continues: (world) => world === replay.world,
    verdict: (newest) =>
      newest === replay.world
        ? judge(replay, name)
        : { tone: "plain", text: `Forked: this is no longer ${name}, and nothing is checked.` },
    close: () => replay.close(),
  };
}

/** @type {(replay: Replay, name: string) => Verdict} */
function judge(replay, name) {
  const { comparable, revision, cutOff, diverged, divergedTick, first, tick, last } =
    replay.report();
  const [played, all] = [tick - first, last - first];
  const remark = cutOff ? ` It is also cut off after tick ${last}.` : "";
  if (!comparable) {
    const text = `Not comparable: ${name} ${foreign(revision)}, so no hash is checked.${remark}`;
    return { tone: "unsure", text };
  }
  if (diverged) {
    const text = `Diverged: ${name} misses its recorded hash at tick ${divergedTick}.${remark}`;
    return { tone: "bad", text };
  }
  if (!replay.atEnd)
    return { tone: "plain", text: `Checking ${name}: ${played} of ${all} ticks so far.` };
  if (cutOff) {
    const text = `Cut off: ${name} was never finished. The ${all} ticks that it has match.`;
    return { tone: "unsure", text };
  }
  if (all === 0) return { tone: "unsure", text: `Empty: ${name} has no ticks to check.` };
  return { tone: "good", text: `Matched: all ${all} ticks of ${name} gave their recorded hashes.` };
}

/** @type {(bytes: Uint8Array, name: string) => Source} */
export function fileSource(bytes, name) {
  const kind = identify(bytes);
  if (kind === KIND.scene) return sceneSource(bytes);
  return kind === KIND.replay ? replaySource(bytes, name) : snapshotSource(bytes);
}
