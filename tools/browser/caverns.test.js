// A whole game in a real Chromium.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PNG } from "pngjs";

import { ROOT, difference } from "./browser.js";
import { fingersOn, natively, siteOf } from "./rig.js";

const playthrough = readFileSync(join(ROOT, "games/caverns/playthrough.txt"));

async function press(site, ...keys) {
  for (const key of keys) {
    await site.page.keyboard.press(key);
    await site.play();
  }
}

/** Quits from the pause menu, by way of the title. */
async function quit(site) {
  await press(site, "ArrowUp", "Enter", "ArrowUp");
  await site.page.keyboard.press("Enter");
  await site.reach("quit");
  return { replay: await site.download("run.replay"), model: await site.download("model.json") };
}

/** The Models of a replay at every 24th step, as the native build has them, until it is paused. */
function modelsOf(replay) {
  const models = [];
  while (models.at(-1)?.screen !== "Paused") {
    const flags = `--replay r --steps ${models.length * 24} --dump-model m.json`;
    models.push(JSON.parse(natively("caverns", flags, { r: replay }, ["m.json"]).toString()));
    assert.ok(models.length < 200, "it was never paused");
  }
  return models;
}

test("a native replay ends with the same Model", async (t) => {
  const flags = "--input keys --record r --dump-model m.json";
  const [replay, model] = natively("caverns", flags, { keys: playthrough }, ["r", "m.json"]);
  const site = await siteOf(t, "caverns");
  site.add("run.replay", replay);
  await site.open("?headless&replay=run.replay&dump-model=model.json", "finished");
  assert.match(site.said.join("\n"), /^run.replay: played \d+ steps; the Model is as it was recorded$/);
  assert.ok(model.equals(await site.download("model.json")) && JSON.parse(model.toString()).won);
});

test("the picture is the native one", async (t) => {
  const flags = "--input keys --steps 300 --seed 1 --size 480x270 --screenshot p.png";
  const [picture] = natively("caverns", flags, { keys: playthrough }, ["p.png"]);
  const site = await siteOf(t, "caverns");
  site.add("keys.txt", playthrough);
  await site.open("?input=keys.txt&steps=300&seed=1", "finished");
  await site.play();
  assert.ok(difference(await site.picture(), PNG.sync.read(picture)) < 0.002);
  assert.equal(await site.page.title(), "Caverns");
});

test("it is played by keys and by touch, resized, saved and gone on with; and replays natively", async (t) => {
  const site = await siteOf(t, "caverns", { hasTouch: true, deviceScaleFactor: 1.5 });
  const { page } = site;
  await site.open("?record=run.replay&dump-model=model.json");
  // The music goes from 0.6 to 0.4.
  await press(site, "ArrowDown", "ArrowLeft", "ArrowLeft", "ArrowUp", "Enter");
  await page.keyboard.down("ArrowRight");
  await site.play(600);
  await page.keyboard.up("ArrowRight");

  await page.setViewportSize({ width: 600, height: 340 });
  await site.play(300);
  assert.deepEqual(await page.evaluate(() => ["width", "height"].map((it) => document.querySelector("canvas")?.[it])), [900, 510]);
  const fingers = await fingersOn(site);
  const [stickLeft, jump, pause] = [[30, 246], [532, 256], [564, 170]];
  await fingers({ 0: stickLeft });
  await site.play(300);
  await fingers({ 0: stickLeft, 1: jump });
  await site.play(300);
  await fingers({});
  await fingers({ 0: pause });
  await fingers({});
  const { replay, model } = await quit(site);
  assert.deepEqual(site.said, []);

  const [replayed] = natively("caverns", "--replay r --dump-model m.json", { r: replay }, ["m.json"]);
  assert.ok(model.equals(replayed));
  const run = modelsOf(replay).filter((it) => it.screen === "Playing");
  const [byKeys, byTouch] = [480, 600].map((width) => run.filter((it) => it.window[0] === width).map((it) => it.cave.hero.body));
  assert.ok(byKeys.some((it) => it.velocity[0] > 50) && byKeys.every((it) => it.velocity[0] >= 0));
  assert.ok(byTouch.some((it) => it.velocity[0] < -50) && byTouch.some((it) => it.velocity[1] > 50));

  await site.open("?steps=1&dump-model=model.json", "finished");
  assert.ok(Math.abs(JSON.parse((await site.download("model.json")).toString()).record.music - 0.4) < 1e-6);
});

test("sound reaches the output from the first gesture on", async (t) => {
  const site = await siteOf(t, "caverns");
  await site.page.addInitScript(() => {
    const connect = /** @type {Function} */ (AudioNode.prototype.connect);
    /** @type {AnalyserNode | undefined} */
    let tap;
    AudioNode.prototype.connect = function (target) {
      if (target instanceof AudioDestinationNode) connect.call(this, (tap ??= this.context.createAnalyser()));
      return connect.call(this, target);
    };
    const samples = new Float32Array(2048);
    window["loudness"] = () => (tap?.getFloatTimeDomainData(samples), Math.max(...samples));
  });
  await site.open();
  await site.page.keyboard.press("Shift");
  await site.page.mouse.click(5, 5);
  await site.page.waitForFunction("loudness() > 0.01");
});
