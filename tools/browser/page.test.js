// The page, with the game `page-probe`: its devices, its saves, and what goes wrong.

import assert from "node:assert/strict";
import { test } from "node:test";

import { fingersOn, natively, setHidden, siteOf } from "./rig.js";

const DUMP = "?dump-model=model.json";

async function probe(t, options) {
  const site = await siteOf(t, "page-probe", { viewport: { width: 400, height: 300 }, ...options });
  await site.open(DUMP);
  return site;
}

async function press(site, ...keys) {
  for (const key of keys) {
    await site.page.keyboard.press(key);
    await site.play(30);
  }
}

/** Has it quit, and gives its Model. */
async function quit(site) {
  await site.page.keyboard.press("End");
  await site.reach("quit");
  return JSON.parse((await site.download("model.json")).toString());
}

async function countAfterReload(site) {
  await site.open(DUMP);
  return (await quit(site)).count;
}

async function isOrange(site) {
  return [...(await site.picture()).data.subarray(0, 3)].join() === "255,128,0";
}

test("it hears keys, the mouse and a pad, follows the display's scale, and gets a new seed", async (t) => {
  const site = await probe(t, { deviceScaleFactor: 2 });
  await press(site, "KeyW", "ArrowUp", "Numpad5", "MetaLeft");
  await site.page.mouse.click(0, 9, { button: "right" });
  await site.play();
  await site.page.mouse.wheel(0, -400);
  await site.play();
  await site.page.evaluate(() => {
    const buttons = Array.from({ length: 17 }, (_, at) => ({ value: Number([1, 7, 9, 12].includes(at)) }));
    const pad = { index: 2, connected: true, mapping: "standard", buttons, axes: [0, 0, 0, 1] };
    Object.assign(navigator, { getGamepads: () => [null, null, pad] });
  });
  await site.play();
  assert.ok(await isOrange(site));
  const { heard, size, scale } = await quit(site);
  assert.deepEqual([size, scale], [[400, 300], 2]);
  const keys = ["loaded first", "W", "Up Arrow", "Numpad 5", "Left Super", "Right click", "wheel 2"];
  assert.deepEqual(heard.slice(1), [...keys, "Pad B", "D-pad up", "Right trigger", "Start", "Right stick down", "End"]);
  await site.open(DUMP);
  assert.notEqual((await quit(site)).heard[0], heard[0]);
});

test("the pointer is locked and the page fills the screen when the game asks", async (t) => {
  const site = await probe(t);
  await press(site, "1");
  await site.page.mouse.click(9, 9);
  await site.page.waitForFunction("document.pointerLockElement");
  await site.page.mouse.move(60, 9);
  await site.play();
  // As the player's Escape does, which the page never hears.
  await site.page.evaluate("document.exitPointerLock()");
  await site.play();
  await press(site, "2");
  await site.page.waitForFunction("document.fullscreenElement");
  await press(site, "2");
  await site.page.waitForFunction("!document.fullscreenElement && !document.pointerLockElement");
  assert.match((await quit(site)).heard.join(), /motion,Esc,2/);
});

test("a tap on a text field brings up the keyboard, whose words and corrections arrive", async (t) => {
  const site = await probe(t, { hasTouch: true });
  await press(site, "3");
  await site.page.evaluate("document.querySelector('canvas').focus()");
  const fingers = await fingersOn(site);
  await fingers({ 0: [100, 20] });
  await fingers({});
  assert.equal(await site.page.evaluate("document.activeElement.tagName"), "INPUT");
  await press(site, "a", "b", "Backspace");
  const session = await site.page.context().newCDPSession(site.page);
  await session.send("Input.imeSetComposition", { text: "teh", selectionStart: 3, selectionEnd: 3 });
  await site.page.keyboard.insertText("thé 日本");
  await site.play();
  // The field has room for one more letter.
  await session.send("Input.imeSetComposition", { text: "nihon", selectionStart: 5, selectionEnd: 5 });
  await site.play();
  await site.page.keyboard.insertText("語");
  await site.play();
  assert.equal((await quit(site)).name, "athé 日本語");
});

test("a save from the closing step outlives the tab", async (t) => {
  const site = await probe(t);
  await press(site, "Space", "Space");
  assert.equal(await countAfterReload(site), 2);
});

test("a hidden tab stands still and is saved, and that save is taken back when it shows", async (t) => {
  const site = await probe(t);
  const stored = () => site.page.evaluate("JSON.stringify(Object.entries(localStorage).sort())");
  await press(site, "Space", "6", "Space");
  const before = await stored();
  await setHidden(site, true);
  assert.notEqual(await stored(), before);
  await site.page.keyboard.press("End");
  await site.play(300);
  assert.equal(await site.page.locator("body").getAttribute("data-status"), "playing");
  await setHidden(site, false);
  await site.reach("quit");
  assert.equal(await stored(), before);
  assert.ok(JSON.parse((await site.download("model.json")).toString()).heard.includes("unfocused"));
});

test("full or forbidden storage is told to the player and the game, and loses no save", async (t) => {
  const site = await probe(t);
  await press(site, "Space", "6");
  await site.page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await press(site, "Space", "6");
  await site.show("storage for this site is full");
  assert.ok((await quit(site)).heard.includes("Full"));
  assert.equal(await countAfterReload(site), 1);

  await site.page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("", "SecurityError");
      },
    });
  });
  await site.open(DUMP);
  await site.show("does not let this site store data");
  await press(site, "6");
  assert.ok((await quit(site)).heard.includes("Io"));
});

