// Downloads the game, starts it, and runs it a frame at a time.
//
// The body's `data-status` tells how it goes: loading, playing, recovering, finished, quit or failed.

import { Devices } from "./devices.js";
import { Downloads, fetchFile } from "./downloads.js";
import { pollPads, rumble } from "./pads.js";
import * as panel from "./panel.js";
import { Sound } from "./sound.js";
import { provisionally, store, stored, storedKeys, undoProvisional } from "./storage.js";

/** A wait in the middle of play is shown only after this many milliseconds. */
const GLIMPSE = 200;

/** @type {Contents} */
const contents = JSON.parse(panel.element("contents", HTMLScriptElement).text);
const canvas = panel.element("canvas", HTMLCanvasElement);
const query = new URLSearchParams(location.search);
const downloads = new Downloads(contents);
/** @type {[string, () => void]} */
const startAgain = ["Start again", () => location.reload()];

const status = () => document.body.dataset.status;
const hasStopped = () => status() === "failed" || status() === "quit";
/** @param {unknown} error */
const describe = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} text */
function fail(text) {
  document.body.dataset.status = "failed";
  document.exitPointerLock?.();
  // A first word that is a file's name keeps its case.
  panel.showMessage(text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()), startAgain);
}

function showDownloads() {
  if (hasStopped()) return;
  const failure = downloads.failure();
  if (failure) panel.showMessage(failure, ["Try again", () => downloads.retry()]);
  else panel.showProgress(downloads.progress());
}

/** Fetches the files that the query names. No name can lead to another folder or site. */
async function fetchFilesBeside() {
  /** @type {Map<string, Uint8Array>} */
  const files = new Map();
  for (const flag of ["replay", "input"]) {
    const name = query.get(flag);
    if (name === null) continue;
    if (/^\.*$|[/\\]/.test(name)) throw new Error(`the page's address: ${flag} must name a file beside the page, not "${name}"`);
    files.set(name, await fetchFile(encodeURIComponent(name), null, () => {}, { cache: "no-cache" }));
  }
  return files;
}

