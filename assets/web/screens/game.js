// A table with a game on it, for a player or a watcher.

import { copyTable } from "../api.js";
import { say } from "../catalogue.js";
import { Connection } from "../connection.js";
import { button, header, iconButton, languageChoice } from "../controls.js";
import { el, refill } from "../dom.js";
import { RefereeCard } from "../game/card.js";
import { helpSheet } from "../game/help.js";
import { keyMessage, pickingKey } from "../game/keys.js";
import { keepingNote } from "../game/list.js";
import { MoveList } from "../game/moves.js";
import { SeatList } from "../game/seats.js";
import {
  askSeatSheet,
  inviteSheet,
  leaveSheet,
  movesSheet,
  resignSheet,
  sitSheet,
} from "../game/sheets.js";
import { icon } from "../icons.js";
import { announce, closeSheet, dismissToast, messageOf, openSheet, toast } from "../notices.js";
import { lessonOffer } from "../solo/waiting-table.js";
import { knownTable, rememberTable, shareToken } from "../storage.js";
import { soundButton, TableView } from "../table/view.js";
import { refusalNotice } from "./refusal.js";

/** @import { Outgoing } from "../connection.js" */
/** @import { GameSheet } from "../game/sheets.js" */
/** @import { Child } from "../dom.js" */
/** @import { GameView, HelpView, Refused, Series, ServerMessage, TurnView, Welcome } from "../protocol.js" */

