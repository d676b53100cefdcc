// A review's graph of the chances, which is also the slider that moves through the game.

import { catalogue, css, say } from "../catalogue.js";
import { seatBadge } from "../controls.js";
import { el, refill, svg } from "../dom.js";

/** @import { GraphPoint, ReviewView } from "../protocol.js" */

/** @param {number} share */
const percent = (share) => `${100 * Math.min(1, Math.max(0, share))}%`;

/**
 * Solved stretches are solid over the winner's colour, and estimated ones are dotted. Two players
 * share one line, which is high where the first is ahead.
 * @param {(GraphPoint | null)[]} graph
 * @param {number} seats
 */
function curves(graph, seats) {
  const last = Math.max(1, graph.length - 1);
  const colours = seats === 2 ? [catalogue.colours.cream] : catalogue.seat_colours.slice(0, seats);
  const bands = graph.flatMap((point, n) =>
    typeof point?.winner === "number"
      ? svg("rect", {
          x: percent((n - 0.5) / last),
          width: percent((n === 0 || n === last ? 0.5 : 1) / last),
          height: "100%",
          fill: css(catalogue.seat_colours[point.winner]),
        })
      : [],
  );
  const stretches = colours.flatMap((colour, seat) =>
    graph.slice(1).flatMap((to, n) => {
      const from = graph[n];
      if (!from || !to) return [];
      return svg("line", {
        class: from.solved && to.solved ? "solved" : "estimated",
        x1: percent(n / last),
        y1: percent(1 - from.chances[seat]),
        x2: percent((n + 1) / last),
        y2: percent(1 - to.chances[seat]),
        stroke: css(colour),
      });
    }),
  );
  return [...bands, ...stretches];
}

/** @param {string} x */
const mistakeMark = (x) =>
  svg(
    "g",
    { class: "mistake" },
    svg("circle", { cx: x, cy: "50%", r: 8 }),
    svg("text", { x, y: "50%" }, "?"),
  );

export class ChancesGraph {
  #plot = svg("svg", { "aria-hidden": "true" });
  #axis = el("div", { class: "axis" });
  #slider = el("input", { type: "range", step: 1, "aria-label": say("solo.position") });
  element = el(
    "div",
    { class: "graph" },
    this.#axis,
    el("div", { class: "plot" }, this.#slider, el("span", {}, this.#plot)),
  );
  #held = false;

  /** @param {(played: number) => void} goTo */
  constructor(goTo) {
    const slider = this.#slider;
    slider.oninput = () => goTo(slider.valueAsNumber);
    // Safari moves a slider only by its thumb, so a press anywhere on the plot is followed here.
    const plot = /** @type {HTMLElement} */ (slider.parentElement);
    /** @param {PointerEvent} event */
    const follow = (event) => {
      const { left, width } = plot.getBoundingClientRect();
      const [first, last, before] = [Number(slider.min), Number(slider.max), slider.value];
      slider.valueAsNumber = Math.round(first + ((event.clientX - left) / width) * (last - first));
      if (slider.value !== before) goTo(slider.valueAsNumber);
    };
    plot.onpointerdown = (event) => {
      this.#held = true;
      plot.setPointerCapture(event.pointerId);
      follow(event);
    };
    plot.onpointermove = (event) => this.#held && follow(event);
    plot.onlostpointercapture = () => (this.#held = false);
  }

  /** @param {ReviewView} review */
  show({ analysis, first, last, shown, count, seats }) {
    Object.assign(this.#slider, { min: first, max: last, ariaValueText: count });
    if (!this.#held) this.#slider.valueAsNumber = shown;
    /** @param {number} played */
    const x = (played) => percent((played - first) / Math.max(1, last - first));
    const shared = Boolean(analysis) && seats.length === 2;
    refill(this.#axis, shared, () => (shared ? [seatBadge(0), seatBadge(1)] : []));
    refill(this.#plot, [analysis, first, last, shown], () => [
      svg("line", { class: "level", x2: "100%", y1: "50%", y2: "50%" }),
      ...(analysis ? curves(analysis.graph, seats.length) : []),
      svg("line", { class: "shown", x1: x(shown), x2: x(shown), y2: "100%" }),
      ...(analysis?.mistakes ?? []).map((index) => mistakeMark(x(index + 0.5))),
    ]);
  }
}
