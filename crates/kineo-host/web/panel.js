// What the page shows besides the game. All text goes in as text, never as markup.

/** How long a notice stays, in milliseconds. */
const NOTICE_TIME = 12000;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

const panel = element("panel", HTMLElement);
const message = element("message", HTMLElement);
const progress = element("progress", HTMLProgressElement);
const action = element("action", HTMLButtonElement);
const notice = element("notice", HTMLElement);
let noticeTimer = 0;

/** @param {string} url */
export function showIcon(url) {
  Object.assign(element("icon", HTMLImageElement), { src: url, hidden: false });
}

export function hide() {
  panel.hidden = true;
}

/** Whether a button waits for the player, who needs the keys to reach it. */
export function showsButton() {
  return !panel.hidden && !action.hidden;
}

/**
 * Covers the game with a message.
 * @param {string} text
 * @param {[label: string, onClick: () => void]} [button]
 */
export function showMessage(text, button) {
  if (message.textContent !== text) message.textContent = text;
  if (button && action.textContent !== button[0]) action.textContent = button[0];
  action.onclick = button?.[1] ?? null;
  [panel.hidden, progress.hidden, action.hidden] = [false, true, !button];
}

/** @param {number} share From 0 to 1. */
export function showProgress(share) {
  showMessage("Loading\u2026");
  [progress.hidden, progress.value] = [false, share];
}

/**
 * Shows a message for a while, and leaves the game playable.
 * @param {string} text
 * @param {boolean} stays
 */
export function notify(text, stays = false) {
  [notice.textContent, notice.hidden] = [text, false];
  clearTimeout(noticeTimer);
  if (!stays) noticeTimer = setTimeout(() => (notice.hidden = true), NOTICE_TIME);
}

/**
 * Offers a file as a download.
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function offer(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  [link.download, link.textContent] = [name, `Download ${name}`];
  element("offers", HTMLElement).append(link);
}

/**
 * Has a screen reader say something. Only the last few sayings are kept.
 * @param {string} text
 */
export function announce(text) {
  const spoken = element("spoken", HTMLElement);
  if (text) spoken.append(Object.assign(document.createElement("p"), { textContent: text }));
  if (spoken.childElementCount > 4) spoken.firstElementChild?.remove();
}
