// Touches and the mouse. Each either is the player's finger, which is reported, or moves the view.

import { say } from "../catalogue.js";
import { toast } from "../notices.js";

/** @import { Point } from "./camera.js" */
/** @import { Outgoing } from "../connection.js" */
/** @import { TableView } from "./view.js" */
/**
 * `shift` is in mm, from where it pressed to where it is said to have pressed.
 * @typedef {{id: number, shift: Point, touch: boolean, flick: boolean, moved: boolean, start: Point}} Finger
 */

const MOVE_INTERVAL = 14; // ms: at most one message for each frame at 60 Hz
const TAP_ROOM = { touch: 10, mouse: 4 }; // pixels
const NEAR_MISS = { narrow: 6, wide: 14 }; // pixels by which a fingertip may miss its coin
const RIM_GRIP = 0.9; // of a coin's radius
const PAN_ROOM = 8; // pixels, so that a stray tap does not stop the view from framing the coins
// Pixels a mm. A flick's speed follows its pull in pixels, and a phone has too few for a hard one.
const LEAST_FLICK_SCALE = 2;
const WHEEL_ZOOM = 0.0015;
const [MIDDLE, RIGHT] = [1, 2];

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @param {Point} a @param {Point} b @returns {Point} */
const middle = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/**
 * Where a fingertip that has just missed a coin takes hold of it.
 * @param {{x: number, y: number}} centre
 * @param {Point} pressed
 * @returns {Point}
 */
function insideRim({ x, y }, pressed, diameter = 0) {
  const share = (RIM_GRIP * diameter) / 2 / distance([x, y], pressed);
  return [x + (pressed[0] - x) * share, y + (pressed[1] - y) * share];
}

export class Gestures {
  /** @type {Map<number, Point>} The pointers that are down. */
  #down = new Map();
  /** @type {Finger | null} */
  #finger = null;
  #panning = false;
  /** A waiting player pressed a coin. Dragging it must not carry the view away. */
  #outOfTurn = false;
  /** @type {Outgoing | null} */
  #unsent = null;
  #timer = 0;
  #table;
  /** Whether the last press was made with a real finger. */
  byTouch = false;

