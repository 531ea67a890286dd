// Fullscreen and pointer lock. A browser grants them only at a gesture, so a wish waits for one.

export class Display {
  #wantsFullscreen = false;
  /** Whether that wish has yet to be granted. After that the player may leave, and stay out. */
  #awaitsFullscreen = false;
  #wantsLock = false;
  /** Whether the last gesture was not a finger's. */
  #hasMouse = true;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onLockLost Called when the player, and not the game, frees the pointer.
   */
  constructor(canvas, onLockLost) {
    this.canvas = canvas;
    document.addEventListener("fullscreenchange", () => (this.#awaitsFullscreen = false));
    document.addEventListener("pointerlockchange", () => {
      if (this.#wantsLock && !this.isLocked()) onLockLost();
      if (!this.#wantsLock && this.isLocked()) document.exitPointerLock();
    });
  }

  isLocked() {
    return document.pointerLockElement === this.canvas;
  }

  /** Whether the game waits for a click to lock the pointer. */
  awaitsLock() {
    return this.#wantsLock && !this.isLocked();
  }

  /**
   * @param {boolean} fullscreen
   * @param {boolean} hidesCursor
   * @param {boolean} locksCursor
   */
  follow(fullscreen, hidesCursor, locksCursor) {
    const isNew = fullscreen !== this.#wantsFullscreen || locksCursor !== this.#wantsLock;
    if (fullscreen !== this.#wantsFullscreen) {
      this.#wantsFullscreen = this.#awaitsFullscreen = fullscreen;
      if (!fullscreen && document.fullscreenElement) void document.exitFullscreen();
    }
    this.#wantsLock = locksCursor;
    if (!locksCursor && this.isLocked()) document.exitPointerLock();
    this.canvas.style.cursor = hidesCursor && !this.awaitsLock() ? "none" : "";
    if (isNew && navigator.userActivation?.isActive) this.request(this.#hasMouse);
  }

  /**
   * Call it at each gesture. A refusal leaves the wish for the next.
   * @param {boolean} hasMouse
   */
  request(hasMouse) {
    this.#hasMouse = hasMouse;
    // Fullscreen uses the gesture up, so it comes second.
    if (hasMouse && this.awaitsLock()) Promise.resolve(this.canvas.requestPointerLock?.()).catch(() => {});
    if (this.#awaitsFullscreen && document.fullscreenEnabled) {
      document.documentElement.requestFullscreen().catch(() => {});
    }
  }
}
