// A table with a game on it, for a player or a watcher.

import { say } from "../catalogue.js";
import { Connection } from "../connection.js";
import { button, header, iconButton, languageChoice } from "../controls.js";
import { el, refill } from "../dom.js";
import { showCard } from "../game/card.js";
import { MoveList } from "../game/moves.js";
import { SeatList } from "../game/seats.js";
import { helpSheet, inviteSheet, movesSheet, resignSheet, sitSheet } from "../game/sheets.js";
import { icon } from "../icons.js";
import { announce, closeSheet, openSheet, toast } from "../notices.js";
import { knownTable, rememberTable } from "../storage.js";
import { soundButton, TableView } from "../table/view.js";
import { refusalNotice } from "./refusal.js";

/** @import { Outgoing } from "../connection.js" */
/** @import { Child } from "../dom.js" */
/** @import { GameView, PressKey, Refused, ServerMessage, TurnView, Welcome } from "../protocol.js" */

/** @type {Record<string, PressKey["key"] | undefined>} */
const KEYS = {
  arrowleft: "left",
  arrowright: "right",
  arrowup: "up",
  arrowdown: "down",
  enter: "enter",
  " ": "enter",
  escape: "escape",
  f: "f",
};

/** @type {import("../main.js").Screen} */
export const gameScreen = (address, signal) => new GameScreen(address, signal).element;

class GameScreen {
  /** @type {Welcome | null} */
  #welcome = null;
  /** @type {GameView | null} */
  #game = null;
  /** @type {TurnView[] | null} */
  #turns = null;
  /** @type {number | null} The turn that is being looked back at. */
  #past = null;
  /** @type {HTMLDialogElement | null} A sheet that holds only until the game changes. */
  #transientSheet = null;
  #lost = false;
  #toolIsFresh = false;
  #wantsHint;
  #id;
  #connection;
  #table;
  #seats;
  #moves = new MoveList((turn) => this.#send({ type: "ask_past", turn }));
  #status = el("span", { class: "status" }, say("page.connecting"));
  #card = el("section", { class: "card", tabindex: 0, "aria-label": say("new.referee") });
  #summary = el("p", { class: "note summary" });
  #actions = el("div", { class: "actions" });

  /** @param {Outgoing} message */
  #send = (message) => this.#connection.send(message);

