// A table of one's own for flicking, with no turns and no fouls.

import { figure, optionsOf, say } from "../catalogue.js";
import { Connection } from "../connection.js";
import { button, dropDown, header, segments, surfaceOptions } from "../controls.js";
import { el, fill, refill } from "../dom.js";
import { toast } from "../notices.js";
import { measuredSurface } from "../storage.js";
import { FlickKeys } from "../table/flick-keys.js";
import { soundButton, TableView } from "../table/view.js";
import { refusalNotice } from "./refusal.js";

/** @import { Outgoing } from "../connection.js" */
/** @import { ServerMessage, SetSurface } from "../protocol.js" */

const FRICTION = { min: 0.01, max: 1, step: 0.01 };

/** @type {import("../main.js").Screen} */
export function freeScreen(address, signal) {
  /** @param {Outgoing} message */
  const send = (message) => connection.send(message);
  // The server forgets a free table when the line drops, so its settings are kept here.
  /** @type {Omit<SetSurface, "type" | "seq">} */
  let surface = (address.has("measured") && measuredSurface()) || {};
  /** @type {string | undefined} */
  let currency;

  /** @param {typeof surface} chosen */
  function setSurface(chosen) {
    surface = chosen;
    send({ type: "set_surface", ...surface });
  }

  const table = new TableView(say("page.free_keys"), send, signal);
  const keys = new FlickKeys(table);
  table.whole = true;
  table.onKey = (event) => keys.take(event.key);

  const figures = el("p", { class: "card", role: "status" });
  const swatches = el("div");
  const friction = el("output", { "aria-hidden": "true" });
  /** @type {HTMLInputElement} */
  const slider = el("input", {
    type: "range",
    ...FRICTION,
    "aria-label": say("tuning.friction"),
    oninput: () => (friction.value = figure(slider.valueAsNumber, 2)),
    onchange: () => setSurface({ ...surface, friction: slider.valueAsNumber }),
  });
  const scatter = () => send({ type: "reset_table", currency });

  /** @param {ServerMessage} message */
  function onMessage(message) {
    if (message.type === "welcome") {
      fill(table.banner);
      table.allow({ move: true, flip: false, tools: false });
      if (currency) scatter();
      if (Object.keys(surface).length) setSurface(surface);
    } else if (message.type === "stage") {
      table.setStage(message);
      slider.valueAsNumber = message.friction;
      friction.value = figure(message.friction, 2);
      const chosen = surface.name ?? message.surface;
      refill(swatches, chosen, () => [
        segments(say("new.surface"), surfaceOptions(), chosen, (name) => setSurface({ name })),
      ]);
    } else if (message.type === "frame") {
      table.setFrame(message);
    } else if (message.type === "free_view") {
      figures.textContent = message.text;
    } else if (message.type === "refused") {
      if (message.final) screen.replaceWith(refusalNotice(message));
      else toast(message.text);
    }
  }

  function onLost() {
    table.interrupt();
    fill(table.banner, el("p", {}, say("page.reconnecting")));
  }

  const connection = new Connection("api/free/socket", { onMessage, onLost }, signal);
  const screen = el(
    "div",
    { class: "tabletop free" },
    header(say("page.free"), soundButton()),
    table,
    el(
      "div",
      { class: "panel stack" },
      figures,
      swatches,
      el(
        "div",
        { class: "slider" },
        el("span", { "aria-hidden": "true" }, say("tuning.friction")),
        slider,
        friction,
      ),
      el(
        "div",
        { class: "row" },
        dropDown(say("new.currency"), optionsOf("currency"), currency, (code) => {
          currency = String(code);
          scatter();
        }),
        button(say("page.scatter"), scatter),
      ),
    ),
  );
  return screen;
}
