// Rich text, shadows, LDtk, Aseprite and dragging, in a real Chromium.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PNG } from "pngjs";

import { ROOT, difference } from "./browser.js";
import { natively, siteOf } from "./rig.js";

const playthrough = readFileSync(join(ROOT, "games/warren/playthrough.txt"));

test("its script wins, with the native Model", async (t) => {
  const [model] = natively("warren", "--input keys --dump-model m.json", { keys: playthrough }, ["m.json"]);
  const site = await siteOf(t, "warren");
  site.add("keys.txt", playthrough);
  await site.open("?headless&input=keys.txt&dump-model=model.json", "finished");
  assert.ok(model.equals(await site.download("model.json")) && JSON.parse(model.toString()).won);
});

test("its dialogue is the native picture", async (t) => {
  const flags = "--input keys --steps 300 --size 640x360 --screenshot p.png";
  const [picture] = natively("warren", flags, { keys: playthrough }, ["p.png"]);
  const site = await siteOf(t, "warren", { viewport: { width: 640, height: 360 } });
  site.add("keys.txt", playthrough);
  await site.open("?input=keys.txt&steps=300", "finished");
  await site.play();
  assert.ok(difference(await site.picture(), PNG.sync.read(picture)) < 0.002);
});

test("it starts in the browser's language, and a screen reader is told of the focus", async (t) => {
  const site = await siteOf(t, "warren", { locale: "fr-CA" });
  await site.open();
  await site.page.keyboard.press("ArrowDown");
  await site.page.waitForFunction(() => document.querySelector("[aria-live]")?.textContent?.includes("Commencer avec Sorrel"));
});
