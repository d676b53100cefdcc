// A table of one's own for flicking, with no turns and no fouls, and a bench to compare shots on.

import { css, optionsOf, say } from "../catalogue.js";
import { Connection } from "../connection.js";
import { button, dropDown, header, iconButton } from "../controls.js";
import { note, segments, surfaceOptions } from "../controls.js";
import { el, fill, refill } from "../dom.js";
import { chartPicture } from "../free/chart.js";
import { Fields } from "../free/fields.js";
import { toast } from "../notices.js";
import { measuredSurface } from "../storage.js";
import { FlickKeys } from "../table/flick-keys.js";
import { soundButton, TableView } from "../table/view.js";
import { refusalNotice } from "./refusal.js";

/** @import { Outgoing } from "../connection.js" */
/** @import { Child } from "../dom.js" */
/** @import { FormField, FreeCommand, FreeView, ServerMessage, ShotFigures } from "../protocol.js" */
/** @typedef {"play" | "table" | "build" | "graph"} Page */

/** @type {Record<Page, string>} */
const PAGES = {
  play: "tab.play",
  table: "tab.table",
  build: "tab.build",
  graph: "experiment.shots",
};

/** @type {import("../main.js").Screen} */
export function freeScreen(address, signal) {
  /** @param {Outgoing} message */
  const send = (message) => connection.send(message);
  const measured = address.has("measured") && measuredSurface();
  // The server forgets a free table when the line drops, so what rebuilds it is kept here.
  /** @type {Outgoing[]} */
  let restore = measured ? [{ type: "set_surface", ...measured }] : [];
  /** @type {string | undefined} */
  let currency;
  /** @type {Page} */
  let page = measured ? "table" : "play";

  const table = new TableView(say("page.free_keys"), send, signal);
  const keys = new FlickKeys(table);
  table.whole = true;
  table.onKey = (event) => keys.take(event.key);

  const fields = new Fields(send);
  const figures = el("p", { class: "card", role: "status" });
  const body = el("div", { class: "stack" });
  const scatter = () => send({ type: "reset_table", currency });
  let moreIsOpen = false;

  function openPage() {
    fields.set("tab", page === "graph" ? "play" : page);
    fields.set("experiment", page === "graph" ? "shots" : null);
  }

  /** @param {FreeView} view @param {FreeCommand["command"]} command @param {string} phrase */
  const commandButton = (view, command, phrase, main = false) =>
    button(say(phrase), () => send({ type: "free_command", command }), {
      disabled: command !== "deselect" && !view.can.includes(command),
      class: main && "primary",
    });

  /** @param {FormField} field */
  const control = (field) => (field.slider ? fields.slider(field) : fields.choice(field));

  /** @param {FormField[]} all */
  function more(all) {
    const expert = all.filter((field) => field.page === "more");
    /** @type {HTMLDetailsElement} */
    const details = el(
      "details",
      { open: moreIsOpen, ontoggle: () => (moreIsOpen = details.open) },
      el("summary", {}, say("free.more")),
      ...expert.map(control),
    );
    return expert.length > 0 && details;
  }

  /** @param {FreeView} view @returns {Child[]} */
  function playPage(view) {
    const [coin, ...numbers] = view.fields;
    return [
      el("div", { class: "typed-row" }, ...numbers.map((field) => fields.entry(field))),
      el(
        "div",
        { class: "row" },
        commandButton(view, "shoot", "bench.shoot", true),
        commandButton(view, "undo", "solo.undo"),
      ),
      coin && fields.choice(coin),
      el(
        "div",
        { class: "row" },
        dropDown(say("new.currency"), optionsOf("currency"), currency, (code) => {
          currency = String(code);
          scatter();
        }),
        button(say("page.scatter"), scatter),
      ),
    ];
  }

  /** @param {FreeView} view @returns {Child[]} */
  function tablePage(view) {
    const [presets, ...rest] = view.fields;
    return [
      segments(presets.label, surfaceOptions(), presets.default, (name) =>
        fields.set(presets.key, name),
      ),
      note(presets.note),
      ...rest.filter((field) => !field.page).map(control),
      commandButton(view, "shoot_again", "tuning.again", true),
      more(rest),
    ];
  }

  /** @param {FreeView} view @returns {Child[]} */
  function buildPage(view) {
    const [stock, ...rest] = view.fields;
    const selected = view.can.includes("remove_selected");
    const shown = rest.filter((field) => !field.page && field.key.startsWith("patch") === selected);
    const typed = shown.filter((field) => selected && field.slider?.unit);
    const advice = stock.default ? "patch.tap" : selected ? "patch.drag" : "patch.choose";
    return [
      el(
        "div",
        { class: "stock" },
        ...stock.options.map(({ value, label }) =>
          button(label, () => fields.set(stock.key, value), {
            "aria-pressed": String(value === stock.default),
          }),
        ),
      ),
      note(say(advice)),
      ...shown.filter((field) => !typed.includes(field)).map(control),
      selected && el("div", { class: "typed-row" }, ...typed.map((field) => fields.entry(field))),
      el(
        "div",
        { class: "row" },
        selected && commandButton(view, "remove_selected", "tool.remove"),
        commandButton(view, "undo", "solo.undo"),
        selected && commandButton(view, "deselect", "build.done"),
      ),
      more(rest),
    ];
  }

  /** @param {ShotFigures} shot */
  function shotRow({ number, colour, table: where, speed, distance, time, fell }) {
    const badge = el("span", { class: "badge" }, String(number));
    badge.style.background = css(colour);
    const words = [speed, distance, fell ? say("bench.fell_short") : time].join(" · ");
    return el(
      "li",
      {},
      badge,
      el("span", {}, el("small", {}, where), words),
      iconButton("close", `${say("bench.forget")} (${number})`, () =>
        send({ type: "forget_shot", number }),
      ),
    );
  }

  /** @param {FreeView} view @returns {Child[]} */
  function graphPage(view) {
    const { choice, chart, shots, note: text } = view.bench;
    if (!choice || !chart || !shots.length) return [note(text)];
    return [
      el(
        "div",
        { class: "row" },
        dropDown(say("bench.quantity"), choice.options, choice.default, (value) =>
          fields.set(choice.key, value),
        ),
        button(say("bench.csv"), () => send({ type: "ask_shot_data" }), { icon: "download" }),
      ),
      chartPicture(chart),
      note(text),
      el("ul", { class: "shots" }, ...shots.map(shotRow)),
      commandButton(view, "shoot_again", "tuning.again", true),
    ];
  }

  /** @param {FreeView} view */
  function show(view) {
    restore = view.restore;
    figures.textContent = view.text;
    const open = view.bench.experiment ? "graph" : view.tab;
    if (open !== page) return; // the answer to an earlier choice
    // Figures change in place. All else builds the page afresh.
    const shape = view.fields.map((field) => (field.slider ? field.key : field));
    const state = [page, view.can, page === "graph" ? { ...view.bench, timeline: 0 } : shape];
    const build = { play: playPage, table: tablePage, build: buildPage, graph: graphPage }[page];
    refill(body, state, () => build(view));
    fields.show(view);
  }

  /** @param {string} text */
  function download(text) {
    const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    el("a", { href, download: "shots.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /** @param {ServerMessage} message */
  function onMessage(message) {
    if (message.type === "welcome") {
      fill(table.banner);
      table.allow({ move: true, flip: false, tools: false });
      if (currency) scatter();
      restore.forEach(send);
      openPage();
    } else if (message.type === "stage") {
      table.setStage(message);
    } else if (message.type === "frame") {
      table.setFrame(message);
    } else if (message.type === "free_view") {
      show(message);
    } else if (message.type === "shot_data") {
      download(message.csv);
    } else if (message.type === "refused") {
      if (message.final) screen.replaceWith(refusalNotice(message));
      else toast(message.text);
    }
  }

  function onLost() {
    table.interrupt();
    fill(table.banner, el("p", {}, say("page.reconnecting")));
  }

  const pages = Object.entries(PAGES).map(([value, key]) => ({ value, label: say(key) }));
  const tabs = segments(say("page.free"), pages, page, (chosen) => {
    page = /** @type {Page} */ (chosen);
    body.parentElement?.scrollTo(0, 0);
    openPage();
  });
  const connection = new Connection("api/free/socket", { onMessage, onLost }, signal);
  const screen = el(
    "div",
    { class: "tabletop free" },
    header(say("page.free"), soundButton()),
    table,
    el("div", { class: "readout" }, figures, tabs),
    el("div", { class: "panel" }, body),
  );
  return screen;
}
