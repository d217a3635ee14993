// The server, the browser, and ways to look at the page. Every wait is for a state, never a time.
// ZOETROPE is the native command, and CHROMIUM the browser if it is not on the path.
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const { ZOETROPE = "zoetrope", CHROMIUM } = process.env;
const fromTop = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const projectFile = (path) => readFileSync(fromTop(path));

export const sceneFile = (scene) => Buffer.from(JSON.stringify({ zoetrope_scene: 1, ...scene }));

/** Runs a scene with the native command. */
export function runNatively(scene, ticks) {
  const folder = mkdtempSync(join(tmpdir(), "playground-"));
  writeFileSync(join(folder, "scene.json"), scene);
  const words = `run scene.json --ticks ${ticks} --record replay --save snapshot --json`.split(" ");
  const { hash } = JSON.parse(execFileSync(ZOETROPE, words, { cwd: folder, stdio: "pipe" }));
  const [replay, snapshot] = ["replay", "snapshot"].map((name) => readFileSync(join(folder, name)));
  rmSync(folder, { recursive: true });
  return { hash, replay, snapshot };
}

/** Starts the playground by its own command, and gives its address. */
export async function serve(context) {
  const server = spawn(fromTop("examples/web/run"), ["0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  context.after(() => server.kill());
  for await (const line of createInterface(server.stdout)) {
    const address = line.match(/http:\/\/127\S+/);
    if (address) return address[0];
  }
  throw new Error("the server did not start");
}

export async function launch(context) {
  const browser = await chromium.launch({
    executablePath: CHROMIUM ?? String(execFileSync("sh", ["-c", "command -v chromium"])).trim(),
    // With no graphics card, WebGL is drawn in software.
    args: ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
  context.after(() => browser.close());
  return browser;
}

/** What a pixel must be to show each thing, as the body of a function of r, g and b. */
const COLORS = {
  body: "r > b + 45 && r >= g",
  ghost: "g > r + 25 && b > r + 25",
  joint: "r > g + 40 && b > g + 40",
  sky: "r === 0x1b && g === 0x22 && b === 0x30",
};

/** Reads the page, and takes short cuts through what a test is not about. */
export class Screen {
  constructor(page) {
    this.page = page;
  }

  read(id) {
    return this.page.textContent(`#${id}`);
  }

  async number(id) {
    return Number(await this.read(id));
  }

  until(id, pattern) {
    const matches = ([id, pattern]) => pattern.test(document.getElementById(id).textContent);
    return this.page.waitForFunction(matches, [id, pattern]);
  }

  untilTick(least) {
    const reached = (least) => Number(document.getElementById("tick").textContent) >= least;
    return this.page.waitForFunction(reached, least);
  }

  frame() {
    return this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  /** In one go, since a frame drawn in software after each would be slow. */
  step(times) {
    const press = (button, times) => Array.from({ length: times }, () => button.click());
    return this.page.$eval("#step", press, times);
  }

  /** Steps, and gives the number that an element shows after each tick. */
  stepReading(id, times) {
    const press = (button, [id, times]) =>
      Array.from({ length: times }, () => {
        button.click();
        return Number(document.getElementById(id).textContent);
      });
    return this.page.$eval("#step", press, [id, times]);
  }

  slide(id, value) {
    const move = (slider, value) => {
      Object.assign(slider, { value }).dispatchEvent(new Event("input", { bubbles: true }));
    };
    return this.page.$eval(`#${id}`, move, value);
  }

  /** Waits for a tick, and then pauses at it. */
  async stopAt(tick) {
    await this.untilTick(tick);
    await this.page.$eval(
      "#time",
      (slider, tick) => {
        const shown = () => Number(document.getElementById("tick").textContent);
        do {
          slider.valueAsNumber -= shown() - tick;
          slider.dispatchEvent(new Event("input"));
        } while (shown() !== tick && slider.valueAsNumber > 0);
      },
      tick,
    );
  }

  async drop(name, bytes) {
    await this.page.evaluate(
      ([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.getElementById("opened").textContent = "";
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer }));
      },
      [name, [...bytes]],
    );
    await this.page.waitForSelector("#opened:not(:empty), #error:not(:empty)", {
      state: "attached",
    });
  }

  /** A point of the page, from shares of the width and the height of an element. */
  async within(selector, across, down) {
    const { x, y, width, height } = await this.page.locator(selector).boundingBox();
    return { x: x + across * width, y: y + down * height };
  }

  /** The share of the picture that shows a thing, and the middle of it as a point of the page. */
  async find(thing) {
    const style = "canvas ~ * { visibility: hidden } canvas { outline: none }";
    await this.frame();
    const clip = await this.page.locator("canvas").boundingBox();
    const png = await this.page.screenshot({ clip, style });
    const [share, across, down] = await this.page.evaluate(
      async ([png, test]) => {
        const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
        const { width, height } = image;
        const paper = new OffscreenCanvas(width, height).getContext("2d");
        paper.drawImage(image, 0, 0);
        const { data } = paper.getImageData(0, 0, width, height);
        const shows = new Function("r", "g", "b", `return ${test}`);
        const found = [...Array(width * height).keys()].filter((i) =>
          shows(...data.subarray(4 * i, 4 * i + 3)),
        );
        const mean = (of) => found.reduce((sum, i) => sum + of(i), 0) / found.length + 0.5;
        const [x, y] = [mean((i) => i % width), mean((i) => Math.floor(i / width))];
        return [found.length / (width * height), x / width, y / height];
      },
      [[...png], COLORS[thing]],
    );
    return { share, ...(await this.within("canvas", across, down)) };
  }
}
