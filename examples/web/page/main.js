// Ties the page's controls to a player of worlds, and to the view.
import { DEMOS } from "./demos.js";
import { canvas, control, say } from "./dom.js";
import * as zoe from "./engine.js";
import { Hand } from "./hand.js";
import { listenToKeys } from "./keys.js";
import { fillPanel, hordeRules, showPanel } from "./panel.js";
import { listenToPedals } from "./pedals.js";
import { Player } from "./player.js";
import { listenToPointer } from "./pointer.js";
import { demoSource, fileSource, hordeSource } from "./sources.js";
import { View } from "./view.js";

/** The module has 4 GiB, for the file, the loader's copy and the world. */
const MOST_FILE_BYTES = 2 ** 30;

const view = new View(canvas, () => (stale = true));
const hand = new Hand(view, () => player);
const startPaused = new URLSearchParams(location.search).has("paused");
/** @type {Player} */
let player;
/** @type {() => import("./sources.js").Source} */
let reopen;
let stale = true;
let lastFrame = 0;

/** @param {import("./sources.js").Source} source */
function begin(source) {
  player?.close();
  player = new Player(source);
  player.playing = !startPaused;
  control("tint").checked = !!source.tinted;
  view.frame(source.first, source.shot);
}

function restart() {
  const id = control("demo").value;
  if (id === "opened") begin(reopen());
  else begin(id === "horde" ? hordeSource(hordeRules()) : demoSource(DEMOS[id]));
}

/** @param {File | undefined} file */
async function open(file) {
  if (!file) return;
  try {
    if (file.size > MOST_FILE_BYTES) throw new Error("a file may have at most 1 GiB");
    const bytes = new Uint8Array(await file.arrayBuffer());
    begin(fileSource(bytes, file.name));
    reopen = () => fileSource(bytes, file.name);
    Object.assign(control("opened"), { hidden: false, selected: true, textContent: file.name });
    control("opened").disabled = false;
    refresh();
  } catch (error) {
    say("error", `Cannot open ${file.name} as a scene, a snapshot or a replay: ${textOf(error)}`);
  }
}

/** @param {unknown} error */
const textOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
function complain(error) {
  player.playing = false;
  say("error", textOf(error));
}

const bodyRows = () => zoe.bodies(player.world, player.timeline.ghost);

function refresh() {
  stale = true;
  showPanel(player, bodyRows());
}

/** @param {number} now */
function animate(now) {
  requestAnimationFrame(animate);
  const [before, wasPlaying] = [player.timeline.now, player.playing];
  try {
    player.catchUp(now - lastFrame);
  } catch (error) {
    complain(error);
  }
  lastFrame = now;
  player.meter.countFrame();
  say("rate", player.playing ? player.meter.text : "paused");
  if (!stale && before === player.timeline.now && wasPlaying === player.playing) return;
  stale = false;
  const rows = bodyRows();
  view.draw(player, rows, control("tint").checked);
  showPanel(player, rows);
}

/** @type {import("./dom.js").On} */
function on(element, name, act) {
  element.addEventListener(name, (event) => {
    try {
      act(event);
    } catch (error) {
      complain(error);
    }
    stale = true;
  });
}

/** @type {import("./dom.js").On} For a control, whose effect shows at once. It ends a complaint. */
const onControl = (element, name, act) =>
  on(element, name, (event) => {
    say("error", "");
    act(event);
    refresh();
  });

listenToPointer(on, hand, view.camera);
listenToKeys(on, hand, view.camera);
listenToPedals(on, (driving) => player.drive(driving));
canvas.addEventListener("click", () => say("error", ""));
onControl(control("demo"), "change", restart);
onControl(control("restart"), "click", restart);
onControl(control("play"), "click", () => (player.playing = !player.playing));
onControl(control("step"), "click", () => {
  player.playing = false;
  player.step();
});
onControl(control("time"), "input", () => player.seek(control("time").valueAsNumber));
onControl(control("fork"), "click", () => player.branch());
onControl(control("undo"), "click", () => player.undoFork());
onControl(control("tint"), "change", () => {});
onControl(control("horde"), "input", () => player.changeRules(hordeRules()));
onControl(control("file"), "change", () => {
  const file = control("file").files?.[0];
  control("file").value = "";
  open(file);
});
document.body.addEventListener("dragover", (event) => event.preventDefault());
onControl(document.body, "drop", (event) => {
  event.preventDefault();
  open(event.dataTransfer?.files[0]);
});

fillPanel();
restart();
requestAnimationFrame(animate);