const PICTURE_PATIENCE = 4000; // ms, after which play goes on with plain coins
const NOTICE_READ = 2000; // ms, after which a notice goes as soon as the game moves on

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
  /** @type {GameSheet | null} */
  #sheet = null;
  /** @type {Series | null} */
  #series = null;
  /** @type {HelpView | null} */
  #help = null;
  #lost = false;
  #silent = false;
  /** Whether the coins can be seen. */
  #toolIsFresh = false;
  #wantsHint;
  #id;
  #connection;
  #table;
  #seats;
  #moves = new MoveList((turn) => this.#askPast(turn));
  #status = el("span", { class: "status" }, say("page.connecting"));
  #card;
  #summary = el("p", { class: "note summary" });
  #actions = el("div", { class: "actions" });

  /** @param {Outgoing} message */
  #send = (message) => this.#connection.send(message);

  /** @param {URLSearchParams} address @param {AbortSignal} signal */
  constructor(address, signal) {
    const id = (this.#id = address.get("table") ?? "");
    this.#wantsHint = address.has("hint");
    if (this.#wantsHint) rememberTable(id, { hint: true });
    const token = address.get("token") ?? "";
    if (/^[\w-]{22,64}$/.test(token)) shareToken(id, token);
    if (this.#wantsHint || token) history.replaceState(null, "", `#table=${id}`);
    this.#seats = new SeatList(signal);
    this.#card = new RefereeCard(signal);
    this.#table = new TableView(say("page.table_keys"), this.#send, signal);
    this.#table.onPress = () => this.#returnToPresent();
    this.#table.onPictured = () => this.#seePictures();
    this.#table.onTool = () => {
      this.#toolIsFresh = true;
      this.#show();
    };
    this.#table.onKey = (event) => this.#takeKey(event);
    const help = iconButton("help", say("help.title"), () => this.#help && helpSheet(this.#help));
    this.element = el(
      "div",
      { class: "tabletop game" },
      header(this.#status, soundButton(), help),
      this.#seats.element,
      this.#table,
      this.#card.element,
      this.#summary,
      this.#moves.element,
      this.#actions,
    );
    this.#connection = new Connection(
      `api/tables/${encodeURIComponent(id) || "-"}/socket`,
      {
        onMessage: (message) => this.#receive(message),
        onLost: () => this.#lose(),
        onSilence: (silent) => this.#setSilent(silent),
        token: () => knownTable(id)?.token,
        ready: () => this.#ready,
      },
      signal,
    );
    document.addEventListener("visibilitychange", () => this.#tellReady(), { signal });
  }

  get #ready() {
    return this.#table.pictured && !document.hidden;
  }

  #tellReady() {
    this.#send({ type: "set_ready", ready: this.#ready });
  }

  #seePictures() {
    this.#tellReady();
    this.#show();
  }

  /** @param {boolean} silent */
  #setSilent(silent) {
    if (silent === this.#silent) return;
    this.#silent = silent;
    this.#show();
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    switch (message.type) {
      case "welcome":
        this.#welcome = message;
        return rememberTable(this.#id, { token: message.token, hidden: false });
      case "help_view":
        this.#help = message;
        return;
      case "series":
        this.#series = message;
        return this.#show();
      case "stage":
        setTimeout(() => this.#seePictures(), PICTURE_PATIENCE);
        return this.#table.setStage(message);
      case "frame":
        return this.#table.setFrame(message);
      case "history":
        return this.#setTurns(message.turns);
      case "game_view":
        return this.#setGame(message);
      case "past":
        if (message.turn === this.#past) this.#table.setPast(message.frame);
        return;
      case "legal_moves":
        if (message.revision === this.#game?.revision)
          this.#sheet = movesSheet(message, this.#send);
        return;
      case "refused":
        return this.#refuse(message);
    }
  }

  #lose() {
    if (!this.#lost) announce(say("page.reconnecting"));
    this.#lost = true;
    this.#silent = false;
    this.#lookBack(null);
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
    if (game.revision !== before?.revision && before) dismissToast(NOTICE_READ);
    if (this.#sheet?.dialog.open && !this.#sheet.follow(game)) this.#sheet.dialog.close();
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
    return !this.#lost && this.#table.pictured && (this.#game?.can.includes(action) ?? false);
  }

  /**
   * The table is closed to touches at once, and not only when the old position arrives.
   * @param {number} turn
   */
  #askPast(turn) {
    if (!this.#lost) this.#lookBack(turn);
    this.#send({ type: "ask_past", turn });
  }

  /** Whether an earlier position was on show. */
  #returnToPresent() {
    const looking = this.#past !== null;
    this.#lookBack(null);
    return looking;
  }

  /**
   * An action is made in the present.
   * @param {Outgoing} message
   */
  #act = (message) => {
    this.#lookBack(null);
    return this.#send(message);
  };

  /** @param {number | null} turn */
  #lookBack(turn) {
    if (turn === null && this.#past === null) return;
    this.#past = turn;
    if (turn === null) this.#table.setPast(null);
    this.#show();
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    if (pickingKey(event) && this.#returnToPresent()) return true;
    const message = keyMessage(event, (action) => this.#can(action));
    if (message) this.#act(message);
    return Boolean(message);
  }

  #invite() {
    if (this.#welcome && this.#game) this.#sheet = inviteSheet(this.#welcome, this.#game);
  }

  #sit() {
    if (this.#game) this.#sheet = sitSheet(this.#game, this.#send, lessonOffer(this.#id));
  }

  #askSeat() {
    if (this.#game) this.#sheet = askSeatSheet(this.#game, this.#send);
  }

  /** @param {number} seat */
  async #playCopy(seat) {
    try {
      location.replace(`#table=${await copyTable(this.#id, seat)}`);
    } catch (error) {
      toast(messageOf(error));
    }
  }

  /**
   * A link to another game of this series, where this device has the same seats.
   * @param {string} id
   * @param {string} label
   */
  #gameLink(id, label, primary = false) {
    const onclick = () => shareToken(id, this.#welcome?.token ?? "");
    const attributes = {
      class: `button${primary ? " primary" : ""}`,
      href: `#table=${id}`,
      onclick,
    };
    return el("a", attributes, !primary && icon("undo"), label);
  }

  /** @param {GameView} game */
  #statusLine(game) {
    if (this.#silent) return say("line.silent");
    if (!this.#table.pictured) return say("line.loading");
    return game.phase === "over" ? say("start.title") : game.status; // the banner has the result
  }

  #show() {
    const game = this.#game;
    const turns = this.#turns ?? [];
    this.#showBanner();
    if (!game) return;
    this.#status.textContent = this.#statusLine(game);
    this.#status.classList.toggle("mine", this.#can("move") && !this.#silent);
    document.title = `${game.status} · ${say("start.title")}`;
    const watchers = game.watchers > 0 && say("invite.watchers", { n: game.watchers });
    this.#summary.textContent = [watchers, game.summary].filter(Boolean).join(" · ");
    const theirs = game.seats.some(({ active, mine }) => active && !mine);
    this.#table.awaitsTurn = this.#seated && game.phase === "playing" && theirs;
    this.#table.allow({
      move: this.#can("move") && this.#past === null,
      flip: this.#can("flip"),
      flicks: game.flicking,
      tools: this.#seated && game.phase === "playing" && this.#past === null,
    });
    this.#moves.show(turns, this.#past);
    const past = turns[this.#past ?? -1]?.card;
    const card = past ?? this.#howToFlick ?? game.card;
    this.#card.show(card, past ? null : game.own_card);
    const listed = past || card.text === turns.at(-1)?.card.text;
    this.#card.element.classList.toggle("listed", Boolean(listed));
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
      game?.notice,
      this.#series,
      this.#table.pictured,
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
    const primary = { class: "primary", "data-once": true };
    if (this.#lost) return [line(say("page.reconnecting"))];
    if (game?.offer) {
      const { question, text, agreed, unanswerable: seat } = game.offer;
      const decline = () => this.#send({ type: "decline" });
      const copy = seat !== null && button(say("seats.copy"), () => this.#playCopy(seat), primary);
      if (agreed) return [line(text), button(say("invite.withdraw"), decline), copy];
      return [
        line(text),
        button(say("invite.decline"), decline),
        button(say("invite.agree"), () => this.#act({ type: "agree", question }), primary),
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
    const askSeat = this.#can("ask_seat") && button(say("seats.ask"), () => this.#askSeat());
    if (game?.phase === "waiting") {
      return [
        line(game.turns ? say("seats.resumes") : say("page.waiting")),
        askSeat,
        game.can.includes("sit")
          ? button(say("page.sit"), () => this.#sit(), primary)
          : button(say("page.invite"), () => this.#invite(), primary),
        !game.turns && lessonOffer(this.#id),
      ];
    }
    if (this.#can("hand_back")) {
      const handBack = () => this.#send({ type: "hand_turn_back" });
      return [button(say("play.hand_back"), handBack, { icon: "handBack" })];
    }
    if (game?.phase !== "over") return game?.notice ? [line(game.notice), askSeat] : [];
    const latest = this.#series?.latest;
    const rematch = () => this.#send({ type: "propose", question: "rematch" });
    return [
      el("h2", {}, game.status),
      game.notice && line(game.notice),
      game.turns > 0 &&
        el("a", { class: "button", href: `#review=${this.#id}` }, say("ending.review")),
      this.#can("rematch") && button(say("ending.again"), rematch, primary),
      latest && this.#gameLink(latest, say("seats.latest"), true),
    ];
  }

  #showActions() {
    const listed = this.element.classList.contains("listing");
    const state = [this.#can("hint"), this.#can("take_back"), this.#seated, listed];
    refill(this.#actions, state, () => [
      this.#seated &&
        button(say("play.hint"), () => this.#act({ type: "ask_hint" }), {
          icon: "hint",
          disabled: !this.#can("hint"),
        }),
      this.#seated &&
        button(say("page.take_back"), () => this.#takeBack(), {
          icon: "undo",
          disabled: !this.#can("take_back"),
          "data-once": true,
        }),
      button(say("replay.moves"), () => this.#toggleMoves(), {
        icon: "list",
        class: "lister",
        "aria-expanded": String(listed),
      }),
      button(say("page.more"), () => this.#openMenu(), { icon: "more" }),
    ]);
  }

  /** The keys go back to the table, or the next Enter would take back another move. */
  #takeBack() {
    this.#table.canvas.focus();
    this.#act({ type: "propose", question: "take_back" });
  }

  /** A small screen has room for the move list only on request. */
  #toggleMoves() {
    if (!this.element.classList.toggle("listing")) this.#lookBack(null);
    this.#moves.scrollToCurrent();
    this.#showActions();
  }

  #openMenu() {
    if (!this.#game) return;
    const menu = el("div", { class: "menu" });
    /** @param {GameView} game */
    const follow = (game) => {
      const offered = ["move", "sit", "ask_seat", "leave"].map((it) =>
        game.can.some((can) => can === it),
      );
      refill(menu, [offered, game.resign, this.#series], () => this.#menuItems(game));
      return true;
    };
    follow(this.#game);
    const dialog = openSheet(
      say("page.more"),
      el("p", { class: "note" }, this.#summary.textContent),
      menu,
      this.#game.phase === "over" && keepingNote(),
      languageChoice(),
    );
    this.#sheet = { dialog, follow };
  }

  /**
   * Those that come and go are last, so that the others stay where they are.
   * @param {GameView} game
   */
  #menuItems({ can, resign }) {
    const previous = this.#series?.previous;
    const askToResign = () => {
      if (this.#game && resign !== null) this.#sheet = resignSheet(this.#game, resign, this.#send);
    };
    return [
      button(say("page.invite"), () => this.#invite(), { icon: "share" }),
      el(
        "a",
        { class: "button", href: this.#welcome?.record, download: true },
        icon("download"),
        say("page.record"),
      ),
      previous && this.#gameLink(previous, say("seats.previous")),
      el("a", { class: "button", href: "#new" }, icon("plus"), say("play.new")),
      can.includes("sit") && button(say("page.sit"), () => this.#sit(), { icon: "friends" }),
      can.includes("ask_seat") &&
        button(say("seats.ask"), () => this.#askSeat(), { icon: "friends" }),
      can.includes("leave") &&
        button(say("seats.leave"), () => (this.#sheet = leaveSheet(this.#send)), {
          icon: "friends",
        }),
      resign !== null && button(say("play.resign"), askToResign, { icon: "resign" }),
      can.includes("move") &&
        button(say("page.choose_move"), () => this.#act({ type: "ask_moves" }), { icon: "list" }),
    ];
  }
}