/** The server that the query names. No link can have the game call another site. */
function server() {
  const url = query.get("server");
  if (url === null) return undefined;
  if (/^wss?:\/\//.test(url) && URL.canParse(url) && new URL(url).hostname === location.hostname) return url;
  throw `server must be a ws: or wss: address on this page's own host, not "${url}"`;
}

async function fetchModule() {
  while (!downloads.module.request()) {
    showDownloads();
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const { bytes } = downloads.module;
  downloads.module.bytes = new Uint8Array();
  return WebAssembly.compile(/** @type {BufferSource} */ (bytes));
}

/**
 * Calls the game, unless it has stopped. If that throws, it has crashed.
 * @param {Game} game
 * @param {() => void} call
 */
function guarded(game, call) {
  if (hasStopped()) return;
  try {
    call();
  } catch (error) {
    fail(`the game stopped: ${describe(error)}`);
    game.crashed(describe(error));
  }
}

/**
 * Keeps a game that is in a room going while its tab is hidden. Only a worker's timers are not slowed there.
 * @param {Game} game
 */
function playUnseen(game) {
  if (!game.stepUnseen()) return;
  const script = URL.createObjectURL(new Blob(["onmessage = () => setTimeout(postMessage, 8, 0)"]));
  const timer = new Worker(script);
  URL.revokeObjectURL(script);
  timer.onmessage = () => {
    let goesOn = false;
    if (document.hidden) guarded(game, () => (goesOn = game.stepUnseen()));
    if (goesOn) timer.postMessage(0);
    else timer.terminate();
  };
  timer.postMessage(0);
}

/**
 * @param {Game} game
 * @param {Devices} devices
 * @param {Sound} sound
 */
function play(game, devices, sound) {
  let lastPlayed = -Infinity;
  const frame = () => {
    pollPads(game);
    const [{ width, height }, scale] = [canvas.getBoundingClientRect(), devicePixelRatio];
    const now = game.Status[game.frame(Math.round(width * scale), Math.round(height * scale), scale)].toLowerCase();
    if (now !== status()) document.body.dataset.status = now;
    sound.fill();
    if (now === "playing" || now === "finished") {
      if (lastPlayed < 0) performance.mark("first-frame");
      lastPlayed = performance.now();
      panel.hide();
      downloads.prefetch((failure) => panel.notify(`${failure}\nIt will be tried again.`));
    } else if (now === "loading" && performance.now() - lastPlayed > GLIMPSE) {
      showDownloads();
    } else if (now === "recovering") {
      panel.showMessage("The GPU was lost. The game goes on when it is back.");
    } else if (now === "quit") {
      devices.display.follow(false, false, false);
      panel.showMessage("The game has ended.", startAgain);
    }
  };
  const loop = () => {
    if (!document.hidden) guarded(game, frame);
    if (hasStopped()) sound.setPaused(true);
    else requestAnimationFrame(loop);
  };
  requestAnimationFrame(loop);
  // While the GPU holds frames back, sound goes on.
  setInterval(() => guarded(game, () => sound.fill()), 15);

  let isHidden = false;
  /** @param {boolean} hidden */
  const setHidden = (hidden) => {
    // It may have played on since it was hidden.
    if (hidden && isHidden && !hasStopped()) guarded(game, () => game.stepUnseen() && provisionally(() => game.saveAsIfClosing()));
    if (hidden === isHidden) return;
    isHidden = hidden;
    sound.setPaused(hidden || hasStopped());
    devices.setFocus(!hidden && document.hasFocus());
    if (!hidden) return undoProvisional();
    guarded(game, () => {
      game.hide();
      provisionally(() => game.saveAsIfClosing());
      playUnseen(game);
    });
  };
  document.addEventListener("visibilitychange", () => setHidden(document.hidden));
  addEventListener("pagehide", () => setHidden(true));
  addEventListener("pageshow", () => setHidden(document.hidden));
}

async function start() {
  document.body.dataset.status = "loading";
  if (contents.icon) panel.showIcon(contents.icon);
  if (!("gpu" in navigator) && !query.has("headless")) {
    throw new Error(
      isSecureContext
        ? "this game needs WebGPU, which this browser does not have. Update it, or try another browser."
        : "this game needs WebGPU, which browsers give only to a page on https or on localhost.",
    );
  }
  /** @type {Promise<Game>} */
  const bindings = import(new URL(contents.bindings, location.href).href).catch((error) => {
    throw new Error(`the game's script could not be downloaded: ${describe(error)}`);
  });
  const [game, module, files] = await Promise.all([bindings, fetchModule(), fetchFilesBeside()]);

  /** @type {Devices | undefined} */
  let devices;
  const kineo = {
    programName: () => contents.program,
    query: (/** @type {string} */ name) => query.get(name) ?? undefined,
    gameArguments: () => query.getAll("arg"),
    fileBeside: (/** @type {string} */ name) => files.get(name),
    server,
    random: () => crypto.getRandomValues(new Uint32Array(1))[0],
    canvas: () => canvas,
    prefersTouch: () => matchMedia("(pointer: coarse)").matches,
    assetNames: () => [...downloads.assets.keys()],
    requestAsset: (/** @type {string} */ name) => downloads.request(name),
    asset: (/** @type {string} */ name) => downloads.asset(name),
    hasAllAssets: () => downloads.isComplete(),
    setTitle: (/** @type {string} */ title) => document.title === title || (document.title = title),
    setWindow: (/** @type {[boolean, boolean, boolean]} */ ...wishes) => devices?.display.follow(...wishes),
    copy: (/** @type {string} */ text) => void navigator.clipboard?.writeText(text).catch(() => {}),
    announce: panel.announce,
    language: () => navigator.language,
    setField: (/** @type {[Float32Array, number]} */ ...field) => devices?.typing.setField(...field),
  };
  Object.assign(kineo, { storedKeys, stored, store, rumble, fail, notify: panel.notify, offer: panel.offer });
  Object.assign(globalThis, { kineo });
  try {
    // This calls the game's `main`.
    await game.default({ module_or_path: module });
  } catch (error) {
    fail(`the game did not start: ${describe(error)}`);
    game.crashed(describe(error));
  }
  if (hasStopped()) return;
  const sound = new Sound(game, contents.hasSounds);
  devices = new Devices(game, canvas, () => sound.wake());
  play(game, devices, sound);
}

/**
 * Under `kineo dev --web`: reloads the page after each build, and shows the errors of one that fails.
 * @param {string} address
 */
async function followBuilds(address) {
  for (let next = address; ; ) {
    /** @type {{errors: string | null, next: string}} */
    const news = await (await fetch(next, { cache: "no-store" })).json();
    if (news.errors === null) return location.reload();
    panel.notify(news.errors, true);
    next = news.next;
  }
}

// It ends with an error when `kineo dev` does.
if (contents.changes) followBuilds(contents.changes).catch(() => {});
start().catch((error) => {
  console.error(`error: ${describe(error)}`);
  fail(describe(error));
});
