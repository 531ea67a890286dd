// Baked light, glass, water, decals, particles and screen effects, in a real Chromium.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PNG } from "pngjs";

import { ROOT, difference } from "./browser.js";
import { natively, siteOf } from "./rig.js";

const playthrough = readFileSync(join(ROOT, "games/outpost/playthrough.txt"));

test("its script wins, with the native Model", async (t) => {
  const [model] = natively("outpost", "--input keys --dump-model m.json", { keys: playthrough }, ["m.json"]);
  const site = await siteOf(t, "outpost");
  site.add("keys.txt", playthrough);
  await site.open("?headless&input=keys.txt&dump-model=model.json", "finished");
  assert.ok(model.equals(await site.download("model.json")) && JSON.parse(model.toString()).won);
});

test("its fight is the native picture", async (t) => {
  // A replay keeps the full detail that the game would drop for a software renderer.
  const flags = "--input keys --steps 300 --size 320x180 --screenshot p.png --record r.replay";
  const [picture, replay] = natively("outpost", flags, { keys: playthrough }, ["p.png", "r.replay"]);
  const site = await siteOf(t, "outpost", { viewport: { width: 320, height: 180 } });
  site.add("r.replay", replay);
  await site.open("?replay=r.replay&steps=300", "finished");
  await site.play();
  assert.ok(difference(await site.picture(), PNG.sync.read(picture), 1) < 0.02);
});
