// Pinching, dragging and wheeling a photo. Its SVG is built again at each change, so the part in
// sight is kept here.

import { say } from "../catalogue.js";
import { iconButton } from "../controls.js";
import { el } from "../dom.js";
import { clamp } from "../table/camera.js";

const STEP = 1.5;
const SLOP = 8; // pixels that a tap may wander
const CLOSEST = 0.04; // of the photo's width

export class PhotoZoom {
  /** @type {number[] | null} left, top, width and height, once the player has moved it */
  #box = null;
  /** @type {number[]} */
  #usual = [0, 0, 1, 1];
  /** @type {SVGSVGElement | null} */
  #picture = null;
  /** @type {Map<number, DOMPoint>} */
  #fingers = new Map();
  #travel = 0;
  #size;

  buttons = el(
    "div",
    { class: "toolbar" },
    el(
      "div",
      { class: "zoom" },
      iconButton("minus", say("view.minus"), () => this.#zoom(1 / STEP)),
      iconButton("fit", say("view.frame"), () => this.#show(null)),
      iconButton("plus", say("view.plus"), () => this.#zoom(STEP)),
    ),
  );

  /** @param {HTMLElement} holder @param {number[]} size of the photo, in pixels */
  constructor(holder, size) {
    this.#size = size;
    holder.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) this.#fingers.clear();
      this.#travel = this.#fingers.size ? Infinity : 0;
      this.#fingers.set(event.pointerId, new DOMPoint(event.clientX, event.clientY));
    });
    holder.addEventListener("pointermove", (event) => this.#move(event));
    for (const type of /** @type {const} */ (["pointerup", "pointercancel", "pointerleave"]))
      holder.addEventListener(type, (event) => this.#fingers.delete(event.pointerId));
    // The end of a drag is no tap.
    holder.addEventListener(
      "click",
      (event) => event.detail && this.#travel > SLOP && event.stopPropagation(),
      { capture: true },
    );
    holder.addEventListener("wheel", (event) => {
      event.preventDefault();
      const at = new DOMPoint(event.clientX, event.clientY);
      this.#carry(at, at, STEP ** (-Math.sign(event.deltaY) / 2));
    });
  }

  /** @param {SVGSVGElement} picture whose own box shows until the player moves it */
  attach(picture) {
    const { x, y, width, height } = picture.viewBox.baseVal;
    [this.#picture, this.#usual] = [picture, [x, y, width, height]];
    this.#show(this.#box);
    return picture;
  }

  /** @param {number[] | null} box */
  #show(box) {
    this.#box = box;
    this.buttons.classList.toggle("framed", !box); // then an idle button need not cover a coin
    this.#picture?.setAttribute("viewBox", (box ?? this.#usual).join(" "));
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const from = this.#fingers.get(event.pointerId);
    if (!from) return;
    const to = new DOMPoint(event.clientX, event.clientY);
    const other = [...this.#fingers.values()].find((finger) => finger !== from);
    this.#fingers.set(event.pointerId, to);
    const apart = (/** @type {DOMPoint} */ a, /** @type {DOMPoint} */ b) =>
      Math.hypot(a.x - b.x, a.y - b.y);
    this.#travel += apart(from, to);
    if (other) this.#carry(other, other, (apart(to, other) + 1) / (apart(from, other) + 1));
    else if (this.#travel > SLOP) this.#carry(from, to, 1);
  }

  /** @param {number} factor */
  #zoom(factor) {
    const { x = 0, y = 0, width = 0, height = 0 } = this.#picture?.getBoundingClientRect() ?? {};
    const middle = new DOMPoint(x + width / 2, y + height / 2);
    this.#carry(middle, middle, factor);
  }

  /**
   * Zoom by `factor`, and bring what is at the screen's `from` to `to`.
   * @param {DOMPoint} from
   * @param {DOMPoint} to
   * @param {number} factor
   */
  #carry(from, to, factor) {
    const toPhoto = this.#picture?.getScreenCTM()?.inverse();
    const [held, under] = [from, to].map((point) => point.matrixTransform(toPhoto));
    const [left, top, width, height] = this.#box ?? this.#usual;
    const [across, down] = this.#size;
    const shrink = clamp(width / factor, CLOSEST * across, 1.2 * Math.max(across, down)) / width;
    const [wide, tall] = [width * shrink, height * shrink];
    this.#show([
      clamp(held.x - (under.x - left) * shrink, -wide / 2, across - wide / 2),
      clamp(held.y - (under.y - top) * shrink, -tall / 2, down - tall / 2),
      wide,
      tall,
    ]);
  }
}
