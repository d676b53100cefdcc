// The lessons, the puzzles or the challenges, with what this device has done.

import { fetchGallery } from "../api.js";
import { say } from "../catalogue.js";
import { button, header, note } from "../controls.js";
import { el, fill } from "../dom.js";
import { icon } from "../icons.js";
import { messageOf } from "../notices.js";
import { progress } from "../solo/progress.js";
import { addressOf } from "../solo/solo-table.js";
import { waitingTable } from "../solo/waiting-table.js";
import { challengeScreen } from "./challenge.js";
import { practiceScreen } from "./practice.js";

/** @import { GalleryEntry, PicturedGallery } from "../protocol.js" */

const GRADES = 5;

/** @param {GalleryEntry["state"]} state */
function stateMark(state) {
  if (state === "new") return null;
  const label = {
    solved: say("solo.solved"),
    finished: say("solo.finished"),
    hinted: say("puzzle.hinted"),
  }[state];
  return el(
    "span",
    { class: `state ${state}`, role: "img", title: label, "aria-label": label },
    icon(state === "hinted" ? "hint" : "check"),
  );
}

/** @param {number} grade */
function gradePips(grade) {
  const label = say("solo.grade", { n: grade, total: GRADES });
  const pips = Array.from({ length: GRADES }, (_, n) => el("i", { class: n < grade && "lit" }));
  return el("span", { class: "grade", role: "img", "aria-label": label }, ...pips);
}

/** @param {PicturedGallery} pictured @param {string | null} table */
function contents({ gallery: { about, entries, suggested }, pictures }, table) {
  const done = entries.filter(({ state }) => state !== "new").length;
  const next = entries.find(({ name }) => name === suggested);
  const tally = say("solo.done", { n: done, total: entries.length });
  const tiles = entries.map((entry, index) =>
    el(
      "li",
      {},
      el(
        "a",
        { class: entry === next && "suggested", href: addressOf(entry.name, table) },
        el("img", { loading: "lazy", src: pictures[index], alt: "" }),
        el("span", { class: "number" }, String(entry.number)),
        el("b", {}, entry.title),
        entry.grade > 0 && gradePips(entry.grade),
        entry.note && el("small", {}, entry.note),
        stateMark(entry.state),
      ),
    ),
  );
  return [
    el(
      "div",
      { class: "tally" },
      el("label", {}, tally, el("progress", { value: done, max: entries.length })),
      next &&
        el(
          "a",
          { class: "button primary", href: addressOf(next.name, table) },
          done ? say("solo.go_on", { n: next.number }) : say("solo.begin"),
        ),
    ),
    el("ul", { class: "gallery" }, ...tiles),
    note(about),
    note(say("solo.kept")),
  ];
}

/**
 * The address names the gallery, as in "#lessons", or one entry of it, as in "#lessons=join".
 * @type {import("../main.js").Screen}
 */
export function galleryScreen(address, signal) {
  const [[kind, name]] = address;
  if (name) return (kind === "challenges" ? challengeScreen : practiceScreen)(address, signal);
  const table = address.get("for");
  const title = {
    lessons: say("start.learn"),
    puzzles: say("start.puzzles"),
    challenges: say("start.challenges"),
  }[kind];
  const body = el("div", { class: "stack" });
  async function load() {
    fill(body, note(say("page.connecting")));
    try {
      fill(body, ...contents(await fetchGallery(kind, progress()), table));
    } catch (error) {
      const cause = el("p", { class: "warning", role: "alert" }, messageOf(error));
      fill(body, cause, button(say("ending.retry"), load));
    }
  }
  load();
  return el(
    "div",
    { class: `scrolling wide stack ${kind}` },
    header(title),
    table && waitingTable(table, signal),
    body,
  );
}
