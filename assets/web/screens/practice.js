// A lesson, a puzzle, or a game tried again from its review.

import { say } from "../catalogue.js";
import { button, header, iconButton } from "../controls.js";
import { el, refill } from "../dom.js";
import { RefereeCard } from "../game/card.js";
import { helpSheet } from "../game/help.js";
import { keyMessage } from "../game/keys.js";
import { SeatList } from "../game/seats.js";
import { movesSheet } from "../game/sheets.js";
import { announce } from "../notices.js";
import { rememberRulesKnown } from "../solo/progress.js";
import { addressOf, SoloTable } from "../solo/solo-table.js";
import { tableAddress, waitingTable } from "../solo/waiting-table.js";
import { soundButton } from "../table/view.js";

/** @import { CourseOrder, GameView, HelpView, ServerMessage, TurnView } from "../protocol.js" */

/** @type {import("../main.js").Screen} */
export function practiceScreen(address, signal) {
  const [[kind, name]] = address;
  const table = address.get("for");
  /** @type {GameView | null} */
  let game = null;
  /** @type {HelpView | null} */
  let help = null;
  /** @type {TurnView[] | null} */
  let turns = null;
  /** @type {CourseOrder | null} */
  let order = null;
  /** @type {import("../game/sheets.js").GameSheet | null} */
  let listedMoves = null;

  const title = el("span", { class: "status" }, say("page.connecting"));
  const teaching = el("p", { class: "teaching" });
  const task = el("section", { class: "task" });
  const seats = new SeatList(signal);
  const card = new RefereeCard(signal);
  const actions = el("div", { class: "actions" });
  const query = kind === "retry" ? { turns: address.get("turns") ?? "" } : undefined;
  const label = say("page.table_keys");
  const solo = new SoloTable({ kind, name, query, label, onMessage, show }, signal);

  /** @param {GameView["can"][number]} action */
  const can = (action) => solo.live && (game?.can.includes(action) ?? false);

  /** @param {ServerMessage} message */
  function onMessage(message) {
    if (message.type === "course_order") {
      order = message;
    } else if (message.type === "help_view") {
      help = message;
    } else if (message.type === "history") {
      message.turns.slice(turns?.length ?? Infinity).forEach(({ spoken }) => announce(spoken));
      turns = message.turns;
    } else if (message.type === "legal_moves" && message.revision === game?.revision) {
      listedMoves = movesSheet(message, solo.send);
    } else if (message.type === "game_view") {
      if (listedMoves && !listedMoves.follow(message)) listedMoves.dialog.close();
      const { text } = message.card;
      if (text && text !== game?.card.text && text !== turns?.at(-1)?.card.text) announce(text);
      game = message;
      if (order?.ends_rules && game.ending) rememberRulesKnown();
    }
  }

  /**
   * Back leads to the gallery, and not through every lesson before this one.
   * @param {string} text
   * @param {string} to
   */
  const onward = (text, to) => button(text, () => location.replace(to));

  /** @param {string} choice one of an ending's */
  function choiceButton(choice) {
    if (choice === "retry") return button(say("ending.retry"), solo.command("restart"));
    if (choice === "review") return onward(say("solo.to_review"), reviewAddress());
    if (choice === "list") return onward(say("ending.list"), addressOf(kind, table));
    const knowsEnough = choice === "game" || order?.ends_rules;
    if (table && knowsEnough) return onward(say("solo.to_table"), tableAddress(table));
    const flicks = name.endsWith("flick_game") ? "&flick" : "";
    if (choice === "game") return onward(say("ending.game"), `#new=computer${flicks}`);
    return onward(say("ending.next"), addressOf(order?.following ?? kind, table));
  }

  const reviewAddress = () => `#review=${encodeURIComponent(name)}`;

  function show() {
    if (!game) return;
    const { course, ending } = game;
    const heading = course?.title ?? (ending ? say("review.retry") : game.status);
    refill(title, heading, () => [heading, course?.lesson && el("small", {}, course.place)]);
    document.title = `${heading} · ${say("start.title")}`;
    if (course && refill(teaching, course.text, () => [course.text])) announce(course.text);
    const changed = refill(task, [course, ending], () => [
      ending ? el("h2", {}, ending.title) : course && el("p", { class: "goal" }, course.task),
    ]);
    if (changed && task.textContent) announce(task.textContent);
    task.classList.toggle("met", Boolean(ending) && ending?.choices[0] !== "retry");
    seats.element.hidden = Boolean(course);
    seats.show(game);
    solo.view.allow({
      move: can("move"),
      flip: can("flip"),
      tools: !ending && (!course || can("flip")),
      flicks: game.flicking,
    });
    card.element.hidden = !game.card.headline;
    card.show(game.card, game.own_card);
    refill(actions, [ending, order, can("hint"), can("undo")], () => {
      const undo = button(say("solo.undo"), solo.command("undo"), {
        icon: "undo",
        disabled: !can("undo"),
      });
      if (ending) {
        const [likeliest, ...others] = ending.choices.map(choiceButton);
        likeliest.classList.add("primary");
        return [...others, likeliest];
      }
      return [
        button(say("play.hint"), () => solo.send({ type: "ask_hint" }), {
          icon: "hint",
          disabled: !can("hint"),
        }),
        undo,
        button(say("ending.retry"), solo.command("restart"), { icon: "again" }),
        course
          ? button(say("ending.list"), () => location.replace(addressOf(kind, table)), {
              icon: "grid",
            })
          : button(say("ending.review"), () => location.replace(reviewAddress()), {
              icon: "graph",
            }),
      ];
    });
  }

  solo.view.onKey = (event) => {
    const message = keyMessage(event, can);
    if (message) solo.send(message);
    return Boolean(message);
  };
  const openHelp = () => help && helpSheet(help);
  solo.screen.append(
    header(title, soundButton(), iconButton("help", say("help.title"), openHelp)),
    ...(table ? [waitingTable(table, signal)] : []),
    seats.element,
    teaching,
    task,
    solo.view,
    card.element,
    actions,
  );
  return solo.screen;
}
