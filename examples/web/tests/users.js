// Three users, who do the same things with a mouse, with fingers, and with a keyboard alone.
// Each sends the browser real input. A `point` is on the page.
import assert from "node:assert/strict";

class User {
  constructor(screen) {
    this.screen = screen;
    this.page = screen.page;
  }

  async open(name, buffer) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.askForFile();
    await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer });
    await this.screen.until("opened", new RegExp(name));
  }
}

class PointingUser extends User {
  async press(id) {
    await this.throwAt(await this.screen.within(`#${id}`, 0.5, 0.5));
  }

  /** The list that opens is the system's, and no part of the page. */
  choose(demo) {
    return this.page.selectOption("#demo", demo);
  }

  async slideToStart(id) {
    const [start, middle] = await Promise.all(
      [0, 0.5].map((x) => this.screen.within(`#${id}`, x, 0.5)),
    );
    await this.drag(middle, start.x - middle.x, 0);
    await this.letGo();
  }

  async orbit(right, down) {
    await this.drag(await this.screen.within("canvas", 0.1, 0.7), 60 * right, 150 * down);
    await this.letGo();
  }

  lift(point) {
    return this.drag(point, 0, -100);
  }

  async accelerate() {
    await this.drag(await this.screen.within("#KeyW", 0.5, 0.5), 0, 0);
    return () => this.letGo();
  }
}

class MouseUser extends PointingUser {
  static device = { viewport: { width: 760, height: 480 } };

  throwAt({ x, y }) {
    return this.page.mouse.click(x, y);
  }

  async drag({ x, y }, right, down) {
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + right, y + down);
  }

  letGo() {
    return this.page.mouse.up();
  }

  async zoom(factor) {
    const { x, y } = await this.screen.within("canvas", 0.5, 0.5);
    await this.page.mouse.move(x, y);
    const notch = await this.page.evaluate(() => 100 * devicePixelRatio);
    await this.page.mouse.wheel(0, (notch * Math.log(factor)) / Math.log(0.95));
  }

  askForFile() {
    return this.page.click(".open");
  }
}

class TouchUser extends PointingUser {
  static device = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

  async #touch(type, ...touchPoints) {
    this.session ??= await this.page.context().newCDPSession(this.page);
    await this.session.send("Input.dispatchTouchEvent", { type, touchPoints });
  }

  throwAt({ x, y }) {
    return this.page.touchscreen.tap(x, y);
  }

  async drag({ x, y }, right, down) {
    await this.#touch("touchStart", { x, y });
    for (const share of [0.5, 1])
      await this.#touch("touchMove", { x: x + share * right, y: y + share * down });
  }

  letGo() {
    return this.#touch("touchEnd");
  }

  async zoom(factor) {
    const { x, y } = await this.screen.within("canvas", 0.5, 0.5);
    const fingers = (span) => [-1, 1].map((side) => ({ x: x + side * span, y, id: side + 1 }));
    await this.#touch("touchStart", ...fingers(70 / Math.sqrt(factor)));
    await this.#touch("touchMove", ...fingers(70 * Math.sqrt(factor)));
    await this.letGo();
  }

  async askForFile() {
    await this.page.tap("summary");
    await this.page.tap(".open");
    await this.page.tap("summary");
  }
}

class KeyboardUser extends User {
  static device = MouseUser.device;

  async #type(key, times = 1) {
    for (let i = 0; i < times; i++) await this.page.keyboard.press(key);
  }

  async #tabTo(selector) {
    const way = (target) =>
      target === document.activeElement
        ? ""
        : target.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING
          ? "Shift+Tab"
          : "Tab";
    for (let presses = 0, key; (key = await this.page.$eval(selector, way)); presses++) {
      assert.ok(presses < 40, `Tab does not reach ${selector}`);
      await this.#type(key);
    }
  }

  async #aim(point) {
    await this.#tabTo("canvas");
    for (const [axis, less, more] of [
      ["x", "ArrowLeft", "ArrowRight"],
      ["y", "ArrowUp", "ArrowDown"],
    ]) {
      const gap = async () => point[axis] - (await this.screen.within("#sight", 0.5, 0.5))[axis];
      const before = await gap();
      await this.#type(more);
      const left = await gap();
      const presses = Math.round(left / (before - left));
      await this.#type(presses < 0 ? less : more, Math.abs(presses));
    }
  }

  async press(id) {
    await this.#tabTo(`#${id}`);
    await this.#type("Space");
  }

  async choose(demo) {
    await this.#tabTo("#demo");
    const index = await this.page.$eval(`option[value=${demo}]`, (option) => option.index);
    await this.#type("Home");
    await this.#type("ArrowDown", index);
  }

  async slideToStart(id) {
    await this.#tabTo(`#${id}`);
    await this.#type("Home");
  }

  async throwAt(point) {
    await this.#aim(point);
    await this.#type("Enter");
  }

  async orbit(right, down) {
    await this.#tabTo("canvas");
    await this.#type("Shift+ArrowRight", 8 * right);
    await this.#type("Shift+ArrowDown", -20 * down);
  }

  async zoom(factor) {
    await this.#tabTo("canvas");
    await this.#type(factor > 1 ? "+" : "-", Math.abs(Math.log(factor) / Math.log(0.9)));
  }

  async lift(point) {
    await this.#aim(point);
    await this.#type("g");
    await this.#type("ArrowUp", 12);
  }

  letGo() {
    return this.#type("g");
  }

  async accelerate() {
    await this.page.keyboard.down("w");
    return () => this.page.keyboard.up("w");
  }

  async askForFile() {
    await this.#tabTo("#file");
    await this.#type("Space");
  }
}

export const USERS = {
  "with a mouse": MouseUser,
  "on a phone": TouchUser,
  "with a keyboard alone": KeyboardUser,
};
