// What the tests share: one browser, the native builds, and fingers.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

import { BUILDS, Site, launch } from "./browser.js";

const browser = await launch();
after(() => browser.close());

/**
 * A Site that is closed with the test.
 * @param {import("node:test").TestContext} test
 * @param {string} game
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function siteOf(test, game, options) {
  const site = await Site.of(browser, game, options);
  test.after(() => site.close());
  return site;
}

/**
 * Runs a game's native build headless among these files, and gives those that it is to write.
 * @param {string} game
 * @param {string} flags
 * @param {Record<string, Buffer | string>} inputs
 * @param {string[]} outputs
 */
export function natively(game, flags, inputs, outputs) {
  const assets = join(BUILDS, "web", game, "assets");
  const cwd = mkdtempSync(join(tmpdir(), "kineo-"));
  try {
    for (const [name, contents] of Object.entries(inputs)) writeFileSync(join(cwd, name), contents);
    execFileSync(join(BUILDS, "debug", game), ["--headless", "--assets", assets, ...flags.split(" ")], { cwd, stdio: "pipe" });
    return outputs.map((name) => readFileSync(join(cwd, name)));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/**
 * Gives a function that sets where all the fingers are, by their numbers.
 * @param {Site} site
 */
export async function fingersOn(site) {
  const session = await site.page.context().newCDPSession(site.page);
  /** @type {Record<number, number[]>} */
  let down = {};
  /** @param {[string, number[]][]} fingers */
  const points = (fingers) => fingers.map(([id, [x, y]]) => ({ id: Number(id), x, y }));
  return async (/** @type {Record<number, number[]>} */ now) => {
    const lifted = points(Object.entries(down).filter(([id]) => !(id in now)));
    if (lifted.length) await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: lifted });
    const type = Object.keys(now).some((id) => !(id in down)) ? "touchStart" : "touchMove";
    const touchPoints = points(Object.entries((down = now)));
    if (touchPoints.length) await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    await site.play();
  };
}

/**
 * A headless browser hides no tab, so the page is only told that it has been.
 * @param {Site} site
 * @param {boolean} hidden
 */
export function setHidden(site, hidden) {
  return site.page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}
