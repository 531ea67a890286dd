// Tells the game of gamepads. A browser has no events for their buttons, so they are polled.

/** Browsers refuse a longer rumble, in seconds. */
const LONGEST_RUMBLE = 5;

/** @type {Map<number, {buttons: number[], axes: readonly number[]}>} */
const known = new Map();

function connected() {
  try {
    return navigator.getGamepads().flatMap((pad) => (pad?.connected ? [pad] : []));
  } catch {
    // The page is in a frame that may not use them.
    return [];
  }
}

/**
 * The USB id of a pad's maker. Chromium writes it after "Vendor: ", and Firefox and Safari first.
 * @param {Gamepad} pad
 */
function vendor(pad) {
  const found = /Vendor: ([0-9a-f]{4})|^([0-9a-f]{1,4})-/i.exec(pad.id);
  return found ? parseInt(found[1] ?? found[2], 16) : undefined;
}

/** @param {Game} game */
export function pollPads(game) {
  const pads = connected();
  for (const index of known.keys()) {
    if (pads.some((pad) => pad.index === index)) continue;
    known.delete(index);
    game.onPad(index, true, false);
  }
  for (const pad of pads) {
    const [before, isStandard] = [known.get(pad.index), pad.mapping === "standard"];
    const now = { buttons: pad.buttons.map((button) => button.value), axes: [...pad.axes] };
    known.set(pad.index, now);
    if (!before) game.onPad(pad.index, isStandard, true);
    now.buttons.forEach((value, at) => {
      if (value !== (before?.buttons[at] ?? 0)) game.onPadButton(pad.index, isStandard, at, value);
    });
    now.axes.forEach((value, at) => {
      if (value !== (before?.axes[at] ?? 0)) game.onPadAxis(pad.index, isStandard, at, value);
    });
    if (!before || now.buttons.some(Boolean)) game.onPadVendor(pad.index, vendor(pad));
  }
}

/**
 * @param {number} index
 * @param {number} heavy
 * @param {number} light
 * @param {number} seconds
 */
export function rumble(index, heavy, light, seconds) {
  const duration = Math.min(seconds, LONGEST_RUMBLE) * 1000;
  const effect = { duration, strongMagnitude: Math.min(heavy, 1), weakMagnitude: Math.min(light, 1) };
  const motors = connected().find((pad) => pad.index === index)?.vibrationActuator;
  motors?.playEffect("dual-rumble", effect).catch(() => {});
}
