// Usage: node play.js GAME QUERY [FILE…]
// Runs a built game to its end in Chromium, with these files beside its page. It prints the console,
// and writes what the page offers into the current folder, with its picture as GAME.png.

import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";

import { PNG } from "pngjs";

import { Site, launch } from "./browser.js";

const [game, query, ...files] = process.argv.slice(2);
const [width, height] = (process.env.SIZE ?? "480x270").split("x").map(Number);
const browser = await launch();
const site = await Site.of(browser, game, { viewport: { width, height } });
try {
  for (const file of files) site.add(basename(file), readFileSync(file));
  await site.open(`?${query}`, "finished");
  for (const link of await site.page.getByRole("link").all()) {
    const name = (await link.getAttribute("download")) ?? "";
    writeFileSync(name, await site.download(name));
  }
  if (!new URLSearchParams(query).has("headless")) {
    await site.play(500);
    writeFileSync(`${basename(game)}.png`, PNG.sync.write(await site.picture()));
    const time = await site.page.evaluate(() => performance.getEntriesByName("first-frame")[0].startTime);
    site.said.push(`the first frame came after ${Math.round(time)} ms`);
  }
} finally {
  console.log(site.said.join("\n"));
  await site.close();
  await browser.close();
}