  /** @param {URLSearchParams} address @param {AbortSignal} signal */
  constructor(address, signal) {
    const id = (this.#id = address.get("table") ?? "");
    this.#wantsHint = address.has("hint");
    if (this.#wantsHint) history.replaceState(null, "", `#table=${id}`);
    this.#seats = new SeatList(signal);
    this.#table = new TableView(say("page.table_keys"), this.#send, signal);
    this.#table.onPress = () => this.#lookBack(null);
    this.#table.onTool = () => {
      this.#toolIsFresh = true;
      this.#show();
    };
    this.#table.onKey = (event) => this.#takeKey(event.key.toLowerCase());
    const help = iconButton("help", say("help.title"), () => this.#game && helpSheet(this.#game));
    this.element = el(
      "div",
      { class: "tabletop game" },
      header(this.#status, soundButton(), help),
      this.#seats.element,
      this.#table,
      this.#card,
      this.#summary,
      this.#moves.element,
      this.#actions,
    );
    this.#connection = new Connection(
      `api/tables/${encodeURIComponent(id) || "-"}/socket`,
      {
        onMessage: (message) => this.#receive(message),
        onLost: () => this.#lose(),
        token: () => knownTable(id)?.token,
      },
      signal,
    );
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    switch (message.type) {
      case "welcome":
        this.#welcome = message;
        return rememberTable(this.#id, { token: message.token });
      case "stage":
        return this.#table.setStage(message);
      case "frame":
        return this.#table.setFrame(message);
      case "history":
        return this.#setTurns(message.turns);
      case "game_view":
        return this.#setGame(message);
      case "past":
        this.#table.setPast(message.frame);
        return this.#lookBack(message.turn);
      case "legal_moves":
        if (message.revision === this.#game?.revision)
          this.#transientSheet = movesSheet(message, this.#send);
        return;
      case "refused":
        return this.#refuse(message);
    }
  }

  #lose() {
    if (!this.#lost) announce(say("page.reconnecting"));
    this.#lost = true;
    this.#table.interrupt();
    this.#show();
  }

  /** @param {Refused} refusal */
  #refuse(refusal) {
    if (!refusal.final) return toast(refusal.text);
    closeSheet();
    this.element.replaceWith(refusalNotice(refusal));
  }

  /** @param {TurnView[]} turns */
  #setTurns(turns) {
    const known = this.#turns?.length ?? turns.length;
    turns.slice(known).forEach((turn) => announce(turn.spoken));
    this.#turns = turns;
    if (turns.length < known) this.#lookBack(null);
    this.#show();
  }

  /** @param {GameView} game */
  #setGame(game) {
    const before = this.#game;
    this.#game = game;
    this.#lost = false;
    this.#seats.show(game);
    this.#toolIsFresh &&= game.card.text === before?.card.text;
    // One player's choice of tool is not the next one's.
    const [mover, last] = [game, before].map((each) => each?.seats.findIndex((it) => it.active));
    if (mover !== last) this.#table.tool = "slide";
    if (game.revision !== before?.revision || game.phase !== before.phase) {
      const names = game.seats.map(({ name }) => name);
      rememberTable(this.#id, { names, over: game.phase === "over" });
      if (game.phase !== "waiting") this.#transientSheet?.close();
    }
    if (!before && game.phase === "waiting") {
      if (this.#seated) this.#invite();
      else if (game.can.includes("sit")) this.#sit();
    }
    if (this.#wantsHint && game.can.includes("hint")) {
      this.#wantsHint = false;
      this.#send({ type: "ask_hint" });
    }
    this.#announceChanges(game, before);
    this.#show();
  }

  /**
   * Verdicts are left out, since their turns speak them, and so is advice to others.
   * @param {GameView} game
   * @param {GameView | null} before
   */
  #announceChanges({ status, card, offer, can, phase }, before) {
    if (status !== before?.status) announce(status);
    if (offer && offer.text !== before?.offer?.text) announce(offer.text);
    const fresh = card.text !== before?.card.text || card.headline !== before.card.headline;
    const forUs = can.includes("move") || phase === "over";
    if (!fresh || !forUs || card.text === this.#turns?.at(-1)?.card.text) return;
    announce(card.headline);
    announce(card.text);
  }

  get #seated() {
    return this.#game?.seats.some(({ mine }) => mine) ?? false;
  }

  /** @param {GameView["can"][number]} action */
  #can(action) {
    return !this.#lost && (this.#game?.can.includes(action) ?? false);
  }

  /** @param {number | null} turn */
  #lookBack(turn) {
    if (turn === null && this.#past === null) return;
    this.#past = turn;
    if (turn === null) this.#table.setPast(null);
    this.#show();
  }

  /** @param {string} name */
  #takeKey(name) {
    const key = KEYS[name];
    if (key && this.#past !== null) this.#lookBack(null);
    else if (key && this.#can("move")) this.#send({ type: "press_key", key });
    else if (name === "h" && this.#can("hint")) this.#send({ type: "ask_hint" });
    else if (name === "b" && this.#can("hand_back")) this.#send({ type: "hand_turn_back" });
    else if (name === "l" && this.#can("move")) this.#send({ type: "ask_moves" });
    else return false;
    return true;
  }

  #invite() {
    if (!this.#welcome) return;
    const sheet = inviteSheet(this.#welcome);
    if (this.#game?.phase === "waiting") this.#transientSheet = sheet;
  }

  #sit() {
    if (this.#game) this.#transientSheet = sitSheet(this.#game, this.#send);
  }

  #show() {
    const game = this.#game;
    const turns = this.#turns ?? [];
    this.#showBanner();
    if (!game) return;
    // At the end the banner has the result.
    this.#status.textContent = game.phase === "over" ? say("start.title") : game.status;
    this.#status.classList.toggle("mine", this.#can("move"));
    document.title = `${game.status} · ${say("start.title")}`;
    const watchers = game.watchers > 0 && say("invite.watchers", { n: game.watchers });
    this.#summary.textContent = [watchers, game.summary].filter(Boolean).join(" · ");
    const theirs = game.seats.some(({ active, mine }) => active && !mine);
    this.#table.awaitsTurn = this.#seated && game.phase === "playing" && theirs;
    this.#table.allow({
      move: this.#can("move"),
      flip: game.flips,
      flicks: game.flicking,
      tools: this.#seated && game.phase === "playing" && this.#past === null,
    });
    this.#moves.show(turns, this.#past);
    showCard(this.#card, turns[this.#past ?? -1]?.card ?? this.#howToFlick ?? game.card);
    this.#showActions();
  }

  /** From the choice of Flick until the card has news. */
  get #howToFlick() {
    if (this.#table.tool !== "flick" || !this.#game || !this.#toolIsFresh) return null;
    const [headline, text] = [say("advice.flick_begin_title"), say("advice.flick_how")];
    return { headline, text, coin: null, picture: null, foul: false, look: null };
  }

  #showBanner() {
    const game = this.#game;
    const state = [
      this.#lost,
      this.#past,
      this.#turns?.length,
      game?.offer,
      game?.phase,
      game?.status,
      game?.can,
    ];
    refill(this.#table.banner, state, () => this.#banner());
  }

  /**
   * The one thing that most needs saying over the table.
   * @returns {Child[]}
   */
  #banner() {
    const game = this.#game;
    /** @param {string} text */
    const line = (text) => el("p", {}, text);
    const primary = { class: "primary" };
    if (this.#lost) return [line(say("page.reconnecting"))];
    if (game?.offer && this.#seated) {
      const { question, text, agreed } = game.offer;
      const decline = () => this.#send({ type: "decline" });
      if (agreed) return [line(text), button(say("invite.withdraw"), decline)];
      return [
        line(text),
        button(say("invite.decline"), decline),
        button(say("invite.agree"), () => this.#send({ type: "propose", question }), primary),
      ];
    }
    if (this.#turns && this.#past !== null) {
      const n = this.#turns[this.#past]?.number;
      const total = this.#turns.filter(({ number }) => number).length;
      return [
        line(n ? say("past.move", { n, total }) : say("past.retried")),
        button(say("past.back"), () => this.#lookBack(null), primary),
      ];
    }
    if (game?.phase === "waiting") {
      return [
        line(say("page.waiting")),
        this.#can("sit") && !this.#seated
          ? button(say("page.sit"), () => this.#sit(), primary)
          : button(say("page.invite"), () => this.#invite(), primary),
      ];
    }
    if (this.#can("hand_back")) {
      const handBack = () => this.#send({ type: "hand_turn_back" });
      return [button(say("play.hand_back"), handBack, { icon: "handBack" })];
    }
    if (game?.phase !== "over") return [];
    const rematch = () => this.#send({ type: "propose", question: "rematch" });
    return [
      el("h2", {}, game.status),
      this.#can("rematch") && button(say("ending.again"), rematch, primary),
    ];
  }

  #showActions() {
    const listed = this.element.classList.contains("listing");
    const state = [this.#can("hint"), this.#can("take_back"), this.#seated, listed];
    refill(this.#actions, state, () => [
      this.#seated &&
        button(say("play.hint"), () => this.#send({ type: "ask_hint" }), {
          icon: "hint",
          disabled: !this.#can("hint"),
        }),
      this.#seated &&
        button(
          say("page.take_back"),
          () => this.#send({ type: "propose", question: "take_back" }),
          { icon: "undo", disabled: !this.#can("take_back") },
        ),
      button(say("replay.moves"), () => this.#toggleMoves(), {
        icon: "list",
        class: "lister",
        "aria-expanded": String(listed),
      }),
      button(say("page.more"), () => this.#openMenu(), { icon: "more" }),
    ]);
  }

  /** A small screen has room for the move list only on request. */
  #toggleMoves() {
    if (!this.element.classList.toggle("listing")) this.#lookBack(null);
    this.#moves.scrollToEnd();
    this.#showActions();
  }

  #openMenu() {
    const [game, welcome] = [this.#game, this.#welcome];
    if (!game || !welcome) return;
    const { resign } = game;
    const menu = el(
      "div",
      { class: "menu" },
      this.#can("move") &&
        button(say("page.choose_move"), () => this.#send({ type: "ask_moves" }), { icon: "list" }),
      this.#can("sit") && button(say("page.sit"), () => this.#sit(), { icon: "friends" }),
      button(say("page.invite"), () => this.#invite(), { icon: "share" }),
      el(
        "a",
        { class: "button", href: welcome.record, download: true },
        icon("download"),
        say("page.record"),
      ),
      el("a", { class: "button", href: "#new" }, icon("plus"), say("play.new")),
      resign !== null &&
        button(say("play.resign"), () => resignSheet(game, resign, this.#send), { icon: "resign" }),
    );
    openSheet(
      say("page.more"),
      el("p", { class: "note" }, this.#summary.textContent),
      menu,
      languageChoice(),
    );
  }
}