test("a damaged save is set aside, and not saved over", async (t) => {
  const site = await probe(t);
  await site.page.evaluate("localStorage.setItem('kineo/page-probe/count.save', 'garbled')");
  await press(site, "Space", "6");
  assert.equal(await site.page.evaluate("localStorage.getItem('kineo/page-probe/count.1.damaged')"), "garbled");
  assert.equal(await countAfterReload(site), 1);
});

test("a later Pack is not waited for at the start, and its step waits for it", async (t) => {
  const site = await siteOf(t, "page-probe");
  let arrive = () => {};
  const arrival = new Promise((resolve) => (arrive = () => resolve(null)));
  site.tamper = async (path, bytes) => (path.endsWith("later.txt") ? arrival.then(() => bytes) : bytes);
  await site.open(DUMP);
  await press(site, "5", "w");
  await site.page.getByRole("progressbar").waitFor();
  arrive();
  await site.reach("playing");
  assert.deepEqual((await quit(site)).heard.slice(1), ["loaded first", "5", "loaded later", "W", "End"]);
});

test("a Save beside a Load that waits for its download outlives the tab", async (t) => {
  const site = await siteOf(t, "page-probe");
  site.tamper = (path, bytes) => (path.endsWith("later.txt") ? null : bytes);
  await site.open(DUMP);
  await press(site, "7");
  await site.show("later.txt could not be downloaded");
  assert.equal(await countAfterReload(site), 1);
});

test("a Preload whose download fails is told of and tried again, while the game plays", async (t) => {
  const site = await siteOf(t, "page-probe");
  site.tamper = (path, bytes) => (path.endsWith("later.txt") ? null : bytes);
  await site.open(DUMP);
  await press(site, "8");
  // The click takes the focus from the canvas.
  await site.page.getByText("It will be tried again").click();
  await press(site, "w");
  site.tamper = (_, bytes) => bytes;
  await site.page.waitForResponse((response) => response.url().includes("later.txt") && response.ok());
  await site.play(300);
  assert.deepEqual((await quit(site)).heard.slice(2), ["8", "W", "loaded later", "End"]);
});

test("a missing or cut download is named, and can be tried again", async (t) => {
  for (const [file, kept, says] of /** @type {const} */ ([
    ["page-probe.wasm", 999, "it has 999 bytes"],
    ["assets/first.txt", 0, "the server answered 404"],
    ["assets/first.txt", 2, "it has 2 bytes, not 6"],
  ])) {
    const site = await siteOf(t, "page-probe");
    site.tamper = (path, bytes) => (path !== `/${file}` ? bytes : kept && bytes ? bytes.subarray(0, kept) : null);
    await site.visit();
    await site.show(`${file} could not be downloaded: ${says}`);
    site.tamper = (_, bytes) => bytes;
    await site.page.getByRole("button", { name: "Try again" }).click();
    await site.reach("playing");
    await site.close();
  }
  for (const script of ["devices.js", "page-probe.js"]) {
    const site = await siteOf(t, "page-probe");
    site.tamper = (path, bytes) => (path.endsWith(script) ? null : bytes);
    await site.visit();
    await site.page.getByText("could not be downloaded").filter({ visible: true }).waitFor();
  }
});

test("a panic shows its message as text, and offers a replay that panics natively", async (t) => {
  const site = await probe(t);
  await press(site, "w", "4");
  await site.reach("failed");
  assert.match(await site.text(), /At step \d+ the game panicked at .*page.rs:\d+:\d+: <i>4<\/i> was pressed/);
  assert.equal(await site.page.title(), "<b>probe</b>");
  const replay = await site.download(".replay");
  assert.throws(() => natively("page-probe", "--replay r", { r: replay }, []), /<i>4<\/i> was pressed/);

  await site.open("?arg=doomed", "failed");
  assert.match(await site.text(), /At its start the game panicked.*it was doomed/);
  const first = await site.download(".replay");
  assert.throws(() => natively("page-probe", "--replay r", { r: first }, []), /it was doomed/);
});

test("a query's values stay text, and name only files beside the page", async (t) => {
  const site = await siteOf(t, "page-probe");
  for (const [query, says] of [
    ["seed=<img src=x>", 'seed: expected a whole number, found "<img src=x>"'],
    ["replay=../a.replay", "must name a file beside the page"],
    ["input=//127.0.0.1/a", "must name a file beside the page"],
    ["replay=<b>.replay", "<b>.replay could not be downloaded"],
    ["replay=page-probe.js", "it is not a replay"],
  ]) {
    await site.open(`?${query}`, "failed");
    assert.ok((await site.text()).includes(says), await site.text());
  }
  assert.ok(!site.asked.some((path) => ["/x", "/a", "/a.replay"].includes(path)));
});

test("a lost GPU is told and replaced; and if none comes, the game is saved", async (t) => {
  const site = await siteOf(t, "page-probe");
  await site.page.addInitScript(`{
    const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = async function (wishes) {
      await window.held;
      return (window.device = await request.call(this, wishes));
    };
  }`);
  await site.open(DUMP);
  await press(site, "Space");
  await site.page.evaluate("window.held = new Promise((it) => (window.release = it)); device.destroy()");
  await site.show("The GPU was lost");
  await site.page.evaluate("release()");
  await site.reach("playing");
  await site.play();
  assert.ok(await isOrange(site));

  await site.page.evaluate("navigator.gpu.requestAdapter = async () => null; device.destroy()");
  await site.reach("failed");
  assert.match(await site.text(), /No GPU can be used/);
  assert.equal(await countAfterReload(site), 1);
});

test("a browser without WebGPU gets a plain message, before any large download", async (t) => {
  const site = await siteOf(t, "page-probe");
  await site.page.addInitScript("delete Navigator.prototype.gpu");
  await site.open("", "failed");
  assert.match(await site.text(), /needs WebGPU/);
  assert.ok(!site.asked.includes("/page-probe.wasm"));
});
