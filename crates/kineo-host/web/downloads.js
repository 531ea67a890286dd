// Downloads the game's files: at once those that it asks for, and the rest one by one as it plays.

/** Downloads have failed when none brings anything for this many milliseconds. */
const PATIENCE = 30000;

/** While the game plays, a failed download is tried again after this long, and then twice as long. */
const FIRST_RETRY = 2000;
const LONGEST_RETRY = 60000;

/** When any download last began or brought something. A browser queues some behind the others. */
let lastNews = 0;

/**
 * Fetches a file from the page's own site.
 * @param {string} url
 * @param {number | null} size What it must have, if that is known.
 * @param {(received: number) => void} onProgress
 * @param {RequestInit} options
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export async function fetchFile(url, size, onProgress, options) {
  const stop = new AbortController();
  lastNews = performance.now();
  const timer = setInterval(() => {
    if (performance.now() - lastNews > PATIENCE) stop.abort(new Error("the server stopped sending it"));
  }, 1000);
  try {
    const response = await fetch(url, { ...options, signal: stop.signal });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const reader = response.body.getReader();
    /** @type {Uint8Array[]} */
    const chunks = [];
    let received = 0;
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      lastNews = performance.now();
      chunks.push(read.value);
      received += read.value.length;
      onProgress(received);
    }
    if (size !== null && received !== size) {
      throw new Error(`it has ${received} bytes, not ${size}. If the game has been updated, reload the page.`);
    }
    const bytes = new Uint8Array(received);
    chunks.reduce((start, chunk) => (bytes.set(chunk, start), start + chunk.length), 0);
    return bytes;
  } catch (error) {
    const name = decodeURIComponent(url.split("?")[0]);
    const cause = error instanceof Error ? error.message : String(error);
    throw new Error(`${name} could not be downloaded: ${cause}`, { cause: error });
  } finally {
    clearInterval(timer);
  }
}

class File {
  /** @type {Uint8Array<ArrayBuffer> | null} */
  bytes = null;
  /** @type {string | null} */
  failure = null;
  received = 0;
  isFetching = false;
  /** Whether the game has asked for it since it last had all that it asked for. */
  isWanted = false;

  /** @param {Download} download */
  constructor(download) {
    this.download = download;
  }

  /** @param {RequestInit} options */
  async fetch(options) {
    [this.isFetching, this.failure, this.received] = [true, null, 0];
    try {
      const { url, size } = this.download;
      this.bytes = await fetchFile(url, size, (received) => (this.received = received), options);
    } catch (error) {
      this.failure = /** @type {Error} */ (error).message;
    }
    this.isFetching = false;
  }

  /** Tells whether it is here, and otherwise fetches it. */
  request() {
    if (this.bytes) return true;
    // One that failed in the background gets another try before the player hears of it.
    if (!this.isFetching && !this.isWanted) void this.fetch(this.failure ? { cache: "reload" } : {});
    this.isWanted = true;
    return false;
  }
}

export class Downloads {
  #isPrefetching = false;
  #retryDelay = FIRST_RETRY;
  #retryTimer = 0;

  /** @param {Contents} contents */
  constructor(contents) {
    this.module = new File(contents.module);
    this.files = contents.downloads.map((download) => new File(download));
    this.assets = new Map(contents.assets);
  }

  /** @param {string} name */
  #find(name) {
    const place = this.assets.get(name);
    if (!place) throw new Error(`there is no asset named ${name}`);
    return { file: this.files[place[0]], start: place[1], end: place[1] + place[2] };
  }

  /** @param {string} name */
  request(name) {
    return this.#find(name).file.request();
  }

  /** @param {string} name */
  asset(name) {
    const { file, start, end } = this.#find(name);
    return file.bytes?.subarray(start, end);
  }

  isComplete() {
    return this.files.every((file) => file.bytes);
  }

  #wanted() {
    return [this.module, ...this.files].filter((file) => file.isWanted);
  }

  /** How much has come of what the game has asked for, from 0 to 1. */
  progress() {
    const wanted = this.#wanted();
    const size = wanted.reduce((sum, file) => sum + file.download.size, 0);
    return size ? wanted.reduce((sum, file) => sum + file.received, 0) / size : 0;
  }

  /** Why a file that the game has asked for has not come. */
  failure() {
    return this.#wanted().find((file) => file.failure)?.failure ?? null;
  }

  retry() {
    for (const file of this.#wanted()) if (file.failure) void file.fetch({ cache: "reload" });
  }

  /**
   * Call it while the game plays.
   * @param {(failure: string) => void} onFailure Called for a file that a Preload needs.
   */
  prefetch(onFailure) {
    const [wanted, failure] = [this.#wanted(), this.failure()];
    if (failure && !this.#retryTimer) {
      onFailure(failure);
      this.#retryTimer = setTimeout(() => ((this.#retryTimer = 0), this.retry()), this.#retryDelay);
      this.#retryDelay = Math.min(this.#retryDelay * 2, LONGEST_RETRY);
    }
    if (wanted.some((file) => file.isFetching)) return;
    for (const file of wanted) file.isWanted = !file.bytes;
    const next = this.files.find((file) => !file.bytes && !file.failure);
    if (this.#isPrefetching || !next) return;
    this.#isPrefetching = true;
    void next.fetch({ priority: "low" }).then(() => (this.#isPrefetching = false));
  }
}
