// The first screen: the ways to play, and the tables that this browser has been at.

import { catalogue, say } from "../catalogue.js";
import { iconButton, languageChoice } from "../controls.js";
import { el } from "../dom.js";
import { icon } from "../icons.js";
import { knownTables, rememberTable } from "../storage.js";

const MOST_LISTED = 5;

/**
 * @param {string} href
 * @param {import("../icons.js").IconName} name
 * @param {string} title
 * @param {string} text
 */
function entry(href, name, title, text, primary = false) {
  return el(
    "a",
    { class: `button entry${primary ? " primary" : ""}`, href },
    icon(name),
    el("span", {}, el("b", {}, title), el("small", {}, text)),
  );
}

/** @param {import("../storage.js").KnownTable} table */
function tableEntry({ id, names, over }) {
  /** @type {HTMLElement} */
  const row = el(
    "li",
    {},
    entry(
      `#table=${id}`,
      over ? "resign" : "undo",
      names.join(say("games.versus")),
      over ? say("play.over_title") : say("start.continue"),
    ),
    // Only the listing goes. The token stays, so the link still leads back to the seat.
    iconButton("close", say("page.hide"), () => {
      rememberTable(id, { names: [] });
      row.remove();
    }),
  );
  return row;
}

/** @type {import("../main.js").Screen} */
export function startScreen() {
  const tables = knownTables()
    .filter(({ names }) => names.length)
    .sort((a, b) => Number(a.over) - Number(b.over))
    .slice(0, MOST_LISTED);
  return el(
    "div",
    { class: "start" },
    el(
      "div",
      { class: "hero" },
      el("img", { src: catalogue.cover, alt: "" }),
      el("h1", { tabindex: -1 }, say("start.title")),
      el("p", {}, say("start.motto")),
    ),
    el(
      "nav",
      { class: "stack" },
      tables.length > 0 &&
        el("ul", { class: "tables", "aria-label": say("page.tables") }, ...tables.map(tableEntry)),
      entry("#new=invited", "friends", say("start.friend"), say("page.friend_note"), true),
      entry("#new=computer", "computer", say("start.computer"), say("start.computer_note")),
      entry("#new=here", "phone", say("page.here"), say("start.friend_note")),
      entry("#new=computer&flick", "flick", say("start.flick_game"), say("start.flick_game_note")),
      entry("#rules", "help", say("start.help"), say("page.rules_note")),
      entry("#workshop", "flip", say("start.workshop"), say("workshop.page_note")),
      entry("#free", "flick", say("page.free"), say("start.sandbox_note")),
      catalogue.camera && entry("#photo", "camera", say("photo.title"), say("page.photo_note")),
      catalogue.camera && entry("#film", "film", say("film_sheet.title"), say("page.film_note")),
      languageChoice(),
    ),
  );
}
