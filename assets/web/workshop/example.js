// Plays the example of a rule once, from the frames that the server has made of it.

import { say } from "../catalogue.js";
import { iconButton } from "../controls.js";
import { el } from "../dom.js";
import { showCard } from "../game/card.js";
import { Camera } from "../table/camera.js";
import { Painter } from "../table/painter.js";

/** @import { ExampleView } from "../protocol.js" */

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class ExamplePlayer {
  #canvas = el("canvas", { role: "img", "aria-label": say("workshop.example") });
  #card = el("div", { class: "card", "aria-live": "polite" });
  element = el(
    "section",
    { class: "example", "aria-busy": "true" },
    this.#canvas,
    el(
      "div",
      {},
      this.#card,
      iconButton("undo", say("workshop.again"), () => this.#playFrom(0)),
    ),
  );
  #context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  #camera = new Camera();
  #painter = new Painter(this.#context, this.#camera, () => this.#redraw());
  /** @type {ExampleView | null} */
  #example = null;
  #began = 0;
  #asked = 0;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const sizes = new ResizeObserver(() => this.#redraw());
    sizes.observe(this.#canvas);
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      this.#example = null;
    });
  }

  /**
   * Whoever has asked for less motion sees how it ends, and may then play it.
   * @param {ExampleView} example
   */
  show(example) {
    this.#example = example;
    this.#painter.setStage(example.stage);
    this.#playFrom(reducedMotion.matches ? Infinity : 0);
  }

  /** @param {number} seconds */
  #playFrom(seconds) {
    this.#began = performance.now() - 1000 * seconds;
    this.#redraw();
  }

  #redraw() {
    if (!this.#asked) this.#asked = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    this.#asked = 0;
    const [canvas, camera, example] = [this.#canvas, this.#camera, this.#example];
    if (!example || !canvas.clientWidth) return;
    const seconds = (performance.now() - this.#began) / 1000;
    const past = example.steps.filter((step) => step.seconds <= seconds);
    const { frame } = past[past.length - 1];
    const card = past.flatMap((step) => step.card ?? []).pop();
    if (card) showCard(this.#card, card);
    camera.resize(canvas.clientWidth, canvas.clientHeight);
    camera.frame(example.sight, example.sight, true);
    canvas.width = Math.round(camera.width * devicePixelRatio);
    canvas.height = Math.round(camera.height * devicePixelRatio);
    this.#context.scale(canvas.width / camera.width, canvas.height / camera.height);
    this.#painter.table(example.stage, frame);
    if (frame.finger) this.#painter.finger(frame.finger, frame.pressed);
    const playing = past.length < example.steps.length;
    this.element.setAttribute("aria-busy", String(playing || this.#painter.loading));
    if (playing) this.#redraw();
  }
}
