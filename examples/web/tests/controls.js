// What every user must be able to do. Each starts from a paused page.
import assert from "node:assert/strict";
import { projectFile, runNatively, sceneFile } from "./harness.js";

const floor = { shape: { type: "plane" }, motion: "static" };
const cube = { shape: { type: "box", half_extents: [0.3, 0.3, 0.3] } };
const hovering = { gravity_scale: 0, asleep: true };
/** The second body draws the camera off the first, and is of another colour. */
const TARGET = sceneFile({
  bodies: [
    { ...cube, ...hovering, position: [1, 3.5, 0] },
    {
      shape: { type: "sphere", radius: 0.1 },
      ...hovering,
      motion: "particle",
      position: [-1, 3, 0],
    },
    floor,
  ],
});
const CRATE = sceneFile({ bodies: [{ ...cube, position: [0, 0.3, 0] }, floor] });

export const CONTROLS = {
  async "the controls fit, and leave the picture clear"(user, screen) {
    const { page } = screen;
    const { width, height } = page.viewportSize();
    for (const size of [
      { width: 320, height: 568 },
      { width: height, height: width },
      { width, height },
    ]) {
      await page.setViewportSize(size);
      await screen.frame();
      const box = (selector) => page.locator(selector).boundingBox();
      const picture = await box("canvas");
      assert.ok((await box("#time")).width >= 100);
      assert.ok(picture.width * picture.height > 0.45 * size.width * size.height);
      for (const id of ["demo", "hint", "time", "play", "step", "fork", "undo", "restart"]) {
        const { x, y, width, height } = await box(`#${id}`);
        const [right, bottom] = [x + width, y + height];
        assert.ok(x >= 0 && y >= 0 && right <= size.width && bottom <= size.height, id);
        assert.ok(right <= picture.x || bottom <= picture.y || y >= picture.y + picture.height, id);
      }
    }
  },

  async "a throw in the past plays on among ghosts, and can be undone"(user, screen) {
    await screen.drop("target.json", TARGET);
    const first = await screen.read("hash");
    await user.press("step");
    await screen.until("tick", /^1$/);
    await screen.step(59);
    const last = await screen.read("hash");
    await user.slideToStart("time");
    await screen.until("tick", /^0$/);
    assert.equal(await screen.read("hash"), first);
    const target = await screen.find("body");
    await user.throwAt(target);
    await screen.stopAt(60);
    assert.notEqual(await screen.read("hash"), last);
    assert.match(await screen.read("story"), /fork at tick 0 has reached 2 of 4 bodies/);
    const ghost = await screen.find("ghost");
    assert.ok(ghost.share > target.share / 2);
    assert.ok(Math.hypot(ghost.x - target.x, ghost.y - target.y) < 15);
    await user.press("undo");
    await screen.until("tick", /^0$/);
    assert.equal(await screen.page.getAttribute("#time", "max"), "60");
    await screen.slide("time", 60);
    assert.equal(await screen.read("hash"), last);
  },

  async "a throw hits what it is aimed at, zoomed in or out"(user, screen) {
    for (const factor of [2, 0.36]) {
      await screen.drop("target.json", TARGET);
      await screen.step(40);
      await screen.slide("time", 0);
      const before = await screen.find("body");
      await user.zoom(factor);
      const target = await screen.find("body");
      const growth = Math.sqrt(target.share / before.share);
      assert.ok(growth > factor / 1.6 && growth < factor * 1.6, `${growth} for ${factor}`);
      await user.throwAt(target);
      await screen.stopAt(40);
      assert.match(await screen.read("story"), /reached 2 of 4/);
    }
  },

  async "the camera orbits, throws nothing, and stays above the floor"(user, screen) {
    await screen.drop("target.json", TARGET);
    const [before, hash] = [await screen.find("body"), await screen.read("hash")];
    await user.orbit(1, 0);
    assert.ok(Math.abs((await screen.find("body")).x - before.x) > 5);
    await user.orbit(0, -1);
    // From below, the floor is not drawn.
    const { share } = await screen.find("sky");
    assert.ok(share > 0.3 && share < 0.6, `${share} of the picture is sky`);
    assert.equal(await screen.read("hash"), hash);
  },

  async "a body is lifted, and falls when it is let go"(user, screen) {
    await screen.drop("crate.json", CRATE);
    const rest = await screen.find("body");
    await user.lift(rest);
    // Until it has stopped swinging, its height depends on which tick is seen.
    await screen.untilTick((await screen.number("tick")) + 180);
    const height = rest.y - (await screen.find("body")).y;
    // The hand rose by 100, and the body hangs below it.
    assert.ok(height > 60 && height < 110, `it rose by ${height} pixels`);
    assert.equal(await screen.read("bodies"), "2");
    await user.letGo();
    await screen.until("awake", /^0$/);
    assert.ok(rest.y - (await screen.find("body")).y < height / 2);
  },

  async "the car is driven into the crates"(user, screen) {
    await user.choose("car");
    await screen.step(90);
    assert.equal(await screen.read("awake"), "0");
    const release = await user.accelerate();
    await screen.until("play", /Pause/);
    // The page has played on for an unknown time, and the crates soon sleep again.
    await screen.slide("time", 90);
    const awake = await screen.stepReading("awake", 600);
    // Beyond the ramp there are 36.
    assert.ok(Math.max(...awake) > 36, "the crates sleep on");
    await release();
    assert.equal(await screen.page.inputValue("#demo"), "car");
  },

  async "the horde obeys its controls"(user, screen) {
    await screen.page.$eval("#crowd", (slider) => (slider.value = 100));
    await user.choose("horde");
    assert.equal(await screen.read("units"), "100");
    await user.slideToStart("crowd");
    await user.press("step");
    await screen.until("units", /^0$/);
  },

  async "a scene opens with the button, and runs its script as the command does"(user, screen) {
    const scene = projectFile("examples/scenes/pool.json");
    await user.open("pool.json", scene);
    await screen.step(100);
    assert.equal(await screen.read("hash"), runNatively(scene, 100).hash);
  },
};
