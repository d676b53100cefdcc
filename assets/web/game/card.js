// The referee's card.

import { say } from "../catalogue.js";
import { el, refill } from "../dom.js";

/** @import { Card } from "../protocol.js" */

/**
 * @param {HTMLElement} element
 * @param {Card} card
 * @param {Card | null} own the verdict on the reader's move, once another has followed it
 */
export function showCard(element, card, own = null) {
  element.classList.toggle("foul", card.foul);
  refill(element, [card, own], () => [
    card.picture && el("img", { src: card.picture, alt: "" }),
    el("h2", {}, card.headline),
    el("p", {}, card.text),
    own && el("p", { class: own.foul ? "own foul" : "own" }, el("b", {}, own.headline), own.text),
  ]);
}

/** The card at a table. It grows to hold what it says. */
export class RefereeCard {
  element = el("section", { class: "card referee", tabindex: 0, "aria-label": say("new.referee") });

  /**
   * It does not shrink again, so that the table above it does not jump with every move.
   * @param {AbortSignal} signal
   */
  constructor(signal) {
    const { element } = this;
    let width = 0;
    const sizes = new ResizeObserver(() => {
      if (!element.offsetWidth) return;
      const tallest = element.offsetWidth === width ? element.offsetHeight : 0;
      width = element.offsetWidth;
      requestAnimationFrame(() => element.style.setProperty("--tallest", `${tallest}px`));
    });
    sizes.observe(element);
    signal.addEventListener("abort", () => sizes.disconnect());
  }

  /** @param {Card} card @param {Card | null} own */
  show(card, own = null) {
    showCard(this.element, card, own);
  }
}
