// The keyboard, the mouse, and a finger on the picture, which is a mouse too.

/** @import { GameConsole } from "./console.js" */

/** What one notch of a wheel reports, by `WheelEvent.deltaMode`: in pixels, lines or pages. */
const NOTCH = [100, 3, 1];

/** @param {GameConsole} machine */
export function hearKeyboard(machine) {
  addEventListener("keydown", (event) => {
    // macOS tells of no release while Command is held, so a key would stick.
    if (event.metaKey) return machine.call("lose_focus");
    const isShortcut = event.ctrlKey && !event.getModifierState("AltGraph");
    const isOurs = machine.call("key", event.code, true);
    if ([...event.key].length === 1 && !isShortcut) machine.call("typed", Number(event.key.codePointAt(0)));
    if (isOurs && !isShortcut) event.preventDefault();
  });
  addEventListener("keyup", (event) => {
    if (machine.call("key", event.code, false)) event.preventDefault();
  });
  addEventListener("blur", () => machine.call("lose_focus"));
}

/** @param {GameConsole} machine */
export function hearMouse(machine) {
  /** @param {MouseEvent} event */
  const point = (event) => machine.call("pointer", event.clientX * devicePixelRatio, event.clientY * devicePixelRatio);

  addEventListener("pointermove", (event) => {
    point(event);
    machine.call("motion", event.movementX, event.movementY);
  });
  // Pointer events tell only of the first button that goes down, so a mouse is heard by its own.
  addEventListener("mousedown", (event) => {
    point(event);
    machine.call("click", event.button, true);
  });
  addEventListener("mouseup", (event) => machine.call("click", event.button, false));
  addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse") return;
    // This keeps the browser from sending the same tap again as a mouse's.
    event.preventDefault();
    point(event);
    machine.call("click", 0, true);
  });
  for (const name of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(name, (event) => event.pointerType !== "mouse" && machine.call("click", 0, false));
  }
  addEventListener("contextmenu", (event) => event.preventDefault());

  /** @param {WheelEvent} event */
  const turn = (event) => {
    machine.call("wheel", -event.deltaY / NOTCH[event.deltaMode]);
    // The page around an embedded game would scroll.
    event.preventDefault();
  };
  addEventListener("wheel", turn, { passive: false });
}
