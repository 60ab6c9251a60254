// Keeps the memory card and the settings between visits.

/** @import { Stored } from "./console.js" */

export const NOT_KEPT = "This browser refuses to store anything, so progress lasts only until the page is closed.";

export class Keeper {
  /** @param {string} game Pages of one site share their storage, so each card goes by its game. */
  constructor(game) {
    this.keys = {
      card: `dreamtick/card/${game}`,
      settings: "dreamtick/settings",
    };
    this.isRefused = false;
    /** @type {Set<Stored>} What could be neither read nor set aside, and so must not be written over. */
    this.protected = new Set();
    this.attempt(() => {
      localStorage.setItem("dreamtick/trial", "1");
      localStorage.removeItem("dreamtick/trial");
    });
  }

  /** @param {Stored} what */
  read(what) {
    let text = "";
    this.attempt(() => (text = localStorage.getItem(this.keys[what]) ?? ""));
    return text;
  }

  /**
   * @param {Stored} what
   * @param {string} text
   * @returns Whether it is kept.
   */
  write(what, text) {
    return !this.protected.has(what) && this.attempt(() => localStorage.setItem(this.keys[what], text));
  }

  /** @param {(card: string) => void} hear Called when another tab has saved the game. */
  watchCard(hear) {
    window.addEventListener("storage", ({ key, newValue }) => {
      if (key === this.keys.card) hear(newValue ?? "");
    });
  }

  /** @param {Stored} what */
  setAside(what) {
    const isMoved = this.attempt(() => {
      localStorage.setItem(`${this.keys[what]}/unreadable/${Date.now()}`, this.read(what));
      localStorage.removeItem(this.keys[what]);
    });
    if (!isMoved) this.protected.add(what);
  }

  /**
   * Even naming `localStorage` throws, where it is blocked.
   * @param {() => void} use
   */
  attempt(use) {
    try {
      use();
      return true;
    } catch {
      this.isRefused = true;
      return false;
    }
  }
}
