// The cards that open over a game.

import { say } from "../catalogue.js";
import { button, nameField, note, seatBadge } from "../controls.js";
import { el, fill, refill } from "../dom.js";
import { linkControls } from "../links.js";
import { closeSheet, openSheet, toast } from "../notices.js";
import { recall, remember } from "../storage.js";

/** @import { Outgoing } from "../connection.js" */
/** @import { GameView, LegalMoves, SeatView, Welcome } from "../protocol.js" */
/** @typedef {(message: Outgoing) => Promise<boolean>} Send */
/**
 * `follow` brings the sheet up to date, and says whether it still applies.
 * @typedef {{dialog: HTMLDialogElement, follow: (game: GameView) => boolean}} GameSheet
 */

/**
 * The sheet stays open until the server has the message, so that a failure is seen for one.
 * @param {Send} send
 * @param {Outgoing} message
 */
const sendAndClose = (send, message) => async () => {
  const dialog = document.querySelector("dialog");
  if (!dialog || dialog.ariaBusy) return;
  dialog.ariaBusy = "true";
  if (await send(message)) dialog.close();
  dialog.ariaBusy = null;
};

/** @param {Welcome} welcome @param {GameView} opened @returns {GameSheet} */
export function inviteSheet(welcome, opened) {
  const links = [welcome, ...welcome.other_links];
  let shown = 0;
  const body = el("div", { class: "stack" });
  function show() {
    const { link, qr } = links[shown++ % links.length];
    const [field, buttons, warning] = linkControls(link);
    const other = links.length > 1 && button(say("invite.other"), show);
    fill(
      body,
      el(
        "div",
        { class: "invitation" },
        el("img", { src: qr, alt: say("page.qr") }),
        el("div", { class: "stack" }, el("p", {}, say("page.invite_how")), field, buttons, other),
      ),
      warning,
    );
  }
  show();
  const dialog = openSheet(say("page.invite"), body);
  return { dialog, follow: ({ phase }) => opened.phase !== "waiting" || phase === "waiting" };
}

/** @param {GameView} game @param {(seat: SeatView, index: number) => boolean} test */
const seatsWhere = (game, test) =>
  game.seats.flatMap((seat, index) => (test(seat, index) ? [index] : []));

/**
 * A seat that is taken meanwhile keeps its button, so that no other slides under a finger.
 * @param {GameView} opened
 * @param {Send} send
 * @param {import("../dom.js").Child} lesson what a newcomer is offered
 * @returns {GameSheet}
 */
export function sitSheet(opened, send, lesson) {
  let name = recall("name", "");
  let free = seatsWhere(opened, ({ kind }) => kind === "open");
  const offered = new Set(free);
  const [guests, buttons] = [el("p", { class: "guests" }), el("div", { class: "stack" })];
  /** @param {number} seat */
  function sit(seat) {
    remember("name", name);
    send({ type: "sit", seat, name });
  }
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    sit(free[0]);
  }
  /** @param {GameView} game */
  function follow(game) {
    free = seatsWhere(game, ({ kind }) => kind === "open");
    free.forEach((seat) => offered.add(seat));
    const taken = seatsWhere(game, (_, seat) => !offered.has(seat));
    const names = game.seats.map((seat) => seat.name);
    guests.hidden = !taken.length;
    refill(guests, [taken, names], () => [
      say("page.at_table"),
      ...taken.map((seat) =>
        el("span", { class: "guest" }, seatBadge(seat), el("bdi", {}, names[seat])),
      ),
    ]);
    refill(buttons, [free, names], () =>
      [...offered].map((seat) => {
        const values = { n: seat + 1, name: names[seat] };
        const label = free.includes(seat)
          ? say("page.sit_at", values)
          : say("seats.taken_by", values);
        const looks = { class: seat === free[0] && "primary", disabled: !free.includes(seat) };
        return button(label, () => sit(seat), looks);
      }),
    );
    const missed = !free.length && !game.seats.some(({ mine }) => mine);
    if (missed) toast(say("seats.all_taken"));
    return game.can.includes("sit");
  }
  follow(opened);
  const field = nameField(name, (typed) => (name = typed));
  const dialog = openSheet(
    say("page.sit"),
    guests,
    note(opened.summary),
    el(
      "div",
      { class: "stack sitting" },
      el("form", { class: "stack", onsubmit }, field, buttons),
      el("div", { class: "stack" }, lesson, button(say("page.watch"), closeSheet)),
    ),
  );
  return { dialog, follow };
}

/** @param {GameView} opened @param {Send} send @returns {GameSheet} */
export function askSeatSheet(opened, send) {
  const away = (/** @type {GameView} */ game) =>
    seatsWhere(game, ({ kind, online }) => kind === "person" && !online);
  const dialog = openSheet(
    say("seats.ask"),
    el("p", {}, say("seats.ask_how")),
    ...away(opened).map((seat) =>
      button(
        say("seats.i_am", { name: opened.seats[seat].name }),
        sendAndClose(send, { type: "ask_seat", seat }),
      ),
    ),
  );
  const follow = (/** @type {GameView} */ game) =>
    game.can.includes("ask_seat") && String(away(game)) === String(away(opened));
  return { dialog, follow };
}

/** @param {string} title @param {string} question @param {() => unknown} action */
function confirmSheet(title, question, action) {
  const answers = [
    button(say("sheet.cancel"), closeSheet),
    button(title, action, { class: "danger" }),
  ];
  return openSheet(title, el("p", {}, question), el("div", { class: "row" }, ...answers));
}

/** @param {Send} send @returns {GameSheet} */
export function leaveSheet(send) {
  const leave = sendAndClose(send, { type: "leave_seat" });
  const dialog = confirmSheet(say("seats.leave"), say("seats.leave_ask"), leave);
  return { dialog, follow: ({ can }) => can.includes("leave") };
}

/** @param {GameView} opened @param {number} seat @param {Send} send @returns {GameSheet} */
export function resignSheet(opened, seat, send) {
  const resign = sendAndClose(send, { type: "resign", seat });
  const dialog = confirmSheet(say("play.resign"), opened.resign_question, resign);
  return { dialog, follow: (game) => game.resign === seat };
}

/**
 * Every legal move as a button, for those who cannot see or drag the coins.
 * @param {LegalMoves} legal
 * @param {Send} send
 * @returns {GameSheet}
 */
export function movesSheet({ moves, revision }, send) {
  const dialog = openSheet(
    say("page.choose_move"),
    el(
      "div",
      { class: "menu" },
      ...moves.map(({ label }, index) =>
        button(label, sendAndClose(send, { type: "play_move", index })),
      ),
    ),
  );
  return { dialog, follow: (game) => game.revision === revision };
}
