// A static server on loopback, and a headless Chromium that can reach nothing else.

import { existsSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
/** @typedef {(path: string, bytes: Buffer | null) => Promise<Buffer | null> | Buffer | null} Tamper */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILDS = process.env.CARGO_TARGET_DIR ?? join(ROOT, "target");

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript" };

/** WebGPU is drawn by the CPU, so that no machine needs a GPU. */
const FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** Starts the Chromium that `CHROMIUM` names, or else the one on the path. */
export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = folders.flatMap((it) => [join(it, "chromium"), join(it, "chromium-browser")]).find(existsSync);
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? found, args: FLAGS });
}

/** A game that `scripts/web` has built, in a page of its own with storage of its own. */
export class Site {
  /** @type {string[]} What has been printed to the console. */
  said = [];
  /** @type {string[]} The paths that have been asked for. */
  asked = [];
  /** @type {Tamper} Changes or holds back a file; `null` is a missing one. */
  tamper = (_, bytes) => bytes;

  /**
   * @param {string} folder
   * @param {Page} page
   */
  constructor(folder, page) {
    this.page = page;
    page.on("console", (message) => this.said.push(message.text()));
    page.on("pageerror", (error) => this.said.push(`error: uncaught: ${error}`));
    this.server = createServer(async (request, response) => {
      const path = decodeURIComponent(new URL(request.url ?? "", "http://site").pathname).replace(/\/$/, "/index.html");
      this.asked.push(path);
      const file = join(folder, path);
      const bytes = await this.tamper(path, file.startsWith(folder) ? await readFile(file).catch(() => null) : null);
      response.writeHead(bytes ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" });
      response.end(bytes);
    });
  }

  /**
   * @param {Browser} browser
   * @param {string} game A name in `target/web`, or else a site's whole path.
   * @param {BrowserContextOptions} options
   */
  static async of(browser, game, options = {}) {
    const page = await browser.newPage({ viewport: { width: 480, height: 270 }, ...options });
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 180) * 1000);
    const site = new Site(existsSync(join(game, "index.html")) ? game : join(BUILDS, "web", game), page);
    await new Promise((resolve) => site.server.listen(0, "127.0.0.1", () => resolve(null)));
    return site;
  }

  /**
   * Puts a file beside the page.
   * @param {string} name
   * @param {Buffer} contents
   */
  add(name, contents) {
    const { tamper } = this;
    this.tamper = (path, bytes) => (path === `/${name}` ? contents : tamper(path, bytes));
  }

  /** Opens the page, without waiting for the game. */
  async visit(query = "") {
    const { port } = /** @type {import("node:net").AddressInfo} */ (this.server.address());
    await this.page.goto(`http://127.0.0.1:${port}/${query}`, { waitUntil: "commit" });
  }

  /** Opens the page, and waits for the game to come to a status. */
  async open(query = "", status = "playing") {
    await this.visit(query);
    await this.reach(status);
  }

  /** @param {string} status */
  async reach(status) {
    const body = this.page.locator(`body[data-status=${status}], body[data-status=failed]`);
    if ((await body.getAttribute("data-status")) !== status) throw new Error(await this.text());
  }

  /** All that the page shows as text. */
  text() {
    return this.page.locator("body").innerText();
  }

  /** @param {string} text */
  async show(text) {
    await this.page.getByText(text).waitFor();
  }

  /** Waits for frames that take at least so many milliseconds of the game's time. */
  async play(time = 100) {
    await this.page.evaluate(async (time) => {
      for (let [played, frames, last] = [0, 0, performance.now()]; played < time || frames < 3; frames++) {
        await new Promise(requestAnimationFrame);
        [played, last] = [played + Math.min(performance.now() - last, 250), performance.now()];
      }
    }, time);
  }

  /**
   * Clicks the link to a download.
   * @param {string} name Any part of its name.
   */
  async download(name) {
    const link = this.page.getByRole("link", { name });
    const [download] = await Promise.all([this.page.waitForEvent("download"), link.click()]);
    return readFileSync(await download.path());
  }

  async picture() {
    return PNG.sync.read(await this.page.screenshot({ style: "#bar { display: none }" }));
  }

  async close() {
    await this.page.close();
    this.server.closeAllConnections();
    this.server.close();
  }
}

/**
 * The share of a picture's pixels in which a channel is more than 12 of 255 outside the range that another
 * has within `reach` pixels of there.
 * @param {PNG} one
 * @param {PNG} other
 */
export function difference(one, other, reach = 0) {
  const { width, height } = one;
  if (width !== other.width || height !== other.height) return 1;
  let count = 0;
  for (let at = 0; at < width * height; at++) {
    const [x, y] = [at % width, Math.floor(at / width)];
    /** @type {number[]} */
    const near = [];
    for (let row = Math.max(y - reach, 0); row <= Math.min(y + reach, height - 1); row++) {
      for (let column = Math.max(x - reach, 0); column <= Math.min(x + reach, width - 1); column++) {
        near.push(row * width + column);
      }
    }
    const isOutside = (/** @type {number} */ channel) => {
      const gaps = near.map((it) => one.data[at * 4 + channel] - other.data[it * 4 + channel]);
      return gaps.every((gap) => gap > 12) || gaps.every((gap) => gap < -12);
    };
    count += Number([0, 1, 2].some(isOutside));
  }
  return count / (width * height);
}
