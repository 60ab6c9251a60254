// The canvas, fullscreen, and the capture of the mouse.

import { element } from "./elements.js";

/** @import { GameConsole, Place } from "./console.js" */

/**
 * @param {Uint8ClampedArray<ArrayBuffer>} rgba
 * @param {number} width
 * @param {Place} place
 */
export function showPicture(rgba, width, place) {
  const canvas = /** @type {HTMLCanvasElement} */ (element("screen"));
  const image = new ImageData(rgba, width);
  if (canvas.width !== image.width || canvas.height !== image.height) {
    canvas.width = image.width;
    canvas.height = image.height;
  }
  canvas.getContext("2d", { alpha: false })?.putImageData(image, 0, 0);
  // Shrinking by whole pixels would drop strokes of the letters.
  canvas.style.imageRendering = place.width < image.width ? "auto" : "pixelated";
  canvas.style.left = `${place.x / devicePixelRatio}px`;
  canvas.style.top = `${place.y / devicePixelRatio}px`;
  canvas.style.width = `${place.width / devicePixelRatio}px`;
  canvas.style.height = `${place.height / devicePixelRatio}px`;
}

/** Follows what the player wants of the window. The browser grants that only soon after a click or a key. */
export class Display {
  /** @param {GameConsole} machine */
  constructor(machine) {
    this.machine = machine;
    this.wantsFullscreen = false;
    this.wantsMouse = false;
    /** The page has asked to leave fullscreen, and is yet to hear of it. By then the player may want it again. */
    this.isLeaving = false;
    /** The same, for the mouse. */
    this.isReleasing = false;

    // Escape ends both, and the page is not told of that key.
    document.addEventListener("fullscreenchange", () => {
      const hasEscaped = !document.fullscreenElement && !this.isLeaving;
      this.isLeaving = false;
      if (!hasEscaped) this.ask();
      else if (machine.call("is_fullscreen")) machine.call("toggle_fullscreen");
    });
    document.addEventListener("pointerlockchange", () => {
      const hasEscaped = !document.pointerLockElement && !this.isReleasing;
      this.isReleasing = false;
      if (!hasEscaped) this.ask();
      else if (machine.call("wants_mouse")) machine.call("open_menu");
    });
  }

  /** Is called for each frame. */
  follow() {
    const { machine } = this;
    machine.call("resize", Math.round(innerWidth * devicePixelRatio), Math.round(innerHeight * devicePixelRatio));
    const wantsFullscreen = Boolean(machine.call("is_fullscreen"));
    const wantsMouse = Boolean(machine.call("wants_mouse"));
    if (wantsFullscreen === this.wantsFullscreen && wantsMouse === this.wantsMouse) return;
    if (wantsFullscreen && !this.wantsFullscreen && !document.fullscreenEnabled) {
      machine.call("notify", "This browser does not let the page go fullscreen.");
    }
    this.wantsFullscreen = wantsFullscreen;
    this.wantsMouse = wantsMouse;
    this.ask();
  }

  /** Is also called at each click and key, since a request that was refused may be granted then. */
  ask() {
    const askAgainLater = () => {};
    // The mouse goes first, because going fullscreen uses the click up.
    if (this.wantsMouse && !document.pointerLockElement) document.body.requestPointerLock?.()?.catch(askAgainLater);
    if (!this.wantsMouse && document.pointerLockElement && !this.isReleasing) {
      this.isReleasing = true;
      document.exitPointerLock();
    }
    if (this.wantsFullscreen && !document.fullscreenElement && document.fullscreenEnabled) {
      document.documentElement.requestFullscreen().catch(askAgainLater);
    }
    if (!this.wantsFullscreen && document.fullscreenElement && !this.isLeaving) {
      this.isLeaving = true;
      document.exitFullscreen().catch(() => (this.isLeaving = false));
    }
  }
}
