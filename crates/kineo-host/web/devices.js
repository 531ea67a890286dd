// Tells the game of the keyboard, the mouse, fingers and the focus.

import { Display } from "./display.js";
import { showsButton } from "./panel.js";
import { Typing } from "./typing.js";

/** How far a wheel's notch scrolls, for each of a wheel event's units: pixels, lines and pages. */
const NOTCH = [100, 3, 1];

/** The browser keeps its keys for fullscreen and its tools. F5 is the game's, as many save by it. */
const BROWSER_KEYS = ["F11", "F12"];

export class Devices {
  /** @type {Set<string>} */
  #keys = new Set();
  #lastEscape = -Infinity;
  #isFocused = true;

  /**
   * @param {Game} game
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onGesture
   */
  constructor(game, canvas, onGesture) {
    this.game = game;
    this.typing = new Typing(game, canvas);
    this.display = new Display(canvas, () => this.#escapeUnheard());
    for (const type of /** @type {const} */ (["keydown", "mousedown", "touchend"])) {
      addEventListener(type, (event) => {
        onGesture();
        const isEscape = event instanceof KeyboardEvent && event.code === "Escape";
        // A lock would take the click from the page's own link or button.
        const isPages = event.target instanceof Element && event.target.closest("a, button");
        if (!isEscape && !isPages) this.display.request(type !== "touchend");
      });
    }
    addEventListener("focus", () => this.setFocus(true));
    addEventListener("blur", () => this.setFocus(false));
    this.#readLayout();
    this.#listenToKeys();
    this.#listenToMouse(canvas);
    this.#listenToFingers(canvas);
    canvas.focus({ preventScroll: true });
  }

  /** @param {boolean} isFocused */
  setFocus(isFocused) {
    if (this.#isFocused !== isFocused) this.game.onFocus(isFocused);
    this.#isFocused = isFocused;
    if (isFocused) this.#readLayout();
  }

  /** Only Chromium tells it. Elsewhere a key's name is learned when it is pressed. */
  #readLayout() {
    const { keyboard } = /** @type {{keyboard?: {getLayoutMap(): Promise<Map<string, string>>}}} */ (navigator);
    const tell = (/** @type {string} */ typed, /** @type {string} */ code) => this.game.onKeyName(code, typed);
    keyboard?.getLayoutMap().then((layout) => layout.forEach(tell), () => {});
  }

  #takeFocus() {
    this.typing.target().focus({ preventScroll: true });
    this.setFocus(true);
  }

  /** The Escape that frees the pointer is kept from the page, and games pause by it. */
  #escapeUnheard() {
    if (!document.hasFocus() || performance.now() - this.#lastEscape < 250) return;
    this.game.onKey("Escape", true);
    this.game.onKey("Escape", false);
  }

  #listenToKeys() {
    const { game } = this;
    addEventListener("keydown", (event) => {
      const isTyping = event.target === this.typing.input;
      if (showsButton()) return;
      if (event.isComposing || event.key === "Process" || event.key === "Unidentified") return;
      // A keyboard on the screen names Enter and Backspace, but gives them no place.
      const code = event.code || event.key;
      const isCommand = (event.ctrlKey && !event.altKey) || event.metaKey;
      const isText = [...event.key].length === 1 || event.key === "Dead";
      if (code === "Escape") this.#lastEscape = performance.now();
      const isPlain = !isCommand && !event.shiftKey && !event.altKey && !event.getModifierState("AltGraph");
      if (isPlain) game.onKeyName(event.code, event.key);
      if (!event.repeat && (event.code || !isText)) game.onKey(code, true);
      this.#keys.add(code);
      if (isTyping) {
        // The input hears the text, and a paste.
        if ((isText && !isCommand) || (isCommand && (code === "KeyV" || event.key === "v"))) return;
      } else if (isText && !isCommand && event.key !== "Dead") {
        game.onText(event.key, true);
      }
      const isBrowsers = BROWSER_KEYS.includes(code) || (isCommand && !this.display.isLocked());
      if (!isBrowsers || isTyping) event.preventDefault();
    });
    addEventListener("keyup", (event) => {
      // macOS reports no key that comes up while Command is down.
      const codes = event.key === "Meta" ? [...this.#keys] : [event.code || event.key];
      for (const code of codes) {
        this.#keys.delete(code);
        game.onKey(code, false);
      }
    });
  }

  /** @param {HTMLCanvasElement} canvas */
  #listenToMouse(canvas) {
    const { game, display } = this;
    /** @param {MouseEvent} event */
    const point = (event) => display.isLocked() || game.onPointer(event.clientX, event.clientY);
    canvas.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.#takeFocus();
      point(event);
      game.onMouseButton(event.button, true);
    });
    addEventListener("mouseup", (event) => {
      // The side buttons would leave the page.
      if (event.target === canvas) event.preventDefault();
      game.onMouseButton(event.button, false);
    });
    addEventListener("mousemove", (event) => {
      point(event);
      if (this.#isFocused && !display.awaitsLock()) game.onMotion(event.movementX, event.movementY);
    });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    /** @param {WheelEvent} event */
    const turn = (event) => {
      event.preventDefault();
      const notch = NOTCH[event.deltaMode];
      game.onWheel(event.deltaX / notch, -event.deltaY / notch);
    };
    canvas.addEventListener("wheel", turn, { passive: false });
  }

  /** @param {HTMLCanvasElement} canvas */
  #listenToFingers(canvas) {
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      canvas.addEventListener(type, (event) => {
        // A tablet's pen makes no mouse events, where a desktop's does.
        const isTabletsPen = event.pointerType === "pen" && matchMedia("(pointer: coarse)").matches;
        if (event.pointerType !== "touch" && !isTabletsPen) return;
        // No mouse events are then made up for it.
        event.preventDefault();
        if (type === "pointerdown" && !(this.#isFocused && document.hasFocus())) this.#takeFocus();
        this.game.onTouch(event.pointerId, type, event.clientX, event.clientY);
      });
    }
    canvas.addEventListener("touchend", (event) => {
      if (event.cancelable) event.preventDefault();
      for (const touch of event.changedTouches) this.typing.hearTap(touch.clientX, touch.clientY);
    });
  }
}
