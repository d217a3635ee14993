// Ties the page's controls to a source of worlds, the timeline that keeps them, and the view.
import * as zoe from "./engine.js";
import { Meter } from "./meter.js";
import { demoSource, hordeSource, replaySource } from "./sources.js";
import { Timeline } from "./timeline.js";
import { View } from "./view.js";

/** When ticks take longer than this in one frame, time slows, and the page stays responsive. */
const MOST_BUSY_MS = 25;
const MOST_OWED_MS = 250;
/** A pointer that moves farther is orbiting. */
const CLICK_PIXELS = 4;

/** @param {string} id */
const control = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));

const timeline = new Timeline();
const meter = new Meter();
const view = new View(canvas, () => (stale = true));
/** @type {import("./sources.js").Source} */
let source;
/** @type {Uint8Array} */
let recording;
let playing = !new URLSearchParams(location.search).has("paused");
let stale = true;
let owedMs = 0;
let lastFrame = 0;

const hordeRules = () => ({
  units: control("crowd").valueAsNumber,
  arrivals: control("arrivals").valueAsNumber,
  motion: control("rigid").checked ? zoe.MOTION.dynamic : zoe.MOTION.particle,
});

/** @param {import("./sources.js").Source} chosen */
function begin(chosen) {
  source?.leave?.();
  source = chosen;
  timeline.restart(source.first);
  view.frame(source.first, source.shot);
}

function restart() {
  const name = control("demo").value;
  if (name === "replay") begin(replaySource(recording));
  else begin(name === "horde" ? hordeSource(hordeRules) : demoSource(name));
}

function step() {
  stale = true;
  if (timeline.inPast) return void timeline.cursor++;
  const start = performance.now();
  const world = source.next(timeline.now);
  meter.countTick(performance.now() - start);
  if (world) timeline.add(world);
  else playing = false;
}

function fork() {
  source.leave?.();
  timeline.fork();
}

/** @param {MouseEvent} pointer */
function hurl(pointer) {
  const aim = view.aim(timeline.now, pointer);
  if (!aim) return;
  const shape = /** @type {zoe.Body["shape"]} */ (control("missile").value);
  const size = [aim.radius, aim.radius, aim.radius];
  const world = zoe.withBodies(timeline.now, [{ ...aim, shape, size, density: 4000 }]);
  fork();
  timeline.add(world);
}

/** @param {File | undefined} file */
async function openReplay(file) {
  if (!file) return;
  const bytes = new Uint8Array(await file.arrayBuffer());
  begin(replaySource(bytes));
  recording = bytes;
  Object.assign(control("recording"), { hidden: false, selected: true, textContent: file.name });
  playing = true;
}

/** @type {(id: string, text: string | number) => void} */
const say = (id, text) => void (control(id).textContent = String(text));

function showFigures() {
  const { tick, bodies, awake } = zoe.counts(timeline.now);
  const isHorde = control("demo").value === "horde";
  const verdict = source.verdict?.();
  say("tick", tick);
  say("bodies", bodies);
  say("awake", awake);
  say("hash", zoe.hash(timeline.now));
  say("play", playing ? "Pause" : "Play");
  say("verdict", verdict?.text ?? "");
  say("crowd-value", control("crowd").value);
  say("arrivals-value", control("arrivals").value);
  if (isHorde) say("units", zoe.horde.units(timeline.now));
  control("verdict").className = verdict?.good ? "good" : "bad";
  control("horde").hidden = !isHorde;
  control("fork").disabled = !timeline.inPast;
  Object.assign(control("time"), { max: timeline.worlds.length - 1, value: timeline.cursor });
}

/** @param {number} now */
function catchUp(now) {
  const tickMs = 1000 / zoe.settings(timeline.now).tickRate;
  owedMs = playing ? Math.min(owedMs + now - lastFrame, Math.max(MOST_OWED_MS, tickMs)) : 0;
  lastFrame = now;
  const deadline = performance.now() + MOST_BUSY_MS;
  // Rounding keeps a display at the tick rate to one tick in every frame.
  for (; playing && owedMs >= tickMs / 2 && performance.now() < deadline; owedMs -= tickMs) step();
}

/** @param {unknown} error */
function complain(error) {
  playing = false;
  say("error", error instanceof Error ? error.message : String(error));
}

/** @param {number} now */
function animate(now) {
  requestAnimationFrame(animate);
  try {
    catchUp(now);
  } catch (error) {
    complain(error);
  }
  meter.countFrame();
  say("rate", playing ? meter.text : "paused");
  if (!stale) return;
  stale = false;
  view.draw(timeline.now);
  showFigures();
}

/**
 * @template {keyof HTMLElementEventMap} Name
 * @param {HTMLElement} element
 * @param {Name} name
 * @param {(event: HTMLElementEventMap[Name]) => unknown} act
 */
function on(element, name, act) {
  element.addEventListener(name, async (event) => {
    say("error", "");
    try {
      await act(event);
    } catch (error) {
      complain(error);
    }
    stale = true;
    showFigures();
  });
}

let pressed = { x: 0, y: 0 };
canvas.addEventListener("pointerdown", ({ x, y }) => (pressed = { x, y }));
on(canvas, "click", (event) => {
  if (Math.hypot(event.x - pressed.x, event.y - pressed.y) <= CLICK_PIXELS) hurl(event);
});
on(control("demo"), "change", restart);
on(control("restart"), "click", restart);
on(control("play"), "click", () => (playing = !playing));
on(control("step"), "click", () => {
  playing = false;
  step();
});
on(control("time"), "input", () => {
  playing = false;
  timeline.cursor = control("time").valueAsNumber;
});
on(control("fork"), "click", () => {
  fork();
  playing = true;
});
on(control("horde"), "input", fork);
on(control("file"), "change", () => {
  const file = control("file").files?.[0];
  control("file").value = "";
  return openReplay(file);
});
document.body.addEventListener("dragover", (event) => event.preventDefault());
on(document.body, "drop", (event) => {
  event.preventDefault();
  return openReplay(event.dataTransfer?.files[0]);
});

restart();
requestAnimationFrame(animate);
