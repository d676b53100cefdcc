// The cards that open over a game.

import { say } from "../catalogue.js";
import { button, nameField, note, seatBadge } from "../controls.js";
import { el } from "../dom.js";
import { linkControls } from "../links.js";
import { closeSheet, openSheet } from "../notices.js";
import { ruleCard } from "../screens/rules.js";
import { recall, remember } from "../storage.js";

/** @import { Outgoing } from "../connection.js" */
/** @import { GameView, LegalMoves, Welcome } from "../protocol.js" */
/** @typedef {(message: Outgoing) => void} Send */

/** @param {Send} send @param {Outgoing} message */
const sendAndClose = (send, message) => () => {
  send(message);
  closeSheet();
};

/** @param {Welcome} welcome */
export function inviteSheet({ link, qr }) {
  const [field, buttons, warning] = linkControls(link);
  return openSheet(
    say("page.invite"),
    el(
      "div",
      { class: "invitation" },
      el("img", { src: qr, alt: say("page.qr") }),
      el("div", { class: "stack" }, el("p", {}, say("page.invite_how")), field, buttons),
    ),
    warning,
  );
}

/** @param {GameView} game @param {Send} send */
export function sitSheet(game, send) {
  let name = recall("name", "");
  const open = game.seats.flatMap((seat, index) => (seat.kind === "open" ? [index] : []));
  /** @param {number} seat */
  function sit(seat) {
    remember("name", name);
    sendAndClose(send, { type: "sit", seat, name })();
  }
  const seated = game.seats.flatMap((seat, index) =>
    seat.kind === "open"
      ? []
      : [el("span", { class: "guest" }, seatBadge(index), el("bdi", {}, seat.name))],
  );
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    sit(open[0]);
  }
  return openSheet(
    say("page.sit"),
    seated.length > 0 && el("p", { class: "guests" }, say("page.at_table"), ...seated),
    note(game.summary),
    el(
      "form",
      { class: "stack", onsubmit },
      nameField(name, (typed) => (name = typed)),
      ...open.map((seat) =>
        button(say("page.sit_at", { n: seat + 1 }), () => sit(seat), {
          class: seat === open[0] && "primary",
        }),
      ),
    ),
    button(say("page.watch"), closeSheet),
  );
}

/** @param {GameView} game @param {number} seat @param {Send} send */
export function resignSheet(game, seat, send) {
  const alone = game.seats.filter(({ mine }) => mine).length === 1;
  return openSheet(
    say("play.resign"),
    el(
      "p",
      {},
      alone ? say("play.resign_ask_you") : say("play.resign_ask", { name: game.seats[seat].name }),
    ),
    el(
      "div",
      { class: "row" },
      button(say("sheet.cancel"), closeSheet),
      button(say("play.resign"), sendAndClose(send, { type: "resign", seat }), { class: "danger" }),
    ),
  );
}

/**
 * Every legal move as a button, for those who cannot see or drag the coins.
 * @param {LegalMoves} legal
 * @param {Send} send
 */
export function movesSheet({ moves }, send) {
  return openSheet(
    say("page.choose_move"),
    el(
      "div",
      { class: "menu" },
      ...moves.map(({ label }, index) =>
        button(label, sendAndClose(send, { type: "play_move", index })),
      ),
    ),
  );
}

/** @param {GameView} game */
export function helpSheet(game) {
  /** @param {{title: string, text: string}[]} entries */
  const list = (entries) =>
    el(
      "dl",
      {},
      ...entries.flatMap(({ title, text }) => [el("dt", {}, title), el("dd", {}, text)]),
    );
  const gestures = ["drag", "tap", "push", "flick", "flip", "zoom", "keys"].map((name) => {
    const [title, text] = say(`page_gesture.${name}`).split(" | ");
    return { title, text };
  });
  const sheet = openSheet(
    say("help.title"),
    ruleCard(),
    el("h3", {}, say("in_force.title")),
    list(game.rules),
    el("h3", {}, say("page.moving")),
    list(gestures),
    el("a", { class: "button", href: "#rules" }, say("page.card")),
  );
  sheet.classList.add("wide");
}
