// The choices for a new table. The server says which there are, so they are the window's own.

import { createTable } from "../api.js";
import { catalogue, figure, say } from "../catalogue.js";
import {
  button,
  choice,
  dropDown,
  formControl,
  header,
  iconButton,
  nameField,
  seatBadge,
  segments,
  toggle,
} from "../controls.js";
import { el, fill } from "../dom.js";
import { messageOf, toast } from "../notices.js";
import { measuredSurface, recall, remember } from "../storage.js";

/** @import { FormField, FormOption, NewTable } from "../protocol.js" */
/** @typedef {{player: string, name: string}} Seat */
/** @typedef {NonNullable<NewTable["setup"]>} Setup */

const DEFAULT_LEVEL = "easy";

/** @param {FormField} field @param {unknown} value */
function accepts({ options, slider, default: usual }, value) {
  if (options.length) return options.some((option) => option.value === value);
  if (typeof value !== typeof usual) return false;
  return !slider || (slider.least <= Number(value) && Number(value) <= slider.most);
}

/** @param {FormOption} option */
const withSwatch = (option) => ({
  ...option,
  picture: catalogue.surfaces.find(({ name }) => name === option.value)?.swatch,
});

/**
 * The last choices, as far as this server still offers them.
 * @returns {Setup}
 */
export function lastSetup() {
  const last = recall("setup", /** @type {Setup} */ ({}));
  const values = catalogue.form.map((field) => [
    field.key,
    accepts(field, last[field.key]) ? last[field.key] : field.default,
  ]);
  return Object.fromEntries(values);
}

/** @param {FormField | FormOption} item @param {Setup} setup @param {number} players */
const appliesTo = ({ when }, setup, players) =>
  Object.entries(when).every(([key, values]) =>
    values.includes(key === "players" ? players : setup[key]),
  );

/** @param {Setup} setup @param {number} players */
const inForce = (setup, players) =>
  Object.fromEntries(
    catalogue.form
      .filter((field) => appliesTo(field, setup, players))
      .map(({ key }) => [key, setup[key]]),
  );

/** The rules and the surface that were chosen last, for a table of two. */
export const lastChoices = () => ({
  setup: inForce(lastSetup(), 2),
  ...(recall("on_measured", false) ? measuredSurface() : {}),
});

/**
 * The last seats, or a pair of the kind that the start screen asked for.
 * @param {string} kind
 * @returns {Seat[]}
 */
export function firstSeats(kind) {
  const last = recall("seats", /** @type {Seat[]} */ ([])).filter(({ player }) =>
    catalogue.players.some(({ value }) => value === player),
  );
  if (
    !["here", "invited", "computer"].includes(kind) &&
    last.length >= catalogue.limits.min_players
  )
    return last;
  const level =
    last.find(({ player }) => player !== "here" && player !== "invited")?.player ?? DEFAULT_LEVEL;
  const player = kind === "computer" ? level : kind === "here" ? "here" : "invited";
  return [
    { player: "here", name: recall("name", "") },
    { player, name: "" },
  ];
}

