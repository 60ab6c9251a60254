// The console's module, behind plain calls. `../exports.rs` and `../host.rs` are the other end.

/** @typedef {"card" | "settings"} Stored */

/**
 * @typedef {object} Place In the monitor's own pixels.
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 */

/**
 * @typedef {object} Host What the module asks for. An array lasts only for the call, and no call may call back in.
 * @property {(text: string) => void} print
 * @property {(text: string) => void} warn
 * @property {(why: string) => void} fail
 * @property {(what: Stored, text: string) => boolean} keep Returns whether it is kept.
 * @property {(what: Stored, why: string) => void} setAside
 * @property {(samples: Int16Array) => void} play Left and right in turn.
 * @property {(rgba: Uint8ClampedArray<ArrayBuffer>, width: number, place: Place) => void} show
 * @property {() => void} saveReplay
 * @property {() => void} quit
 */

/** @type {Stored[]} */
const STORED = ["card", "settings"];

export class GameConsole {
  /** @param {WebAssembly.Exports} exports */
  constructor(exports) {
    this.exports = /** @type {Record<string, (...numbers: number[]) => number>} */ (exports);
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.page = 0;
  }

  /**
   * @param {WebAssembly.Module} module
   * @param {Host} host
   * @param {{ cartridge: Uint8Array, card: string, settings: string }} game
   * @returns {Promise<GameConsole | undefined>} Nothing, if the host has been told of a failure.
   */
  static async open(module, host, { cartridge, card, settings }) {
    const imports = importsFor(host, () => machine.memory.buffer);
    const machine = new GameConsole((await WebAssembly.instantiate(module, { host: imports })).exports);
    machine.page = machine.exports.page_open(machine.buffer(cartridge), machine.buffer(card), machine.buffer(settings));
    return machine.page ? machine : undefined;
  }

  /**
   * Calls one of the module's functions on the page.
   * @param {string} name Without `page_`.
   * @param {(number | boolean | string)[]} values
   */
  call(name, ...values) {
    const numbers = values.map((value) => (typeof value === "string" ? this.buffer(value) : Number(value)));
    return this.exports[`page_${name}`](this.page, ...numbers);
  }

  /** The play so far, as the text of a replay. */
  replay() {
    const buffer = this.call("replay");
    const text = new TextDecoder().decode(this.bytesOf(buffer));
    this.exports.page_buffer_drop(buffer);
    return text;
  }

  /** @param {Uint8Array | string} contents */
  buffer(contents) {
    const bytes = typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
    const buffer = this.exports.page_buffer(bytes.length);
    this.bytesOf(buffer).set(bytes);
    return buffer;
  }

  /** @param {number} buffer */
  bytesOf(buffer) {
    const address = this.exports.page_buffer_address(buffer);
    return new Uint8Array(this.memory.buffer, address, this.exports.page_buffer_length(buffer));
  }
}

/**
 * @param {Host} host
 * @param {() => ArrayBuffer} memory It is asked for each time, since a view goes stale when the memory grows.
 * @returns {Record<string, (...numbers: number[]) => number | void>}
 */
function importsFor(host, memory) {
  /** @type {(address: number, length: number) => string} */
  const text = (address, length) =>
    new TextDecoder("utf-8", { ignoreBOM: true }).decode(new Uint8Array(memory(), address, length));
  return {
    print: (address, length) => host.print(text(address, length)),
    warn: (address, length) => host.warn(text(address, length)),
    fail: (address, length) => host.fail(text(address, length)),
    keep: (what, address, length) => Number(host.keep(STORED[what], text(address, length))),
    set_aside: (what, address, length) => host.setAside(STORED[what], text(address, length)),
    play: (address, frames) => host.play(new Int16Array(memory(), address, 2 * frames)),
    show: (address, columns, rows, x, y, width, height) =>
      host.show(new Uint8ClampedArray(memory(), address, 4 * columns * rows), columns, { x, y, width, height }),
    new_seed: () => Math.floor(Math.random() * 1e9),
    save_replay: () => host.saveReplay(),
    quit: () => host.quit(),
  };
}
