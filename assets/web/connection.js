// A WebSocket that comes back by itself after a dropped network, a locked phone or a restart.

import { ANSWER_DUE, fetchNamedAddress } from "./api.js";
import { catalogue, say } from "./catalogue.js";
import { el } from "./dom.js";
import { openSheet, toast } from "./notices.js";
import { PROTOCOL, WITH_REVISION } from "./protocol.js";

/** @import { PageMessage, ServerMessage } from "./protocol.js" */
/**
 * A message without the fields that the connection fills in.
 * @template [T=PageMessage]
 * @typedef {T extends {seq: number} ? Omit<T, "seq" | "revision"> : never} Outgoing
 */
/**
 * @typedef {object} Listener
 * @property {(message: ServerMessage) => void} onMessage
 * @property {() => void} onLost
 * @property {(silent: boolean) => void} [onSilence] An answer is overdue, or has come after all.
 * @property {() => string | undefined} [token]
 * @property {() => boolean} [ready] Whether the player has the table in view.
 */
/**
 * A ping that awaits its answer. With `settle`, it follows an action, and confirms that.
 * @typedef {{timer: number, settle?: (done: boolean) => void, notice?: HTMLElement}} Ping
 */

// In ms.
const FIRST_RETRY = 250;
const SLOWEST_RETRY = 5000;
const QUIET = 5000; // with nothing heard, before a ping
const PATIENCE = 5000; // once an answer is overdue, before another socket is tried
const PATIENCE_ON_OPENING = { first: 4000, later: 15000 };

const FIRST_TRIES = 3;
/** These are no action by themselves, so their loss is not worth a word. */
const UNCONFIRMED = ["pointer_down", "pointer_move", "pointer_cancel", "set_language", "set_ready"];

/** Whether this browser has shown that it can open a socket to this server. */
let socketsWork = false;

export class Connection {
  revision = 0;
  /** @type {WebSocket | null} */
  #socket = null;
  #seq = 0;
  #timer = 0;
  #retry = FIRST_RETRY;
  #failures = 0;
  #ended = false;
  /** @type {Map<number, Ping>} By `seq`. */
  #pings = new Map();
  /** @type {HTMLDialogElement | undefined} */
  #advice;
  #route;
  #listener;

  /**
   * It lasts until `signal`.
   * @param {string} route
   * @param {Listener} listener
   * @param {AbortSignal} signal
   */
  constructor(route, listener, signal) {
    this.#route = route;
    this.#listener = listener;
    document.addEventListener("visibilitychange", () => this.#wake(), { signal });
    addEventListener("online", () => this.#wake(), { signal });
    signal.addEventListener("abort", () => this.#end());
    this.#open();
  }

  /**
   * Nothing is queued while the line is down, since the table may have moved on. The player is
   * told of an action that was not sent, or that the server does not confirm in time.
   * @param {Outgoing} message
   * @returns {Promise<boolean>} Whether the server has dealt with it.
   */
  async send(message) {
    const sent = this.#post(message);
    if (UNCONFIRMED.includes(message.type)) return sent;
    if (sent) return new Promise((settle) => this.#ping(settle));
    toast(say("line.not_sent"));
    return false;
  }

  /** @param {Outgoing} message */
  #post(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    const revision = WITH_REVISION.includes(message.type) ? this.revision : undefined;
    this.#socket.send(JSON.stringify({ revision, ...message, seq: ++this.#seq }));
    return true;
  }

  #open() {
    const url = new URL(this.#route, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(url));
    this.#seq = 0;
    socket.onopen = () => {
      socketsWork = true;
      this.#advice?.close();
      const hello = {
        type: "hello",
        protocol: PROTOCOL,
        language: catalogue.language,
        token: this.#listener.token?.() || null,
        touch: matchMedia("(pointer: coarse)").matches,
        ready: this.#listener.ready?.(),
      };
      socket.send(JSON.stringify(hello));
      this.#after(PATIENCE_ON_OPENING.later, () => this.#lose());
    };
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#lose();
    const { first, later } = PATIENCE_ON_OPENING;
    this.#after(socketsWork || this.#failures >= FIRST_TRIES ? later : first, () => this.#lose());
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#after(QUIET, () => this.#ping());
    if (message.type === "welcome") this.#retry = FIRST_RETRY;
    if (message.type === "game_view") this.revision = message.revision;
    if (message.type === "pong") this.#confirm(message.seq);
    if (message.type === "refused" && message.final) this.#end();
    this.#listener.onMessage(message);
  }

  /**
   * A socket can look open long after the network has gone. The server answers a ping once it has
   * handled and saved all that came before.
   * @param {Ping["settle"]} [settle]
   */
  #ping(settle) {
    if (!this.#post({ type: "ping" })) return;
    const overdue = () => {
      if (settle) ping.notice = toast(say("line.no_answer"));
      ping.timer = setTimeout(() => this.#lose(), PATIENCE);
      this.#listener.onSilence?.(true);
    };
    /** @type {Ping} */
    const ping = { timer: setTimeout(overdue, ANSWER_DUE), settle };
    this.#pings.set(this.#seq, ping);
  }

  /** @param {number} seq */
  #confirm(seq) {
    const ping = this.#pings.get(seq);
    this.#pings.delete(seq);
    clearTimeout(ping?.timer);
    ping?.notice?.remove();
    ping?.settle?.(true);
    this.#listener.onSilence?.(false);
  }

  #wake() {
    if (this.#ended || document.hidden) return;
    if (!this.#socket) return this.#open();
    // This has everything sent again: a sleeping phone's timers stop, but the game's do not.
    this.#post({ type: "set_language", language: catalogue.language });
    this.#ping();
  }

  #lose() {
    if ([...this.#pings.values()].some(({ settle }) => settle)) toast(say("line.no_answer"));
    this.#close();
    // The random share keeps every page from returning at once after a restart.
    this.#after(this.#retry * (0.5 + Math.random() / 2), () => this.#open());
    this.#retry = Math.min(SLOWEST_RETRY, 2 * this.#retry);
    if (!socketsWork && ++this.#failures === FIRST_TRIES) this.#advise();
    this.#listener.onLost();
  }

  /** Some iPhones load a page from a numeric address, but never open its socket. */
  async #advise() {
    const named = await fetchNamedAddress().catch(() => null);
    if (!named) this.#failures = 0; // the server is out of reach altogether
    if (!named || socketsWork || this.#ended) return;
    // Another name has storage of its own, so the seat's token goes along.
    const token = this.#listener.token?.();
    const href = `${named.url}${location.hash}${token ? `&token=${token}` : ""}`;
    const host = named.url && new URL(named.url).host;
    this.#advice = openSheet(
      say("line.blocked_title"),
      el("p", {}, say("line.blocked")),
      host &&
        host !== location.host &&
        el("a", { class: "button primary", href }, say("line.try_name", { host })),
    );
  }

  #end() {
    this.#ended = true;
    this.#close();
  }

  #close() {
    clearTimeout(this.#timer);
    for (const { timer, settle } of this.#pings.values()) {
      clearTimeout(timer);
      settle?.(false);
    }
    this.#pings.clear();
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  /** @param {number} ms @param {() => void} action */
  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }
}
