// The on-screen pad. To the console it is one more gamepad.

import { element } from "./elements.js";

/** @import { GameConsole } from "./console.js" */

/** No browser gives a real gamepad this index. */
const TOUCH_DEVICE = 1000;

/** In the Gamepad API's standard mapping, as `data-button` is in the page. */
const [UP, DOWN, LEFT, RIGHT] = [12, 13, 14, 15];

/** The sine of 22.5 degrees, which gives each of the eight directions an equal slice. */
const SLICE = 0.383;

/** Of the cross's width. A finger nearer its middle than this holds nothing. */
const CENTRE = 0.08;

/** @param {PointerEvent} finger */
function directionsUnder(finger) {
  const box = element("cross").getBoundingClientRect();
  const x = finger.clientX - (box.left + box.width / 2);
  const y = finger.clientY - (box.top + box.height / 2);
  const least = Math.max(Math.hypot(x, y) * SLICE, box.width * CENTRE);
  return [y < -least && UP, y > least && DOWN, x < -least && LEFT, x > least && RIGHT].filter((way) => way !== false);
}

/**
 * A finger can roll from one button to the next.
 * @param {PointerEvent} finger
 */
function buttonsUnder(finger) {
  const button = document.elementFromPoint(finger.clientX, finger.clientY)?.getAttribute("data-button");
  return button ? [Number(button)] : [];
}

/** @param {GameConsole} machine */
export function hearTouch(machine) {
  const pad = element("touch");
  /** @type {Map<number, number[]>} What each finger holds. */
  const fingers = new Map();
  const held = () => new Set([...fingers.values()].flat());

  /** @param {PointerEvent} finger */
  const follow = (finger) => {
    finger.preventDefault();
    finger.stopPropagation();
    const before = held();
    const under = finger.target === element("cross") ? directionsUnder : buttonsUnder;
    if (finger.buttons) fingers.set(finger.pointerId, under(finger));
    else fingers.delete(finger.pointerId);
    const now = held();
    for (const button of new Set([...before, ...now])) {
      if (before.has(button) === now.has(button)) continue;
      machine.call("pad_button", TOUCH_DEVICE, button, now.has(button));
      pad.querySelector(`[data-button="${button}"]`)?.classList.toggle("held", now.has(button));
    }
  };
  for (const name of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    pad.addEventListener(name, follow);
  }

  pad.hidden = !matchMedia("(pointer: coarse)").matches;
  addEventListener("touchstart", () => (pad.hidden = false));
  addEventListener("keydown", () => (pad.hidden = true));
  addEventListener("gamepadconnected", () => {
    // It gives up its seat, so that the real pad can be player 1.
    pad.hidden = true;
    machine.call("unplug", TOUCH_DEVICE);
  });
}
