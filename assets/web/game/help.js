// The help for the game on the table.

import { say } from "../catalogue.js";
import { el } from "../dom.js";
import { openSheet } from "../notices.js";
import { ruleCard } from "../screens/rules.js";

/** @import { HelpView } from "../protocol.js" */

/** @param {{title: string, text: string}[]} entries */
const list = (entries) =>
  el("dl", {}, ...entries.flatMap(({ title, text }) => [el("dt", {}, title), el("dd", {}, text)]));

/** @param {HelpView} help */
export function helpSheet({ gist, pictures, others, gestures }) {
  const sheet = openSheet(
    say("help.title"),
    ruleCard(gist, pictures),
    el("h3", {}, say("in_force.title")),
    list(others),
    el("h3", {}, say("page.moving")),
    list(gestures),
    el("a", { class: "button", href: "#rules" }, say("page.card")),
  );
  sheet.classList.add("wide");
}
