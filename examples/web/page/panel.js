// The controls and the words round the picture, as they stand at the moment that is shown.
import { DEMOS } from "./demos.js";
import { control, say } from "./dom.js";
import * as zoe from "./engine.js";
import { EFFORTS } from "./paints.js";

/** @typedef {import("./player.js").Player} Player */

const { MOTION, ROW } = zoe;

export function fillPanel() {
  control("demo").prepend(...Object.entries(DEMOS).map(([id, { name }]) => new Option(name, id)));
  Object.assign(control("demo"), { selectedIndex: 0 });
  // Where the panel lies above the picture, it starts folded.
  const narrow = matchMedia("(max-width: 600px)");
  const fold = () => control("more").toggleAttribute("open", !narrow.matches);
  narrow.addEventListener("change", fold);
  fold();
  EFFORTS.forEach((color, level) => {
    const swatch = control("efforts").appendChild(document.createElement("span"));
    swatch.textContent = `${Math.floor(2 ** level / 2)}${level === EFFORTS.length - 1 ? "+" : ""}`;
    swatch.style.background = color.getStyle();
  });
}

/** @returns {zoe.HordeRules} */
export const hordeRules = () => ({
  units: control("crowd").valueAsNumber,
  arrivals: control("arrivals").valueAsNumber,
  motion: control("rigid").checked ? MOTION.dynamic : MOTION.particle,
});

/** @param {import("./timeline.js").Moment} moment */
function showHorde({ world, rules }) {
  control("horde").hidden = !rules;
  if (!rules) return;
  control("crowd").valueAsNumber = rules.units;
  control("arrivals").valueAsNumber = rules.arrivals;
  control(rules.motion === MOTION.dynamic ? "rigid" : "verlet").checked = true;
  say("crowd-value", rules.units);
  say("arrivals-value", rules.arrivals);
  say("units", zoe.horde.units(world));
}

/** @type {(rows: Float64Array, column: number) => number[]} */
const columnOf = (rows, column) =>
  Array.from({ length: rows.length / ROW.size }, (_, row) => rows[row * ROW.size + column]);

/** @type {(player: Player, rows: Float64Array) => string} */
function storyOfFork({ timeline: { abandoned, ghost, now } }, rows) {
  if (!abandoned) return "";
  const [first, last] = [abandoned[0].tick, abandoned[abandoned.length - 1].tick];
  if (ghost) {
    const marks = columnOf(rows, ROW.differs);
    const reached = `${marks.filter(Boolean).length} of ${marks.length} bodies`;
    return `The fork at tick ${first} has reached ${reached}, in colour. Ghosts show the future that it left. Grey bodies are the same in both, to the last bit.`;
  }
  const worthSeeing = last > first && (now.tick < first || now.tick > last);
  return worthSeeing ? `Ticks ${first} to ${last} have the ghosts of an abandoned future.` : "";
}

/**
 * @param {Player} player
 * @param {Float64Array} rows Of its bodies, compared with their ghosts.
 */
export function showPanel(player, rows) {
  const { world, timeline, source } = player;
  const { tick, bodies, awake } = zoe.counts(world);
  const verdict = source.verdict?.(timeline.newest.world);
  const effort = columnOf(rows, ROW.effort).reduce((a, b) => Math.max(a, b), 0);
  say("tick", tick);
  say("bodies", bodies);
  say("awake", awake);
  say("effort", effort);
  say("hash", zoe.hash(world));
  say("play", player.playing ? "Pause" : "Play");
  say("hint", source.hint);
  say("story", storyOfFork(player, rows));
  say("verdict", verdict?.text ?? "");
  showHorde(timeline.now);
  control("verdict").className = verdict?.tone ?? "";
  control("efforts").hidden = !control("tint").checked;
  control("pedals").hidden = source.car === undefined;
  control("fork").disabled = !player.hasFuture;
  control("undo").disabled = !timeline.abandoned;
  Object.assign(control("time"), { max: timeline.moments.length - 1, value: timeline.cursor });
  control("time").ariaValueText = `Tick ${tick}`;
}
