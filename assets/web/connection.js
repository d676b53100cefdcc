// A WebSocket that comes back by itself after a dropped network, a locked phone or a restart.

import { catalogue } from "./catalogue.js";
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
 * @property {() => string | undefined} [token]
 */

// In ms.
const FIRST_RETRY = 250;
const SLOWEST_RETRY = 5000;
const QUIET = 15000; // with nothing heard, before a ping
const PATIENCE = 15000; // for any answer
const PATIENCE_ON_WAKING = 4000;

export class Connection {
  revision = 0;
  /** @type {WebSocket | null} */
  #socket = null;
  #seq = 0;
  #timer = 0;
  #retry = FIRST_RETRY;
  #ended = false;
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
   * Nothing is queued while the line is down, since the table may have moved on.
   * @param {Outgoing} message
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    const revision = WITH_REVISION.includes(message.type) ? this.revision : undefined;
    this.#socket.send(JSON.stringify({ revision, ...message, seq: ++this.#seq }));
  }

  #open() {
    const url = new URL(this.#route, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.#socket = new WebSocket(url));
    this.#seq = 0;
    socket.onopen = () => {
      const token = this.#listener.token?.() || null;
      const { language } = catalogue;
      const touch = matchMedia("(pointer: coarse)").matches;
      socket.send(JSON.stringify({ type: "hello", protocol: PROTOCOL, language, token, touch }));
    };
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#lose();
    this.#after(PATIENCE, () => this.#lose());
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#after(QUIET, () => this.#ping(PATIENCE));
    if (message.type === "welcome") this.#retry = FIRST_RETRY;
    if (message.type === "game_view") this.revision = message.revision;
    if (message.type === "refused" && message.final) this.#end();
    this.#listener.onMessage(message);
  }

  /**
   * A socket can look open long after the network has gone.
   * @param {number} patience
   */
  #ping(patience) {
    this.send({ type: "ping" });
    this.#after(patience, () => this.#lose());
  }

  #wake() {
    if (this.#ended || document.hidden) return;
    if (!this.#socket) return this.#open();
    // This has everything sent again: a sleeping phone's timers stop, but the game's do not.
    this.send({ type: "set_language", language: catalogue.language });
    this.#ping(PATIENCE_ON_WAKING);
  }

  #lose() {
    this.#close();
    // The random share keeps every page from returning at once after a restart.
    this.#after(this.#retry * (0.5 + Math.random() / 2), () => this.#open());
    this.#retry = Math.min(SLOWEST_RETRY, 2 * this.#retry);
    this.#listener.onLost();
  }

  #end() {
    this.#ended = true;
    this.#close();
  }

  #close() {
    clearTimeout(this.#timer);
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
