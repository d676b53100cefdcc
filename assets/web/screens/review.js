// A finished game: its moves, the chances, its mistakes and the better lines.

import { say } from "../catalogue.js";
import { button, header, iconButton } from "../controls.js";
import { el, refill } from "../dom.js";
import { RefereeCard } from "../game/card.js";
import { MoveList } from "../game/moves.js";
import { SeatList } from "../game/seats.js";
import { announce } from "../notices.js";
import { ChancesGraph } from "../solo/graph.js";
import { SoloTable } from "../solo/solo-table.js";
import { tableAddress, waitingTable } from "../solo/waiting-table.js";
import { icon } from "../icons.js";
import { knownTable } from "../storage.js";

/** @import { Child } from "../dom.js" */
/** @import { Command, ReviewView, ServerMessage, TurnView } from "../protocol.js" */

/** @type {Record<string, Command["name"] | undefined>} */
const KEYS = {
  arrowleft: "back",
  arrowright: "forward",
  " ": "play_or_pause",
  h: "hint",
  n: "next_mistake",
  enter: "show_better",
  escape: "leave_line",
};

/** @type {import("../main.js").Screen} */
export function reviewScreen(address, signal) {
  const [[kind, id]] = address;
  /** @type {ReviewView | null} */
  let review = null;
  /** @type {TurnView[]} */
  let turns = [];

  /** @param {number} played */
  const goTo = (played) => solo.send({ type: "go_to", played });
  const count = el("small");
  const seats = new SeatList(signal);
  const card = new RefereeCard(signal);
  const finding = el("section", { class: "finding" });
  const moves = new MoveList((turn) => goTo(turn + 1));
  const graph = new ChancesGraph(goTo);
  const transport = el("div", { class: "transport" });
  const label = say("solo.review_keys");
  const solo = new SoloTable({ kind, name: id, label, onMessage, show }, signal);
  const { command } = solo;

  /** @param {ServerMessage} message */
  function onMessage(message) {
    if (message.type === "history") {
      turns = message.turns;
    } else if (message.type === "retry_after") {
      location.hash = `#retry=${encodeURIComponent(id)}&turns=${message.turns}`;
    } else if (message.type === "review_view") {
      const { card, banner } = message;
      if (card.text !== review?.card.text) announce(`${card.headline}: ${card.text}`);
      if (banner && banner.headline !== review?.banner?.headline) announce(banner.headline);
      review = message;
    }
  }

  /**
   * The mistake or the line on show, or else what the analysis has found.
   * @param {ReviewView} shown
   * @returns {Child[]}
   */
  function found({ banner, analysis, can }) {
    /** @param {ReviewView["can"][number] & Command["name"]} name @param {string} text */
    const offer = (name, text, primary = false) =>
      can.includes(name) && button(text, command(name), { class: primary && "primary" });
    if (banner) {
      return [
        el("p", {}, el("b", {}, banner.headline), banner.text),
        offer("leave_line", say("review.back")),
        offer("show_better", say("review.show"), true),
        offer("retry", say("review.retry")),
      ];
    }
    if (!analysis) return [];
    return [
      el("p", {}, analysis.summary),
      offer("next_mistake", say("solo.next_mistake"), true),
      analysis.progress !== null && el("progress", { value: analysis.progress }),
    ];
  }

  function show() {
    if (!review) return;
    const shown = review;
    const { banner, analysis, can, first, last, playing } = shown;
    count.textContent = shown.count;
    solo.screen.classList.toggle("on-line", shown.on_line);
    solo.view.allow({ move: false, flip: false, tools: false });
    seats.show({ ...shown, rematch: false });
    card.show(shown.card);
    finding.classList.toggle("mistake", Boolean(banner) && !shown.on_line);
    const offered = can.filter((name) => name !== "hint");
    refill(finding, [banner ?? analysis?.summary, offered], () => found(shown));
    moves.show(turns, shown.shown - 1, shown.on_line ? [] : analysis?.mistakes);
    graph.show(shown);
    const [atStart, atEnd] = [shown.shown === first, shown.shown === last];
    const mayHint = can.includes("hint");
    refill(transport, [first, last, atStart, atEnd, playing, mayHint], () => {
      /** @type {[HTMLButtonElement, boolean][]} */
      const buttons = [
        [iconButton("hint", say("solo.best_line"), command("hint")), !mayHint],
        [iconButton("first", say("solo.first"), () => goTo(first)), atStart],
        [iconButton("previous", say("solo.previous"), command("back")), atStart],
        playing
          ? [iconButton("pause", say("solo.pause"), command("play_or_pause")), false]
          : [iconButton("play", say("solo.play"), command("play_or_pause")), first === last],
        [iconButton("next", say("solo.next"), command("forward")), atEnd],
        [iconButton("last", say("solo.last"), () => goTo(last)), atEnd],
      ];
      return buttons.map(([each, disabled]) => {
        each.toggleAttribute("data-repeats");
        return Object.assign(each, { disabled });
      });
    });
  }

  solo.view.onKey = ({ key }) => {
    const name = KEYS[key.toLowerCase()];
    if (name) command(name)();
    else if (key === "Home" || key === "End") goTo(key === "Home" ? 0 : (review?.last ?? 0));
    else return false;
    return true;
  };

  const lister = iconButton("list", say("replay.moves"), () => {
    lister.ariaExpanded = String(solo.screen.classList.toggle("listing"));
    moves.scrollToCurrent();
  });
  lister.classList.add("lister");
  const toTable = say("solo.to_table");
  solo.screen.append(
    header(
      el("span", { class: "status" }, say("replay.title"), count),
      lister,
      el(
        "a",
        { class: "button bare", href: tableAddress(id), title: toTable, "aria-label": toTable },
        icon("close"),
      ),
    ),
    ...(knownTable(id) ? [waitingTable(id, signal)] : []),
    seats.element,
    solo.view,
    el("div", { class: "comment" }, finding, card.element, moves.element),
    graph.element,
    transport,
  );
  return solo.screen;
}
