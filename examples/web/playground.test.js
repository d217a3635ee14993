// Uses the playground as a person would, in headless Chromium, started by its own command.
// ZOETROPE is the native command, and CHROMIUM the browser if it is not on the path. With
// SCREENSHOTS, a folder, each test leaves a picture there.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const { ZOETROPE = "zoetrope", CHROMIUM, SCREENSHOTS } = process.env;
/** @param {string} path */
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

/** @param {import("node:test").TestContext} context */
async function serve(context) {
  const server = spawn(beside("run"), ["0"], { stdio: ["ignore", "pipe", "inherit"] });
  context.after(() => server.kill());
  for await (const line of createInterface(server.stdout)) {
    const address = line.match(/http:\/\/127\S+/);
    if (address) return address[0];
  }
  throw new Error("the server did not start");
}

/** @param {import("node:test").TestContext} context */
async function openPage(context) {
  const browser = await chromium.launch({
    executablePath: CHROMIUM ?? String(execFileSync("sh", ["-c", "command -v chromium"])).trim(),
    // With no graphics card, WebGL is drawn in software.
    args: ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
  context.after(() => browser.close());
  const page = await browser.newPage({
    viewport: { width: 640, height: 440 },
    deviceScaleFactor: SCREENSHOTS ? 1 : 0.25,
  });
  page.setDefaultTimeout(120_000);
  return page;
}

/** @type {(page: Page, id: string) => Promise<string>} */
const read = async (page, id) => (await page.textContent(`#${id}`)) ?? "";

/**
 * Presses in one go, since a frame drawn in software after each press would be slow.
 * @type {(page: Page, id: string, times?: number) => Promise<void>}
 */
const press = (page, id, times = 1) =>
  page.$eval(
    `#${id}`,
    (button, times) => {
      for (let i = 0; i < times; i++) /** @type {HTMLElement} */ (button).click();
    },
    times,
  );

/** @type {(page: Page, id: string, value: number) => Promise<void>} */
const slide = (page, id, value) =>
  page.$eval(
    `#${id}`,
    (slider, value) => {
      Object.assign(slider, { value }).dispatchEvent(new Event("input", { bubbles: true }));
    },
    value,
  );

/** @type {(page: Page, bytes: Uint8Array) => Promise<void>} */
const drop = (page, bytes) =>
  page.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "wall.replay"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [...bytes],
  );

/** @param {number} ticks */
function recordNatively(ticks) {
  const folder = mkdtempSync(join(tmpdir(), "playground-"));
  const path = join(folder, "wall.replay");
  const words = ["run", beside("../scenes/wall.json"), "--ticks", `${ticks}`, "--record", path];
  const { hash } = JSON.parse(String(execFileSync(ZOETROPE, [...words, "--json"])));
  const bytes = readFileSync(path);
  rmSync(folder, { recursive: true });
  return { hash, bytes };
}

/** @type {Record<string, (page: Page) => Promise<void>>} */
const behaviours = {
  async "the past is kept, and a throw there forks it"(page) {
    await press(page, "step", 5);
    const [earlier, bodies] = [await read(page, "hash"), Number(await read(page, "bodies"))];
    await press(page, "step", 5);
    const later = await read(page, "hash");
    assert.notEqual(later, earlier);
    await page.fill("#time", "5");
    assert.equal(await read(page, "hash"), earlier);
    await page.mouse.click(400, 200);
    assert.ok(await page.isDisabled("#fork"));
    await press(page, "step", 5);
    assert.equal(await read(page, "tick"), "10");
    assert.equal(Number(await read(page, "bodies")), bodies + 1);
    assert.notEqual(await read(page, "hash"), later);
  },

  async "a drag orbits, and throws nothing"(page) {
    const clip = { x: 300, y: 100, width: 200, height: 200 };
    const [picture, hash] = [await page.screenshot({ clip }), await read(page, "hash")];
    await page.mouse.move(400, 200);
    await page.mouse.down();
    await page.mouse.move(480, 220);
    await page.mouse.up();
    assert.ok(!picture.equals(await page.screenshot({ clip })));
    assert.equal(await read(page, "hash"), hash);
  },

  async "each demo ticks"(page) {
    for (const name of ["pyramid", "dominoes", "mixer"]) {
      await page.selectOption("#demo", name, { force: true });
      await press(page, "step", 2);
      assert.equal(await read(page, "tick"), "2");
    }
  },

  async "the horde obeys its controls, and plays the same again from its past"(page) {
    await slide(page, "crowd", 200);
    await page.selectOption("#demo", "horde", { force: true });
    await slide(page, "crowd", 100);
    await press(page, "step");
    assert.equal(await read(page, "units"), "100");
    await slide(page, "crowd", 200);
    await press(page, "step", 10);
    assert.equal(await read(page, "units"), "130");
    const verlet = await read(page, "hash");
    for (const motion of ["rigid", "verlet"]) {
      await slide(page, "time", 5);
      await press(page, motion);
      assert.ok(await page.isDisabled("#fork"));
      await press(page, "step", 6);
      assert.equal((await read(page, "hash")) === verlet, motion === "verlet");
    }
  },

  async "a native replay gives its hashes, and a damaged one is refused"(page) {
    const { hash, bytes } = recordNatively(60);
    const damaged = bytes.map((byte, index) => (index === bytes.length >> 1 ? ~byte : byte));
    await drop(page, damaged);
    await page.waitForSelector("#error:not(:empty)");
    await drop(page, bytes);
    await page.waitForSelector("#tick:text-is('60')");
    assert.equal(await read(page, "verdict"), "Hashes match: 60 of 60 ticks.");
    assert.equal(await read(page, "hash"), hash);
  },

  async "a fork leaves the replay, and plays past its end"(page) {
    await slide(page, "time", 58);
    await press(page, "fork");
    await page.waitForFunction(() => Number(document.getElementById("tick")?.textContent) > 60);
    await page.waitForSelector("#rate:has-text('fps')");
    await press(page, "play");
    assert.equal(await read(page, "play"), "Play");
    assert.match(await read(page, "verdict"), /Forked/);
  },
};

test("the playground", async (context) => {
  const address = await serve(context);
  const page = await openPage(context);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.goto(`${address}?paused`);
  await page.waitForSelector("#hash:not(:empty), #error:not(:empty)");
  assert.equal(await read(page, "error"), "");
  for (const [name, behaviour] of Object.entries(behaviours)) {
    await context.test(name, async () => {
      await behaviour(page);
      if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
      assert.deepEqual(faults.splice(0), []);
      assert.equal(await read(page, "error"), "");
    });
  }
});
