// Bytes in the browser's local storage, one to a character. A refusal throws its error's name.

/**
 * For each key that has been set provisionally: what it held before, and what it was set to.
 * @type {Map<string, [before: string | null, after: string]>}
 */
const provisional = new Map();
let isProvisional = false;

/**
 * @template T
 * @param {(storage: Storage) => T} work
 */
function withStorage(work) {
  try {
    return work(localStorage);
  } catch (error) {
    throw error instanceof DOMException ? error.name : String(error);
  }
}

/**
 * The rest of each key that starts so.
 * @param {string} prefix
 */
export function storedKeys(prefix) {
  const keys = withStorage(Object.keys).filter((key) => key.startsWith(prefix));
  return keys.map((key) => key.slice(prefix.length));
}

/** @param {string} key */
export function stored(key) {
  const text = withStorage((storage) => storage.getItem(key));
  return text === null ? undefined : Uint8Array.from(text, (letter) => letter.charCodeAt(0));
}

/**
 * @param {string} key
 * @param {Uint8Array} bytes
 */
export function store(key, bytes) {
  const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  withStorage((storage) => {
    const [before] = provisional.get(key) ?? [storage.getItem(key)];
    storage.setItem(key, text);
    if (isProvisional) provisional.set(key, [before, text]);
    // A game that plays on in a hidden tab has saved, and that must not be taken back.
    else provisional.clear();
  });
}

/**
 * What `work` stores stays if the page ends, and is taken back by `undoProvisional`.
 * @param {() => void} work
 */
export function provisionally(work) {
  isProvisional = true;
  try {
    work();
  } finally {
    isProvisional = false;
  }
}

export function undoProvisional() {
  const changes = [...provisional].reverse();
  provisional.clear();
  // If another tab has saved since, its saves stand, and so do the copies that they came after.
  if (changes.some(([key, [, after]]) => localStorage.getItem(key) !== after)) return;
  try {
    for (const [key, [before]] of changes) {
      if (before === null) localStorage.removeItem(key);
      else localStorage.setItem(key, before);
    }
  } catch {
    // With no room for the older save, the newer one stays.
  }
}
