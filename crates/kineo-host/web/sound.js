// Plays the game's mix: pieces of it are queued end to end, a little ahead of the device.

/** How far ahead the queue is kept, in seconds. It grows when it runs dry, and slowly shrinks. */
const LEAST_LEAD = 0.05;
const MOST_LEAD = 0.4;
const SHRINKING = 0.004;

/** The sample rate of a mix that nobody hears. */
const UNHEARD_RATE = 1000;

export class Sound {
  /** @type {AudioContext | null} */
  #context = null;
  /** The sample of the context's clock at which the queue ends, or 0 if it has not begun. */
  #end = 0;
  #lead = LEAST_LEAD;
  #lastFill = 0;
  #isPaused = false;
  #hasSounds;

  /**
   * @param {Game} game
   * @param {boolean} hasSounds Whether that is known before the game has loaded any.
   */
  constructor(game, hasSounds) {
    this.game = game;
    this.#hasSounds = hasSounds;
  }

  /** Call it at each gesture: a browser starts sound only then. */
  wake() {
    if (!this.#hasSounds || this.#isPaused || !window.AudioContext) return;
    this.#context ??= new AudioContext({ latencyHint: "interactive" });
    if (this.#context.state !== "running") void this.#context.resume();
  }

  /** @param {boolean} isPaused */
  setPaused(isPaused) {
    [this.#isPaused, this.#lastFill] = [isPaused, 0];
    void (isPaused ? this.#context?.suspend() : this.#context?.resume());
  }

  fill() {
    if (this.#isPaused) return;
    const now = performance.now();
    const elapsed = this.#lastFill ? Math.min(now - this.#lastFill, 1000) / 1000 : 0;
    this.#lastFill = now;
    const context = this.#context;
    if (context?.state === "running") return this.#queue(context, elapsed);
    // Sounds run their course, or they would all start together at the first gesture.
    const count = Math.max(1, Math.round(elapsed * UNHEARD_RATE));
    if (this.game.mix(UNHEARD_RATE, count).length) this.#hasSounds = true;
    if (!context && navigator.userActivation?.hasBeenActive) this.wake();
  }

  /**
   * @param {AudioContext} context
   * @param {number} elapsed
   */
  #queue(context, elapsed) {
    const rate = context.sampleRate;
    const now = Math.ceil(context.currentTime * rate);
    this.#lead = Math.max(LEAST_LEAD, this.#lead - SHRINKING * elapsed);
    if (this.#end < now) {
      if (this.#end) this.#lead = Math.min(MOST_LEAD, this.#lead * 1.5);
      this.#end = now + Math.ceil(Math.min(context.baseLatency * 2, LEAST_LEAD / 2) * rate) + 128;
    }
    const count = now + Math.ceil(this.#lead * rate) - this.#end;
    const samples = count >= 256 ? this.game.mix(rate, count) : [];
    if (!samples.length) return;
    const buffer = context.createBuffer(2, count, rate);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let at = 0; at < count; at++) channel[at] = samples[2 * at + side];
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#end / rate);
    this.#end += count;
  }
}
