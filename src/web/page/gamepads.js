// Gamepads. A browser maps them itself, and they must be polled.

/** @import { GameConsole } from "./console.js" */

/** @typedef {{ buttons: number[], axes: number[], rumble: number, rumbleEnds: number }} PadState */

/** A rumble is given in pieces of this many milliseconds, so that it ends by itself if the page stalls. */
const RUMBLE_TIME = 200;

export function connectedGamepads() {
  try {
    return [...navigator.getGamepads()].filter((pad) => pad !== null);
  } catch {
    // The site that embeds the page has not allowed it gamepads.
    return [];
  }
}

export class Gamepads {
  /** @param {GameConsole} machine */
  constructor(machine) {
    this.machine = machine;
    /** @type {Map<number, PadState>} */
    this.known = new Map();
  }

  /** @param {number} now In milliseconds. */
  poll(now) {
    const pads = connectedGamepads();
    for (const device of this.known.keys()) {
      if (pads.some((pad) => pad.index === device)) continue;
      this.known.delete(device);
      this.machine.call("unplug", device);
    }
    for (const pad of pads) {
      const state = this.known.get(pad.index) ?? {
        buttons: [],
        axes: [],
        rumble: 0,
        rumbleEnds: 0,
      };
      this.known.set(pad.index, state);
      const buttons = pad.buttons.map((button) => button.value || Number(button.pressed));
      this.tellChanges("pad_button", pad, state.buttons, buttons);
      this.tellChanges("pad_axis", pad, state.axes, pad.axes);
      this.shake(pad, state, now);
    }
  }

  /**
   * @param {string} call
   * @param {Gamepad} pad
   * @param {number[]} told
   * @param {readonly number[]} values
   */
  tellChanges(call, pad, told, values) {
    for (const [index, value] of values.entries()) {
      if (value !== (told[index] ?? 0)) this.machine.call(call, pad.index, index, value);
      told[index] = value;
    }
  }

  /**
   * @param {Gamepad} pad
   * @param {PadState} state
   * @param {number} now
   */
  shake(pad, state, now) {
    const strength = this.machine.call("rumble", pad.index);
    const isRunningOut = strength > 0 && now > state.rumbleEnds - RUMBLE_TIME / 2;
    if (strength === state.rumble && !isRunningOut) return;
    state.rumble = strength;
    state.rumbleEnds = now + RUMBLE_TIME;
    const effect = {
      duration: RUMBLE_TIME,
      strongMagnitude: strength,
      weakMagnitude: strength,
    };
    const hasNoMotors = () => {};
    pad.vibrationActuator?.playEffect("dual-rumble", effect).catch(hasNoMotors);
  }
}
