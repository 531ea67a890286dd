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

test("its blast is the native picture", async (t) => {
  const flags = "--input keys --steps 350 --size 320x180 --screenshot p.png";
  const [picture] = natively("outpost", flags, { keys: playthrough }, ["p.png"]);
  const site = await siteOf(t, "outpost", { viewport: { width: 320, height: 180 } });
  site.add("keys.txt", playthrough);
  await site.open("?headless&input=keys.txt&steps=350&size=320x180&screenshot=p.png", "finished");
  assert.ok(difference(PNG.sync.read(await site.download("p.png")), PNG.sync.read(picture)) < 0.01);
});
