// Text fields. An unseen <input> over the game's field brings up the keyboard and the input method.

import { element } from "./panel.js";

/** A keyboard on the screen reports no Backspace in an empty input, so it is never empty. */
const PADDING = " ".repeat(16);

/** @param {string} text */
function letters(text) {
  return Array.from(new Intl.Segmenter().segment(text), (letter) => letter.segment);
}

export class Typing {
  input = element("typing", HTMLInputElement);
  /** What the input held when the game last heard of it. */
  #heard = PADDING;
  /** How many more characters the game's field had room for, when the input was last reset. */
  #room = 0;

  /**
   * @param {Game} game
   * @param {HTMLCanvasElement} canvas
   */
  constructor(game, canvas) {
    this.game = game;
    this.canvas = canvas;
    this.input.addEventListener("input", (event) => this.#report(/** @type {InputEvent} */ (event).isComposing));
    this.input.addEventListener("paste", (event) => {
      event.preventDefault();
      game.onPaste(event.clipboardData?.getData("text/plain") ?? "");
    });
    this.input.addEventListener("compositionend", () => this.#report(false));
  }

  /**
   * @param {ArrayLike<number>} edges Left, top, right and bottom; or none, for no field.
   * @param {number} room
   */
  setField(edges, room) {
    const { input } = this;
    if (this.#heard === PADDING) this.#room = room;
    if (edges.length) {
      const [left, top, right, bottom] = Array.from(edges);
      const size = { width: `${right - left}px`, height: `${bottom - top}px` };
      Object.assign(input.style, { left: `${left}px`, top: `${top}px`, ...size });
    }
    if (input.hidden === !edges.length) return;
    if (edges.length) {
      input.hidden = false;
      this.#reset();
    }
    if (document.hasFocus()) (edges.length ? input : this.canvas).focus({ preventScroll: true });
    input.hidden = !edges.length;
  }

  /** The element that is to have the keyboard. */
  target() {
    return this.input.hidden ? this.canvas : this.input;
  }

  /**
   * A phone raises its keyboard only for a focus that is given during a tap.
   * @param {number} x
   * @param {number} y
   */
  hearTap(x, y) {
    const { left, top, right, bottom } = this.input.getBoundingClientRect();
    if (this.input.hidden || x < left || x > right || y < top || y > bottom) return;
    this.canvas.focus({ preventScroll: true });
    this.input.focus();
  }

  #reset() {
    this.input.value = this.#heard = PADDING;
  }

  /**
   * Such keyboards rewrite whole words and name no keys, so the game gets what has changed.
   * @param {boolean} isComposing
   */
  #report(isComposing) {
    // To take back a letter that the field had no room for would erase another.
    const most = isComposing ? PADDING.length + this.#room : Infinity;
    const text = [...this.input.value].slice(0, most).join("");
    const [before, after] = [letters(this.#heard), letters(text)];
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    for (let left = before.length - same; left > 0; left--) {
      this.game.onKey("Backspace", true);
      this.game.onKey("Backspace", false);
    }
    if (same < after.length) this.game.onText(after.slice(same).join(""), false);
    this.#heard = text;
    if (!isComposing) this.#reset();
  }
}
