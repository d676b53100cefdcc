// The move list. Choosing a turn shows the table after it.

import { say } from "../catalogue.js";
import { seatBadge } from "../controls.js";
import { el, refill } from "../dom.js";

/** @import { TurnView } from "../protocol.js" */

export class MoveList {
  element = el("ol", { class: "moves", "aria-label": say("replay.moves") });
  #onChoose;

  /** @param {(turn: number) => void} onChoose */
  constructor(onChoose) {
    this.#onChoose = onChoose;
  }

  /**
   * @param {TurnView[]} turns
   * @param {number | null} chosen by default the last
   * @param {number[]} mistakes
   */
  show(turns, chosen, mistakes = []) {
    const current = chosen ?? turns.length - 1;
    const changed = refill(this.element, [turns, current, mistakes], () =>
      turns.length
        ? turns.map((turn, n) => this.#row(turn, n, n === current, mistakes.includes(n)))
        : [el("li", { class: "note" }, say("page.no_moves"))],
    );
    if (changed) this.scrollToCurrent();
  }

  /** A row that is in sight stays where it is, under the finger that chose it. */
  scrollToCurrent() {
    const list = this.element;
    const row = list.querySelector("[aria-current]")?.getBoundingClientRect();
    if (!row) return;
    const { top, bottom } = list.getBoundingClientRect();
    list.scrollTop += Math.min(row.top - top, Math.max(0, row.bottom - bottom));
  }

  /** @param {TurnView} turn @param {number} index @param {boolean} current @param {boolean} mistake */
  #row({ number, seat, card, spoken }, index, current, mistake) {
    return el(
      "li",
      {},
      el(
        "button",
        {
          type: "button",
          class: (card.foul || mistake) && "foul",
          "aria-label": spoken,
          "aria-current": current && "step",
          "data-key": `turn${index}`,
          onclick: () => this.#onChoose(index),
        },
        el("span", { class: "number" }, String(number ?? "")),
        seatBadge(seat),
        card.picture && el("img", { src: card.picture, alt: "" }),
        el(
          "span",
          {},
          el("b", {}, card.headline, mistake && " ?"),
          " ",
          el("small", {}, card.text),
        ),
      ),
    );
  }
}
