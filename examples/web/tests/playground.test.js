// Uses the playground as people would, in headless Chromium. With an argument, it runs only the
// tests whose full names have that in them. With SCREENSHOTS, a folder, each leaves a picture there.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { CONTENTS, FAILURES } from "./contents.js";
import { CONTROLS } from "./controls.js";
import { Screen, launch, serve } from "./harness.js";
import { USERS } from "./users.js";

const { SCREENSHOTS } = process.env;
const [wanted = ""] = process.argv.slice(2);

const chosen = (tests, prefix) =>
  Object.entries(tests)
    .map(([name, run]) => [`${prefix}, ${name}`, run])
    .filter(([name]) => name.includes(wanted));

async function newPage(browser, device) {
  const page = await browser.newPage({ ...device, deviceScaleFactor: SCREENSHOTS ? 1 : 0.5 });
  page.setDefaultTimeout(120_000);
  return page;
}

async function arrive(browser, address, User) {
  const page = await newPage(browser, User.device);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.goto(`${address}?paused`);
  await page.waitForSelector("#tick:not(:empty)");
  return Object.assign(new User(new Screen(page)), { faults });
}

/** Tests share a page, which is slow to load, until one fails and leaves it in disorder. */
async function runAll(context, tests, newUser) {
  let user;
  for (const [name, behaviour] of tests) {
    let passed = false;
    user ??= await newUser();
    await context.test(name, async () => {
      await behaviour(user, user.screen);
      assert.deepEqual(user.faults, []);
      assert.equal(await user.screen.read("error"), "");
      passed = true;
    });
    if (SCREENSHOTS) await user.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
    if (!passed) user = await user.page.close();
  }
  await user?.page.close();
}

test("the playground", async (context) => {
  const address = await serve(context);
  const browser = await launch(context);
  const groups = Object.entries(USERS).map(([how, User]) => [User, chosen(CONTROLS, how)]);
  groups.push([USERS["with a mouse"], chosen(CONTENTS, "for anyone")]);
  for (const [User, tests] of groups)
    await runAll(context, tests, () => arrive(browser, address, User));
  for (const [name, spoil] of chosen(FAILURES, "with a plain message")) {
    await context.test(name, async () => {
      const page = await newPage(browser, USERS["on a phone"].device);
      const message = await spoil(page);
      await page.goto(address);
      assert.match(await page.locator("#curtain:has-text('cannot')").innerText(), message);
      assert.ok(await page.isHidden("#play"));
      await page.close();
    });
  }
});
