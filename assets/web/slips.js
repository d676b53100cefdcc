// Second taps and held keys, caught once for every screen.

const SECOND_TAP_MS = 500;
const SECOND_TAP_ROOM = { touch: 30, mouse: 6 }; // pixels
const TAP_ROOM = 10; // pixels
const CONTROLS = "button, a, label, summary, input, select, canvas, svg:not(.icon)";

/** @typedef {{event: PointerEvent, control: unknown}} Tap */

/** @param {PointerEvent} a @param {PointerEvent} b */
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

/**
 * What a second tap may land on again. A control that is rebuilt by each tap says so with
 * `data-repeats`, and one that must not act twice has `data-once`.
 * @param {Event} event
 */
function controlOf({ target }) {
  const control = target instanceof Element ? target.closest(CONTROLS) : null;
  if (!control || control.matches("[data-once]")) return null;
  if (control.matches("[data-repeats]")) return control.getAttribute("data-key");
  // A table that has just become the player's to touch is no longer what they tapped.
  return control.matches("table-view.live > canvas") ? control.parentElement : control;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** A quick second tap counts only if it lands on what the first one did. */
function guardTaps() {
  /** @type {Tap | null} */
  let pressed = null;
  /** @type {Tap | null} */
  let tapped = null;
  let slipped = false;

  /** @param {PointerEvent} event */
  function press(event) {
    if (!event.isPrimary) return;
    const control = controlOf(event);
    const room = event.pointerType === "mouse" ? SECOND_TAP_ROOM.mouse : SECOND_TAP_ROOM.touch;
    slipped =
      tapped !== null &&
      Math.abs(event.timeStamp - tapped.event.timeStamp) < SECOND_TAP_MS &&
      distance(event, tapped.event) < room &&
      (control === null || control !== tapped.control);
    pressed = slipped ? null : { event, control };
    if (slipped) swallow(event);
  }

  /** @param {PointerEvent} event */
  function release(event) {
    if (!event.isPrimary || !pressed) return;
    tapped = distance(event, pressed.event) < TAP_ROOM ? { ...pressed, event } : null;
  }

  addEventListener("pointerdown", press, true);
  addEventListener("pointerup", release, true);
  addEventListener("keydown", () => (slipped = false), true);
  for (const type of ["mousedown", "click"]) {
    // A click that a screen reader or a key makes has no count.
    addEventListener(
      type,
      (it) => slipped && /** @type {UIEvent} */ (it).detail && swallow(it),
      true,
    );
  }
}

/** A key that is held acts once, unless it steps, zooms or types. */
function guardKeys() {
  addEventListener(
    "keydown",
    (event) => {
      const typing = event.target instanceof HTMLInputElement && event.target.type === "text";
      const acts = event.key === "Enter" || (!typing && /^([ a-z]|Escape)$/i.test(event.key));
      if (event.repeat && acts) swallow(event);
    },
    true,
  );
}

export function guardAgainstSlips() {
  guardTaps();
  guardKeys();
}
