// Loads the game, waits for a click, and steps the player at each refresh of the monitor.

import { GameConsole } from "./console.js";
import { Display, showPicture } from "./display.js";
import { element, showCover, takeEmbedded } from "./elements.js";
import { Gamepads, connectedGamepads } from "./gamepads.js";
import { hearKeyboard, hearMouse } from "./keyboard-mouse.js";
import { Speakers } from "./speakers.js";
import { Keeper, NOT_KEPT } from "./storage.js";
import { hearTouch } from "./touch.js";

/** @import { Host } from "./console.js" */

const CONTROLS = "Arrows, X, C, S, D and Enter, or a gamepad. Escape is the menu.";

/**
 * Not a key that is still held from before, nor one of the browser's own.
 * @param {KeyboardEvent} event
 */
function isPlainPress(event) {
  return !event.repeat && !event.ctrlKey && !event.metaKey && !event.altKey && !/^F\d/.test(event.code);
}

/** Resolves after a click, a key or a gamepad's button. */
function nextPress() {
  return new Promise((resolve) => {
    const listening = new AbortController();
    const isPadHeld = () => connectedGamepads().some((pad) => pad.buttons.some((button) => button.pressed));
    // The button that has just ended a game does not start the next.
    let wasPadHeld = isPadHeld();
    const timer = setInterval(() => {
      if (isPadHeld() && !wasPadHeld) finish();
      wasPadHeld = isPadHeld();
    }, 50);
    /** @param {Event} [event] */
    const finish = (event) => {
      if (event instanceof KeyboardEvent && !isPlainPress(event)) return;
      event?.stopImmediatePropagation();
      event?.preventDefault();
      listening.abort();
      clearInterval(timer);
      resolve(undefined);
    };
    for (const name of ["click", "keydown"]) {
      addEventListener(name, finish, {
        capture: true,
        signal: listening.signal,
      });
    }
  });
}

/** @param {GameConsole} machine */
function downloadReplay(machine) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([machine.replay()], { type: "application/octet-stream" }));
  link.download = `${document.title}.replay`;
  link.click();
}

/** @implements {Host} */
class Page {
  constructor() {
    this.keeper = new Keeper(document.body.dataset.game ?? "");
    this.speakers = new Speakers();
    /** @type {string[]} To be shown over the game, once the module can be called again. */
    this.notices = this.keeper.isRefused ? [NOT_KEPT] : [];
    this.hasQuit = false;
    this.hasFailed = false;
    this.wantsReplay = false;
    this.hasTriedSound = false;
    /** In milliseconds, without those while the tab was hidden. */
    this.played = 0;
    /** @type {number | undefined} */
    this.lastRefresh = undefined;
  }

  print = (/** @type {string} */ text) => console.log(text);
  warn = (/** @type {string} */ text) => console.warn(text);
  play = (/** @type {Int16Array} */ samples) => this.speakers.play(samples);
  show = showPicture;
  saveReplay = () => (this.wantsReplay = true);
  quit = () => (this.hasQuit = true);

  /** @type {Host["fail"]} */
  fail(why) {
    console.error(why);
    // The first cause is the one that counts.
    if (!this.hasFailed) showCover(`The game cannot go on: ${why}`);
    this.hasFailed = true;
  }

  /** @type {Host["keep"]} */
  keep(what, text) {
    const wasRefused = this.keeper.isRefused;
    const isKept = this.keeper.write(what, text);
    if (!isKept && !wasRefused) this.notices.push(NOT_KEPT);
    return isKept;
  }

  /** @type {Host["setAside"]} */
  setAside(what, why) {
    this.keeper.setAside(what);
    this.notices.push(`The saved ${what === "card" ? "game" : what} could not be read, and is set aside: ${why}`);
  }

  async load() {
    const packed = new Blob([takeEmbedded("module")]).stream().pipeThrough(new DecompressionStream("gzip"));
    const bytes = await new Response(packed).arrayBuffer();
    if (!WebAssembly.validate(bytes)) return window.dreamtickNeedsNewerBrowser();
    const game = {
      cartridge: takeEmbedded("cartridge"),
      card: this.keeper.read("card"),
      settings: this.keeper.read("settings"),
    };
    const machine = await GameConsole.open(await WebAssembly.compile(bytes), this, game);
    if (!machine) return;
    this.keeper.watchCard((card) => machine.call("card", card));
    window.dreamtick = {
      replay: () => machine.replay(),
      follow: (replay) => machine.call("follow", replay),
      soundGaps: () => this.speakers.countGaps(),
    };
    await this.run(machine).catch((error) => {
      element("rescue").hidden = false;
      element("rescue").onclick = () => downloadReplay(machine);
      throw error;
    });
  }

  /** @param {GameConsole} machine */
  async run(machine) {
    element("note").textContent = [CONTROLS, ...this.notices].join("\n");
    await this.waitUnderCover("Click or press a key to play");
    const display = new Display(machine);
    const gamepads = new Gamepads(machine);
    this.listen(machine, display);
    for (;;) {
      const now = await new Promise(requestAnimationFrame);
      if (document.hidden) continue;
      this.played += Math.max(0, now - (this.lastRefresh ?? now));
      this.lastRefresh = now;
      display.follow();
      gamepads.poll(now);
      if (machine.call("step", this.played) > 0) machine.call("show");
      await this.serve(machine);
    }
  }

  /** @param {string} message */
  async waitUnderCover(message) {
    showCover(message);
    await nextPress();
    element("cover").hidden = true;
    element("note").textContent = "";
    this.lastRefresh = undefined;
    this.wakeSpeakers();
  }

  wakeSpeakers() {
    const isFirstTry = !this.hasTriedSound;
    this.hasTriedSound = true;
    this.speakers.wake().catch((error) => isFirstTry && this.notices.push(`Playing without sound: ${error}`));
  }

  /**
   * @param {GameConsole} machine
   * @param {Display} display
   */
  listen(machine, display) {
    hearKeyboard(machine);
    hearMouse(machine);
    hearTouch(machine);
    const useGesture = () => {
      this.wakeSpeakers();
      display.ask();
    };
    for (const name of ["pointerup", "keydown"]) addEventListener(name, useGesture, { capture: true });
    // A touch is kept from the browser, which then does not give an embedded page the keyboard by itself.
    addEventListener("pointerdown", () => focus(), { capture: true });
    document.addEventListener("visibilitychange", () => {
      this.lastRefresh = undefined;
      machine.call("lose_focus");
      if (document.hidden) this.speakers.sleep();
      else this.wakeSpeakers();
    });
  }

  /**
   * Does what the module asked for during a step.
   * @param {GameConsole} machine
   */
  async serve(machine) {
    if (this.notices.length > 0) machine.call("notify", this.notices.splice(0).join("\n"));
    if (this.wantsReplay) {
      this.wantsReplay = false;
      downloadReplay(machine);
      machine.call("notify", "The replay is among your downloads.");
    }
    if (this.hasQuit) {
      this.hasQuit = false;
      document.exitPointerLock?.();
      this.speakers.sleep();
      await this.waitUnderCover("The game has ended. Click or press a key to play again");
      machine.call("restart");
    }
  }
}

if (window.WebAssembly && window.DecompressionStream) {
  const page = new Page();
  page.load().catch((error) => page.fail(String(error)));
}
