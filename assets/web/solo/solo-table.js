// What the lessons, puzzles, challenges and reviews share: a table of one's own, and its line.

import { say } from "../catalogue.js";
import { Connection } from "../connection.js";
import { el, fill } from "../dom.js";
import { announce, closeSheet, toast } from "../notices.js";
import { refusalNotice } from "../screens/refusal.js";
import { TableView } from "../table/view.js";
import { keepProgress } from "./progress.js";

/** @import { Outgoing } from "../connection.js" */
/** @import { Command, ServerMessage } from "../protocol.js" */

/**
 * The address of a shipped scene, as in "lessons/join".
 * @param {string} scene
 * @param {string | null} table The game that waits for this device meanwhile.
 */
export const addressOf = (scene, table = null) =>
  `#${scene.replace("/", "=")}${table ? `&for=${encodeURIComponent(table)}` : ""}`;

const LOADING_TOLD_AFTER = 700; // ms, so that a quick load shows no notice

export class SoloTable {
  #lost = false;
  #connection;

  /** No move is made blind: a cup or a patch is part of the ground's picture. */
  get live() {
    return !this.#lost && this.view.pictured;
  }

  /** @param {Outgoing} message */
  send = (message) => this.#connection.send(message);

  /** @param {Command["name"]} name */
  command = (name) => () => this.send({ type: "command", name });

  /**
   * The table's token is kept with this entry of the browser's history. So a reload, or Back,
   * finds the table as it was left, and a new visit begins afresh.
   * @param {object} options
   * @param {string} options.kind
   * @param {string} options.name
   * @param {Record<string, string>} [options.query]
   * @param {string} options.label of the table, for a screen reader
   * @param {(message: ServerMessage) => void} options.onMessage
   * @param {() => void} options.show is called after each message but a frame, and when `live` changes
   * @param {AbortSignal} signal
   */
  constructor({ kind, name, query, label, onMessage, show }, signal) {
    /** @type {string | undefined} */
    let token = history.state?.solo;
    const view = (this.view = new TableView(label, this.send, signal));
    this.screen = el("div", { class: `tabletop solo ${kind}` });
    const loading = el("p", {}, say("line.loading"));
    view.onPictured = () => (loading.remove(), show());

    /** @param {ServerMessage} message */
    const receive = (message) => {
      if (message.type === "frame") return view.setFrame(message);
      if (message.type === "welcome") {
        token = message.token;
        history.replaceState({ ...history.state, solo: token }, "");
        this.#lost = false;
        fill(view.banner);
      } else if (message.type === "stage") {
        view.setStage(message);
        setTimeout(() => view.pictured || view.banner.append(loading), LOADING_TOLD_AFTER);
      } else if (message.type === "device_progress") {
        keepProgress(message);
      } else if (message.type === "refused" && message.final) {
        closeSheet();
        this.screen.replaceWith(refusalNotice(message));
      } else if (message.type === "refused") {
        toast(message.text);
      }
      onMessage(message);
      show();
    };

    const onLost = () => {
      if (!this.#lost) announce(say("page.reconnecting"));
      this.#lost = true;
      view.interrupt();
      fill(view.banner, el("p", {}, say("page.reconnecting")));
      show();
    };

    const route = `api/solo/${kind}/${encodeURIComponent(name) || "-"}/socket`;
    this.#connection = new Connection(
      `${route}?${new URLSearchParams(query)}`,
      { onMessage: receive, onLost, token: () => token },
      signal,
    );
  }
}
