// What the page shows and says, whatever it is used with. Each starts from a paused page.
import assert from "node:assert/strict";
import { projectFile, runNatively, sceneFile } from "./harness.js";

const WALL = projectFile("examples/scenes/wall.json");
const ball = (x) => ({ shape: { type: "sphere", radius: 0.5 }, position: [x, 0, 0] });

/** The start of one recording with the steps of another. */
function divergent() {
  const record = (x, ticks) => runNatively(sceneFile({ bodies: [ball(x)] }), ticks).replay;
  const [empty, first, second] = [record(1, 0), record(1, 9), record(2, 9)];
  const steps = empty.findIndex((byte, index) => byte !== first[index]);
  return Buffer.concat([first.subarray(0, steps), second.subarray(steps)]);
}

export const CONTENTS = {
  async "each demo ticks, and has a hint of its own"(user, screen) {
    const demos = await screen.page.$$eval("#demo option:enabled:not(#opened)", (all) =>
      all.map(({ value }) => value),
    );
    const hints = new Set([""]);
    for (const demo of demos) {
      await user.choose(demo);
      await screen.step(2);
      assert.equal(await screen.read("tick"), "2", demo);
      hints.add(await screen.read("hint"));
    }
    assert.equal(hints.size, demos.length + 1);
  },

  async "a fork reaches one lane of skittles, and a fork of a fork is undone in turn"(
    user,
    screen,
  ) {
    await user.choose("skittles");
    await screen.step(50);
    const original = await screen.read("hash");
    await screen.slide("time", 10);
    await user.press("fork");
    await screen.stopAt(50);
    assert.equal(await screen.read("hash"), original);
    assert.match(await screen.read("story"), /reached 0 of 90/);
    await screen.slide("time", 0);
    await user.throwAt(await screen.within("canvas", 0.38, 0.42));
    await screen.stopAt(45);
    const reached = Number((await screen.read("story")).match(/reached (\d+)/)[1]);
    assert.ok(reached > 10 && reached <= 23, `${reached} bodies`);
    for (const tick of ["0", "10"]) {
      await user.press("undo");
      assert.equal(await screen.read("tick"), tick);
    }
    assert.ok(await screen.page.isDisabled("#undo"));
    await screen.slide("time", 50);
    assert.equal(await screen.read("hash"), original);
  },

  async "a demo pauses once it is at rest, so that its start stays in reach"(user, screen) {
    await user.choose("skittles");
    await screen.step(300);
    await user.press("play");
    await screen.until("awake", /^0$/);
    assert.equal(await screen.read("play"), "Play");
    assert.ok((await screen.number("tick")) < 1000);
  },

  async "the wrecking ball shows its joints, and its effort"(user, screen) {
    await user.choose("wrecking");
    assert.ok((await screen.find("joint")).share > 0);
    assert.equal((await screen.find("body")).share, 0);
    await screen.step(90);
    assert.ok((await screen.number("effort")) >= 8);
    // The colours of high effort are as warm as a body's own.
    assert.ok((await screen.find("body")).share > 0.003);
  },

  async "cloth falls, is dragged, and leaves a ghost"(user, screen) {
    await user.choose("cloth");
    const level = await screen.find("body");
    await screen.step(120);
    const hanging = await screen.find("body");
    assert.ok(hanging.y > level.y + 20);
    await screen.slide("time", 80);
    await user.lift(await screen.within("canvas", 0.7, 0.56));
    await screen.untilTick(120);
    await user.letGo();
    await screen.stopAt(120);
    assert.match(await screen.read("story"), /reached 1 of 5/);
    const [lifted, ghost] = [await screen.find("body"), await screen.find("ghost")];
    assert.ok(ghost.share > 0.005 && lifted.y < ghost.y - 20, `${lifted.y} and ${ghost.y}`);
  },

  async "the raft floats"(user, screen) {
    await user.choose("raft");
    await screen.step(300);
    // Under water nothing looks warm.
    assert.ok((await screen.find("body")).share > 0.015);
  },

  async "the horde's controls show the past, and it plays the same again from there"(user, screen) {
    const { page } = screen;
    const shown = async () => [
      ...[await page.inputValue("#crowd"), await screen.read("crowd-value")],
      ...[await page.inputValue("#arrivals"), await page.isChecked("#rigid")],
    ];
    await page.$eval("#crowd", (slider) => (slider.value = 100));
    await user.choose("horde");
    await screen.slide("crowd", 200);
    await screen.step(10);
    assert.equal(await screen.read("units"), "130");
    const verlet = await screen.read("hash");
    await screen.slide("crowd", 300);
    await screen.slide("arrivals", 7);
    await user.press("rigid");
    await screen.step(2);
    assert.deepEqual(await shown(), ["300", "300", "7", true]);
    await screen.slide("time", 5);
    assert.deepEqual(await shown(), ["200", "200", "3", false]);
    await user.press("fork");
    await screen.stopAt(10);
    assert.equal(await screen.read("hash"), verlet);
    await screen.slide("time", 3);
    await user.press("rigid");
    await screen.stopAt(10);
    assert.notEqual(await screen.read("hash"), verlet);
  },

  async "each verdict on a replay reads as what it is, and goes with the replay"(user, screen) {
    const { hash, replay } = runNatively(WALL, 60);
    const old = projectFile("tests/data/format-1.replay");
    for (const [bytes, verdict, tone] of [
      [divergent(), /^Diverged: a.replay misses its recorded hash at tick 1\.$/, "bad"],
      [replay.subarray(0, -200), /^Cut off: .* The 5\d ticks that it has match\.$/, "unsure"],
      [old, /^Not comparable: .* revision 1 and this is \d+, so no hash is checked\.$/, "unsure"],
      [old.subarray(0, -200), /^Not comparable: .* also cut off/, "unsure"],
      [runNatively(WALL, 0).replay, /^Empty/, "unsure"],
      [replay, /^Matched: all 60 ticks of a.replay/, "good"],
    ]) {
      await screen.drop("a.replay", bytes);
      assert.doesNotMatch(await screen.read("verdict"), /match/i);
      await screen.step(70);
      assert.match(await screen.read("verdict"), verdict);
      assert.equal(await screen.page.getAttribute("#verdict", "class"), tone);
    }
    assert.equal(await screen.read("hash"), hash);
    await user.choose("tower");
    assert.equal(await screen.read("verdict"), "");
  },

  async "a fork leaves a replay, and undoing it goes on with the check"(user, screen) {
    await screen.drop("a.replay", runNatively(WALL, 20).replay);
    await screen.step(10);
    assert.match(await screen.read("verdict"), /^Checking a.replay: 10 of 20/);
    await user.press("fork");
    await screen.stopAt(25);
    assert.match(await screen.read("verdict"), /^Forked/);
    await user.press("undo");
    await user.press("play");
    await screen.until("verdict", /^Matched: all 20/);
    await screen.until("play", /Play/);
  },

  async "a snapshot goes on bit for bit, or says why not"(user, screen) {
    const scene = projectFile("examples/scenes/joints.json");
    await screen.drop("a.snapshot", runNatively(scene, 20).snapshot);
    await screen.step(10);
    assert.equal(await screen.read("hash"), runNatively(scene, 30).hash);
    await user.press("restart");
    assert.equal(await screen.read("tick"), "20");
    await screen.drop("old.snapshot", projectFile("tests/data/format-1.snapshot"));
    assert.match(await screen.read("hint"), /physics revision 1 /);
  },

  async "a scene may be UTF-16, and a bad file gets its loader's message"(user, screen) {
    const { hash, replay, snapshot } = runNatively(WALL, 0);
    const damaged = (bytes) => bytes.map((byte, at) => (at === bytes.length >> 1 ? ~byte : byte));
    await screen.drop("wall.json", Buffer.from(`\ufeff${WALL}`, "utf16le"));
    assert.equal(await screen.read("error"), "");
    for (const [bytes, message] of [
      [sceneFile({ bodies: [{ ...ball(0), postion: 1 }] }), /did you mean "position"/],
      [Buffer.from("{\n  bodies"), /line 2, column/],
      [Buffer.alloc(0), /the file is empty/],
      [damaged(replay), /checksum/],
      [damaged(snapshot), /checksum/],
      [projectFile("tests/data/packet-1.edits"), /edit list/],
    ]) {
      await screen.drop("bad", bytes);
      assert.match(await screen.read("error"), /^Cannot open bad/);
      assert.match(await screen.read("error"), message);
      assert.equal(await screen.read("hash"), hash);
    }
    await user.press("restart");
    assert.equal(await screen.read("hash"), hash);
  },
};

/** Each breaks a new page before it loads, and gives what it must then say. */
export const FAILURES = {
  async "a missing module"(page) {
    await page.route("**/zoetrope.wasm", (route) => route.fulfill({ status: 404 }));
    return /cannot start\. The engine did not load.*404/;
  },

  async "a module that the browser cannot compile"(page) {
    const answer = { contentType: "application/wasm", body: "\0asm" };
    await page.route("**/zoetrope.wasm", (route) => route.fulfill(answer));
    return /cannot start\. The engine did not load.*WebAssembly SIMD/;
  },

  async "a browser without WebGL"(page) {
    await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
    return /cannot start\. This browser has no WebGL 2/;
  },
};