  /** @param {TableView} table @param {HTMLCanvasElement} canvas @param {AbortSignal} signal */
  constructor(table, canvas, signal) {
    this.#table = table;
    /** @param {MouseEvent} event @returns {Point} */
    const pixel = (event) => {
      const { left, top } = canvas.getBoundingClientRect();
      return [event.clientX - left, event.clientY - top];
    };
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#press(event, pixel(event));
    });
    canvas.addEventListener("pointermove", (event) => this.#move(event, pixel(event)));
    canvas.addEventListener("pointerup", (event) => this.#release(event, pixel(event)));
    canvas.addEventListener("pointercancel", () => this.cancel());
    // Otherwise Chromium takes a quick drag for a fling, and swallows the next tap to stop it.
    canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
        if (!this.#finger)
          table.moveView(pixel(event), pixel(event), Math.exp(-pixels * WHEEL_ZOOM));
      },
      { passive: false },
    );
    addEventListener("blur", () => this.cancel(), { signal });
    document.addEventListener("visibilitychange", () => this.cancel(), { signal });
  }

  get busy() {
    return this.#down.size > 0;
  }

  get holding() {
    return this.#finger !== null;
  }

  /** The pixel that a real finger covers as it slides. */
  get covered() {
    const finger = this.#finger;
    return finger?.touch && finger.moved ? this.#down.get(finger.id) : undefined;
  }

  /** End every touch, with no effect on the game. */
  cancel() {
    this.#lift("pointer_cancel");
    this.#down.clear();
  }

  /** @param {PointerEvent} event @param {Point} pixel */
  #press(event, pixel) {
    const table = this.#table;
    const touch = (this.byTouch = event.pointerType === "touch");
    if (event.isPrimary) this.cancel(); // a release may have been lost
    this.#down.set(event.pointerId, pixel);
    this.#panning = this.#down.size > 1;
    if (this.#panning) return this.#lift("pointer_cancel");
    table.onPress();
    const { camera } = table;
    const pressed = camera.toTable(pixel);
    const under = table.coinAt(pressed, 0);
    this.#outOfTurn = Boolean(under && table.awaitsTurn && event.button !== MIDDLE);
    if (!table.mayMove || event.button === MIDDLE) return;
    const flick = table.tool === "flick" || event.shiftKey || event.button === RIGHT;
    const flip = table.tool === "flip";
    // When sliding, a press further out is a push, and any press may be a landing place.
    const reach = flick || flip ? NEAR_MISS.wide : table.showsLandings ? 0 : NEAR_MISS.narrow;
    const coin = touch ? table.coinAt(pressed, reach / camera.view.scale) : under;
    if (flip && coin) return table.flip(coin.coin);
    if ((flick || flip) && !coin) return;
    let [x, y] = pressed;
    // A fingertip is too blunt to choose a spin, so it flicks through the centre.
    if (coin && touch && flick) [x, y] = [coin.x, coin.y];
    else if (coin && !under) [x, y] = insideRim(coin, pressed, table.artOf(coin.coin)?.diameter);
    camera.goal = null;
    this.#finger = {
      id: event.pointerId,
      shift: [x - pressed[0], y - pressed[1]],
      touch,
      flick,
      moved: false,
      start: pixel,
    };
    const room = touch ? TAP_ROOM.touch : TAP_ROOM.mouse;
    table.send({
      type: "pointer_down",
      x,
      y,
      time: event.timeStamp / 1000,
      scale: Math.max(camera.view.scale, flick ? LEAST_FLICK_SCALE : 0),
      flick,
      room,
    });
  }

  /** @param {PointerEvent} event @param {Point} pixel */
  #move(event, pixel) {
    const table = this.#table;
    const finger = this.#finger;
    const before = this.#down.get(event.pointerId);
    if (!before) {
      if (!this.busy && table.mayMove && event.pointerType !== "touch")
        this.#report(event, pixel, [0, 0]);
    } else if (finger) {
      this.#down.set(event.pointerId, pixel);
      finger.moved ||= distance(pixel, finger.start) > TAP_ROOM.touch;
      // A slide must end on the mark that is really under the finger.
      this.#report(event, pixel, finger.moved && !finger.flick ? [0, 0] : finger.shift);
      if (finger.touch) table.redraw();
    } else if (this.#outOfTurn && !this.#panning) {
      if (distance(pixel, before) <= PAN_ROOM) return;
      this.cancel();
      toast(say("server_refusal.not_your_turn"));
    } else if ((this.#panning ||= distance(pixel, before) > PAN_ROOM)) {
      const other = [...this.#down].find(([id]) => id !== event.pointerId)?.[1];
      this.#down.set(event.pointerId, pixel);
      if (!other) return table.moveView(before, pixel);
      const factor = Math.max(1, distance(pixel, other)) / Math.max(1, distance(before, other));
      table.moveView(middle(before, other), middle(pixel, other), factor);
    }
  }

  /** @param {PointerEvent} event @param {Point} pixel */
  #release(event, pixel) {
    // A quick drag's last stretch may come only with its release.
    const last = this.#finger?.id === event.pointerId && this.#down.get(event.pointerId);
    if (last && distance(pixel, last)) this.#move(event, pixel);
    this.#down.delete(event.pointerId);
    if (this.#finger?.id === event.pointerId) this.#lift("pointer_up");
  }

  /** @param {"pointer_up" | "pointer_cancel"} type */
  #lift(type) {
    if (!this.#finger) return;
    this.#finger = null;
    this.#flush();
    this.#table.send({ type });
    this.#table.redraw();
  }

  /** @param {PointerEvent} event @param {Point} pixel @param {Point} shift */
  #report(event, pixel, shift) {
    const [x, y] = this.#table.camera.toTable(pixel);
    this.#unsent = {
      type: "pointer_move",
      x: x + shift[0],
      y: y + shift[1],
      time: event.timeStamp / 1000,
    };
    if (!this.#timer) this.#flush();
  }

  #flush() {
    clearTimeout(this.#timer);
    this.#timer = this.#unsent ? setTimeout(() => this.#flush(), MOVE_INTERVAL) : 0;
    if (this.#unsent) this.#table.send(this.#unsent);
    this.#unsent = null;
  }
}