/** @type {import("../main.js").Screen} */
export function newTableScreen(address, signal) {
  const photo = address.get("photo");
  const measured = measuredSurface();
  const kind = address.get("new") ?? "";
  const seats = firstSeats(kind);
  const setup = lastSetup();
  // The start screen's entries each name their game.
  const onlyRules = kind === "rules"; // for a photo's hint
  if (kind && !photo) setup.moves_by = address.has("flick") ? "flick" : "slide";
  let page = onlyRules ? "rules" : "game";
  /** @type {number | null} */
  let first = photo ? 0 : null;
  let onMeasured = address.has("measured") || Boolean(photo && recall("on_measured", false));
  const body = el("div", { class: "stack grow" });

  /** @template T @param {(value: T) => unknown} change */
  const andShow = (change) => (/** @type {T} */ value) => {
    change(value);
    remember("setup", setup);
    remember("on_measured", onMeasured);
    show();
  };

  /** @param {FormField | FormOption} item */
  const applies = (item) => appliesTo(item, setup, seats.length);

  /** @param {Seat} seat @param {number} index */
  function seatRow(seat, index) {
    const label = say("seat.player", { n: index + 1 });
    function remove() {
      seats.splice(index, 1);
      first = null;
      show();
    }
    return el(
      "div",
      { class: "seat-row" },
      seatBadge(index),
      dropDown(
        label,
        catalogue.players,
        seat.player,
        andShow((player) => (seat.player = String(player))),
      ),
      seat.player === "here" &&
        nameField(seat.name, (name) => (seat.name = name), `${label}: ${say("new.name")}`),
      seats.length > catalogue.limits.min_players &&
        iconButton("close", `${say("tool.remove")}: ${label}`, remove),
    );
  }

  function seatFields() {
    const starters = [
      { value: null, label: say("new.by_toss") },
      ...seats.map((_, value) => ({ value, label: say("seat.player", { n: value + 1 }) })),
    ];
    function add() {
      seats.push({ player: "invited", name: "" });
      show();
    }
    return [
      ...seats.map(seatRow),
      seats.length < catalogue.limits.max_players &&
        button(say("page.add_player"), add, { icon: "plus" }),
      choice(
        say("new.first"),
        starters,
        first,
        andShow((seat) => (first = seat)),
      ),
    ];
  }

  /** @param {FormField} field */
  function control(field) {
    const options = field.options.filter(applies);
    let value = setup[field.key];
    if (options.length && !options.some((option) => option.value === value)) {
      const numbers = options.map((option) => option.value).filter((it) => typeof it === "number");
      const distance = (/** @type {number} */ number) => Math.abs(number - Number(value));
      value = numbers.sort((a, b) => distance(a) - distance(b))[0];
    }
    return formControl(
      { ...field, options: field.key === "surface" ? options.map(withSwatch) : options },
      value,
      andShow((/** @type {Setup[string]} */ chosen) => (setup[field.key] = chosen)),
    );
  }

  /** A photo has its own coins and table. @param {FormField} field */
  const isOpen = ({ key, page }) => !photo || page !== "table" || key === "surface";

  function show() {
    fill(
      body,
      ...(page === "game" ? seatFields() : []),
      ...catalogue.form
        .filter((field) => field.page === page && applies(field) && isOpen(field))
        .map(control),
      measured &&
        (page === "table" || (page === "game" && address.has("measured"))) &&
        toggle(
          measured.friction === null
            ? say("page.use_restitution", { restitution: figure(Number(measured.restitution), 2) })
            : say("page.use_measured", { friction: figure(measured.friction, 2) }),
          onMeasured,
          andShow((/** @type {boolean} */ on) => (onMeasured = on)),
        ),
    );
  }

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (onlyRules) return history.back();
    start.disabled = true;
    start.textContent = say("page.setting_table");
    remember("setup", setup);
    remember("on_measured", onMeasured);
    remember("seats", seats);
    if (seats[0].player === "here") remember("name", seats[0].name);
    try {
      const id = await createTable({
        seats: seats.map(({ player, name }) => ({ player, name: player === "here" ? name : "" })),
        setup: inForce(setup, seats.length),
        first,
        photo,
        ...(onMeasured && measured),
      });
      if (!signal.aborted) location.replace(`#table=${id}`);
    } catch (error) {
      toast(messageOf(error));
      start.disabled = false;
      start.textContent = say("new.start");
    }
  }

  const start = el("button", { class: "primary" }, say(onlyRules ? "page.done" : "new.start"));
  const names = [...new Set(catalogue.form.map((field) => field.page))];
  const pages = names
    .filter((name) => !onlyRules || ["rules", "table"].includes(name))
    .map((value) => ({
      value,
      label: say(`new.page_${value}`),
    }));
  show();
  return el(
    "form",
    { class: "scrolling stack", onsubmit },
    header(photo ? say("photo.title") : say("play.new")),
    el(
      "div",
      { class: "tabs" },
      segments(
        say("play.new"),
        pages,
        page,
        andShow((/** @type {string} */ name) => (page = name)),
      ),
    ),
    body,
    el("footer", {}, start),
  );
}
