// The players, each with a clock, flip tokens, fouls and wins where the game has them.

import { say } from "../catalogue.js";
import { seatBadge } from "../controls.js";
import { el, fill } from "../dom.js";
import { icon } from "../icons.js";

/** @import { GameView, SeatView } from "../protocol.js" */
/** @typedef {Pick<GameView, "seats" | "flips" | "rematch">} Seated */

const TICK_MS = 200;
const LOW_SECONDS = 10;

/** @param {number} seconds */
function clockText(seconds) {
  const whole = Math.ceil(Math.max(0, seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export class SeatList {
  element = el("ul", { class: "seats", "aria-label": say("new.players") });
  #timer = 0;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    signal.addEventListener("abort", () => clearInterval(this.#timer));
  }

  /** @param {Seated} game */
  show(game) {
    clearInterval(this.#timer);
    this.element.dataset.count = String(game.seats.length);
    fill(this.element, ...game.seats.map((seat, index) => this.#row(game, seat, index)));
  }

  /** @param {Seated} game @param {SeatView} seat @param {number} index */
  #row(game, seat, index) {
    const away = seat.kind === "person" && !seat.online;
    const flips = game.flips && say("page.flips", { n: seat.flips ?? "∞" });
    const fouls = seat.fouls > 0 && !seat.out && say("page.fouls", { n: seat.fouls });
    const states = Object.entries({
      active: seat.active,
      faint: seat.out || away || seat.kind === "open",
    });
    return el(
      "li",
      { class: states.flatMap(([name, on]) => (on ? [name] : [])).join(" ") },
      seatBadge(index),
      el(
        "span",
        { class: "who" },
        el("b", { dir: "auto" }, seat.name),
        el(
          "span",
          {},
          el("small", {}, seat.note),
          flips &&
            el(
              "span",
              { class: "flips", role: "img", title: flips, "aria-label": flips },
              icon("flip"),
              String(seat.flips ?? "∞"),
            ),
          fouls &&
            el(
              "span",
              { class: "fouls", role: "img", title: fouls, "aria-label": fouls },
              icon("close"),
              String(seat.fouls),
            ),
          seat.clock !== null && this.#clock(seat.clock, seat.ticking),
        ),
      ),
      game.rematch &&
        el(
          "span",
          { class: "wins", title: say("seat.score") },
          el("span", { class: "unseen" }, say("seat.score")),
          String(seat.wins),
        ),
    );
  }

  /**
   * The server calls the time. This only counts down between its messages.
   * @param {number} seconds
   * @param {boolean} ticking
   */
  #clock(seconds, ticking) {
    const clock = el("span", { class: "clock", role: "timer" });
    const since = performance.now();
    const tick = () => {
      const left = seconds - (performance.now() - since) / 1000;
      clock.textContent = clockText(left);
      clock.classList.toggle("low", left < LOW_SECONDS);
    };
    tick();
    if (ticking) this.#timer = setInterval(tick, TICK_MS);
    return clock;
  }
}
