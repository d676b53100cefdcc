// The rules in pictures. print.css makes one card of this screen.

import { catalogue, say } from "../catalogue.js";
import { button, header } from "../controls.js";
import { el } from "../dom.js";

/** @param {string} gist @param {import("../protocol.js").RulePicture[]} pictures */
export function ruleCard(gist = say("help.gist"), pictures = catalogue.rules) {
  return el(
    "div",
    { class: "stack" },
    el("p", {}, gist),
    el(
      "div",
      { class: "rules" },
      ...pictures.map(({ title, text, picture }) =>
        el(
          "section",
          {},
          el("figure", {}, el("img", { src: picture, alt: "" })),
          el("h3", {}, title),
          el("p", {}, text),
        ),
      ),
    ),
  );
}

/** @param {import("../protocol.js").RulePicture[]} pictures */
export const printedCard = (pictures) =>
  el(
    "article",
    { class: "rule-card stack" },
    el("h2", {}, say("start.title")),
    el("p", {}, say("page.setting_up")),
    ruleCard(say("help.gist"), pictures),
    el("p", {}, say("page.real_foul")),
  );

/** @type {import("../main.js").Screen} */
export function rulesScreen() {
  return el(
    "div",
    { class: "scrolling wide stack" },
    header(
      say("help.title"),
      button(say("page.print"), () => print(), { icon: "print" }),
    ),
    printedCard(catalogue.rules),
  );
}
