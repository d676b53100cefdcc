// Touches and the mouse. Each either is the player's finger, which is reported, or moves the view.

import { say } from "../catalogue.js";
import { toast } from "../notices.js";

/** @import { Point } from "./camera.js" */
/** @import { Outgoing } from "../connection.js" */
/** @import { TableView } from "./view.js" */
/** @typedef {{id: number, touch: boolean, moved: boolean, start: Point}} Finger */
/** @typedef {[number, number, number]} Sample A place in mm, and its time in seconds. */

const MOVE_INTERVAL = 14; // ms: at most one message for each frame at 60 Hz
const SAMPLE_INTERVAL = 0.006; // s: a faster mouse says no more about a swipe
const MOST_SAMPLES = 16; // in one message
const TAP_ROOM = { touch: 10, mouse: 4 }; // pixels
const NEAR_MISS = { narrow: 6, wide: 14 }; // pixels by which a fingertip may miss its coin
const PAN_ROOM = 8; // pixels, so that a stray tap does not stop the view from framing the coins
const EDGE = 16; // pixels from the screen's edge, within which a pull goes on by itself
// So slow that the finger still counts as being at rest.
const CREEP = { mm: 1, pixels: 2, interval: 50 };
const WHEEL_ZOOM = 0.0015;
const [MIDDLE, RIGHT] = [1, 2];

/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @param {Point} a @param {Point} b @returns {Point} */
const middle = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

export class Gestures {
  /** @type {Map<number, Point>} The pointers that are down. */
  #down = new Map();
  /** @type {Finger | null} */
  #finger = null;
  #panning = false;
  /** A waiting player pressed a coin. Dragging it must not carry the view away. */
  #outOfTurn = false;
  /** @type {Sample[]} */
  #unsent = [];
  #timer = 0;
  #creeping = 0;
  #table;
  /** Whether the last press was made with a real finger. */
  byTouch = false;

  /** @param {TableView} table @param {HTMLCanvasElement} canvas @param {AbortSignal} signal */
  constructor(table, canvas, signal) {
    this.#table = table;
    const pixel = this.#pixel.bind(this);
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
    this.#lift({ type: "pointer_cancel" });
    this.#down.clear();
  }

  /** @param {PointerEvent} event @param {Point} pixel */
  #press(event, pixel) {
    const table = this.#table;
    const touch = (this.byTouch = event.pointerType === "touch");
    if (event.isPrimary) this.cancel(); // a release may have been lost
    this.#down.set(event.pointerId, pixel);
    this.#panning = this.#down.size > 1;
    if (this.#panning) return this.#lift({ type: "pointer_cancel" });
    if (table.onPress()) return this.cancel();
    const { camera } = table;
    const pressed = camera.toTable(pixel);
    const under = table.coinAt(pressed, 0);
    this.#outOfTurn = Boolean(under && table.awaitsTurn && event.button !== MIDDLE);
    if (!table.mayMove || event.button === MIDDLE) return;
    const pulls = event.shiftKey || event.button === RIGHT;
    const flick = pulls || table.tool === "flick";
    // When sliding, a press further out is a push, and any press may be a landing place.
    const sliding = table.showsLandings ? 0 : NEAR_MISS.narrow;
    const reach = !touch ? 0 : table.tool === "slide" ? sliding : NEAR_MISS.wide;
    const coin = table.coinAt(pressed, reach / camera.view.scale);
    if (table.tool === "flip") return coin && table.flip(coin.coin);
    if (pulls && !coin) return;
    camera.goal = null;
    this.#finger = { id: event.pointerId, touch, moved: false, start: [...pixel] };
    this.#flush();
    table.send({
      type: "pointer_down",
      x: pressed[0],
      y: pressed[1],
      time: event.timeStamp / 1000,
      scale: camera.view.scale,
      flick,
      room: touch ? TAP_ROOM.touch : TAP_ROOM.mouse,
      fingertip: touch,
      reach,
    });
  }

  /** @param {PointerEvent} event @param {Point} pixel */
  #move(event, pixel) {
    const table = this.#table;
    const finger = this.#finger;
    const before = this.#down.get(event.pointerId);
    if (!before) {
      if (!this.busy && table.mayMove && event.pointerType !== "touch") this.#report(event);
    } else if (finger) {
      this.#down.set(event.pointerId, pixel);
      finger.moved ||= distance(pixel, finger.start) > TAP_ROOM.touch;
      this.#report(event);
      if (finger.touch) table.redraw();
      if (finger.touch && finger.moved) this.#creepAtEdge(event, pixel);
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

  /**
   * A finger cannot leave the screen. While it aims at an edge, the table slides away under it.
   * @param {PointerEvent} event
   * @param {Point} pixel
   */
  #creepAtEdge({ clientX: x, clientY: y }, pixel) {
    const table = this.#table;
    clearInterval(this.#creeping);
    if (Math.min(x, y, innerWidth - x, innerHeight - y) > EDGE) return;
    this.#creeping = setInterval(() => {
      const { camera } = table;
      const start = this.#finger?.start;
      if (!start || !table.aiming) return;
      const step = Math.min(CREEP.mm, CREEP.pixels / camera.view.scale) / distance(pixel, start);
      const [across, down] = [0, 1].map((axis) => step * (pixel[axis] - start[axis]));
      camera.view.x += across;
      camera.view.y -= down;
      start[0] -= across * camera.view.scale;
      start[1] -= down * camera.view.scale;
      this.#unsent.push([...camera.toTable(pixel), performance.now() / 1000]);
      this.#flush();
      table.redraw();
    }, CREEP.interval);
  }

  /** @param {PointerEvent} event @param {Point} pixel */
  #release(event, pixel) {
    // A quick drag's last stretch may come only with its release.
    const last = this.#finger?.id === event.pointerId && this.#down.get(event.pointerId);
    if (last && distance(pixel, last)) this.#move(event, pixel);
    this.#down.delete(event.pointerId);
    if (this.#finger?.id === event.pointerId)
      this.#lift({ type: "pointer_up", time: event.timeStamp / 1000 });
  }

  /** @param {Outgoing} message */
  #lift(message) {
    if (!this.#finger) return;
    this.#finger = null;
    clearInterval(this.#creeping);
    this.#flush();
    this.#table.send(message);
    this.#table.redraw();
  }

  /**
   * A swipe's speed comes from the events' own times, so those that the browser merged count too.
   * @param {PointerEvent} event
   */
  #report(event) {
    // A page that is not served securely has no merged events.
    const merged = this.#finger ? (event.getCoalescedEvents?.() ?? []) : [];
    if (!this.#finger) this.#unsent = [];
    const unsent = this.#unsent;
    for (const each of merged.length ? merged : [event]) {
      const [x, y] = this.#table.camera.toTable(this.#pixel(each));
      const [before, last] = [unsent.at(-2), unsent.at(-1)];
      if (before && last && last[2] - before[2] < SAMPLE_INTERVAL) unsent.pop();
      unsent.push([x, y, each.timeStamp / 1000]);
    }
    if (!this.#timer) this.#flush();
  }

  #flush() {
    clearTimeout(this.#timer);
    this.#timer = this.#unsent.length ? setTimeout(() => this.#flush(), MOVE_INTERVAL) : 0;
    while (this.#unsent.length) {
      const earlier = this.#unsent.splice(0, MOST_SAMPLES);
      const [x, y, time] = /** @type {Sample} */ (earlier.pop());
      this.#table.send({ type: "pointer_move", x, y, time, earlier });
    }
  }

  /** @param {MouseEvent} event @returns {Point} */
  #pixel(event) {
    const { left, top } = this.#table.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }
}
