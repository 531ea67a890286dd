// What `kineo ship` writes into the page, and what the game's WebAssembly module exports.

/** A file to download. Its address is relative to the page. */
interface Download {
  url: string;
  size: number;
}

/** Where an asset is: the index of its Download, and its first byte and its length in that. */
type AssetPlace = [download: number, start: number, length: number];

interface Contents {
  program: string;
  bindings: string;
  module: Download;
  icon: string | null;
  hasSounds: boolean;
  downloads: Download[];
  assets: [name: string, place: AssetPlace][];
  /** Under `kineo dev --web`: the address that answers when there is a newer build. */
  changes: string | null;
}

interface Game {
  default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  /** The name of each status, by its number. */
  Status: Record<number, string>;
  frame(width: number, height: number, scale: number): number;
  hide(): void;
  stepUnseen(): boolean;
  saveAsIfClosing(): void;
  mix(rate: number, count: number): Float32Array;
  crashed(cause: string): void;
  onKey(code: string, isDown: boolean): void;
  onText(text: string, isOfKey: boolean): void;
  onKeyName(code: string, typed: string): void;
  onPaste(text: string): void;
  onPadVendor(pad: number, vendor: number | undefined): void;
  onMouseButton(button: number, isDown: boolean): void;
  onPointer(x: number, y: number): void;
  onMotion(x: number, y: number): void;
  onWheel(x: number, y: number): void;
  onTouch(finger: number, type: string, x: number, y: number): void;
  onFocus(isFocused: boolean): void;
  onPad(pad: number, isStandard: boolean, isConnected: boolean): void;
  onPadButton(pad: number, isStandard: boolean, button: number, value: number): void;
  onPadAxis(pad: number, isStandard: boolean, axis: number, value: number): void;
}
