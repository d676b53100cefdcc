// A shared table that this device has stepped away from, for a lesson or a review.

import { say } from "../catalogue.js";
import { Connection } from "../connection.js";
import { el, refill } from "../dom.js";
import { icon } from "../icons.js";
import { announce } from "../notices.js";
import { knownTable } from "../storage.js";
import { isNewcomer } from "./progress.js";
import { addressOf } from "./solo-table.js";

/** @import { GameView } from "../protocol.js" */

const READING_MS = 1500;

/** @param {string} id */
export const tableAddress = (id) => `#table=${encodeURIComponent(id)}`;

/**
 * The way to the lessons for someone who has never played, from a table that waits for players.
 * @param {string} id
 */
export const lessonOffer = (id) =>
  isNewcomer(id) &&
  el(
    "a",
    { class: "button lesson", href: addressOf("lessons/join", id) },
    icon("learn"),
    el("span", {}, say("solo.never_played")),
  );

/** @param {GameView} game */
const isSeated = (game) => game.seats.some(({ mine }) => mine);

/** @param {GameView} game */
function news(game) {
  if (game.offer && !game.offer.agreed) return game.offer.text;
  if (game.phase === "waiting")
    return isSeated(game) ? say("solo.seat_kept") : say("solo.seat_free");
  if (game.phase === "over") return "";
  return isSeated(game) ? say("solo.ready") : say("solo.no_seat");
}

/**
 * A strip with the table's news. The device stays present there, and goes back once a game in
 * which it has a seat has begun.
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function waitingTable(id, signal) {
  const strip = el("div", { class: "waiting-table" });
  let timer = 0;

  /** @param {GameView} game */
  function show(game) {
    const text = news(game);
    const link = el("a", { class: "button", href: tableAddress(id) }, say("solo.to_table"));
    if (refill(strip, text, () => (text ? [el("p", {}, text), link] : [])) && text) announce(text);
    const begun = game.phase === "playing" && isSeated(game);
    strip.classList.toggle("ready", begun);
    if (begun) timer ||= setTimeout(() => location.replace(tableAddress(id)), READING_MS);
  }

  signal.addEventListener("abort", () => clearTimeout(timer));
  new Connection(
    `api/tables/${encodeURIComponent(id)}/socket`,
    {
      onMessage: (message) => message.type === "game_view" && show(message),
      onLost: () => {},
      token: () => knownTable(id)?.token,
      ready: () => false, // no clock starts before the player is back
    },
    signal,
  );
  return strip;
}
