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
