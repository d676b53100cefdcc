// The first screen: the ways to play, and the tables that this browser has been at.

import { catalogue, say } from "../catalogue.js";
import { languageChoice } from "../controls.js";
import { el } from "../dom.js";
import { GameList } from "../game/list.js";
import { icon } from "../icons.js";
import { keptList } from "../kept.js";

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

/** With its lesson beside it. */
function flickGame() {
  const label = say("start.flick_lesson");
  const lesson = { class: "button aside", href: "#lessons=flick_game", title: label };
  return el(
    "div",
    { class: "row" },
    entry("#new=computer&flick", "flick", say("start.flick_game"), say("start.flick_game_note")),
    el("a", { ...lesson, "aria-label": label }, icon("learn")),
  );
}

/** @type {import("../main.js").Screen} */
export function startScreen(_, signal) {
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
      new GameList(signal).element,
      entry("#new=invited", "friends", say("start.friend"), say("page.friend_note"), true),
      entry("#lessons", "learn", say("start.learn"), say("start.learn_note")),
      entry("#new=computer", "computer", say("start.computer"), say("start.computer_note")),
      entry("#new=here", "phone", say("page.here"), say("start.friend_note")),
      flickGame(),
      entry("#puzzles", "puzzle", say("start.puzzles"), say("start.puzzles_note")),
      entry("#challenges", "target", say("start.challenges"), say("solo.challenges_note")),
      entry("#rules", "help", say("start.help"), say("page.rules_note")),
      entry("#workshop", "flip", say("start.workshop"), say("workshop.page_note")),
      entry("#free", "flick", say("page.free"), say("start.sandbox_note")),
      catalogue.camera && entry("#photo", "camera", say("photo.title"), say("page.photo_note")),
      catalogue.camera && entry("#film", "film", say("film_sheet.title"), say("page.film_note")),
      catalogue.camera && keptList(["photo", "film"], 1),
      languageChoice(),
    ),
  );
}
