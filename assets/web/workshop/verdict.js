// What the shipped study found of a rule: five answers, each with a row of coins for its figure.

import { say } from "../catalogue.js";
import { note } from "../controls.js";
import { el } from "../dom.js";

/** @import { Answer, CoinRow, VerdictCard } from "../protocol.js" */

/** @param {CoinRow} row */
function coinRow({ coins, mark, mark_label: label }) {
  const row = el("span", { class: "coin-row", "aria-hidden": "true" });
  row.append(...coins.map((fill) => el("i", { class: fill })));
  if (mark !== null) {
    const tick = el("em", {}, el("span", {}, label));
    tick.style.left = `${100 * mark}%`;
    row.append(tick);
  }
  return row;
}

/** @param {Answer} each */
const answerItem = ({ question, answer, detail, mood, picture }) =>
  el(
    "li",
    { class: `mood-${mood}` },
    el("small", {}, question),
    el("b", {}, answer),
    picture && coinRow(picture),
    note(detail),
  );

/** @param {VerdictCard | null} card */
export const verdictParts = (card) => [
  el("h3", {}, say("verdict.title")),
  ...(card
    ? [el("ul", {}, ...card.answers.map(answerItem)), note(card.legend), note(card.basis)]
    : [note(say("workshop.untested"))]),
];
