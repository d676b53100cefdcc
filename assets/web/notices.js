// What comes up over a screen, and what is said to a screen reader.

import { say } from "./catalogue.js";
import { iconButton } from "./controls.js";
import { el } from "./dom.js";

/** @import { Child } from "./dom.js" */

const TOAST_MS = 6000;
const KEPT_ANNOUNCEMENTS = 12;

let toastedAt = 0;

/** @param {string} text */
export function announce(text) {
  const log = /** @type {HTMLElement} */ (document.getElementById("announcements"));
  log.append(el("p", {}, text));
  if (log.childElementCount > KEPT_ANNOUNCEMENTS) log.firstElementChild?.remove();
}

/**
 * A line that goes away by itself.
 * @param {string} text
 */
export function toast(text) {
  dismissToast();
  toastedAt = performance.now();
  const line = el("p", { class: "toast", role: "alert" }, text);
  (document.querySelector("dialog[open]") ?? document.body).append(line);
  setTimeout(() => line.remove(), TOAST_MS);
  return line;
}

/** @param {number} shownFor ms. A younger one stays, so that it can be read. */
export function dismissToast(shownFor = 0) {
  if (performance.now() - toastedAt >= shownFor) document.querySelector(".toast")?.remove();
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {HTMLDialogElement} dialog */
function remove(dialog) {
  document.body.append(...dialog.querySelectorAll(".toast"));
  dialog.close();
  dialog.remove();
}

export function closeSheet() {
  document.querySelectorAll("dialog").forEach(remove);
}

/** The address at which the newest history entry was made for a sheet, while that is current. */
let sheetEntry = history.state?.sheet ? location.href : "";

/**
 * A sheet has a history entry, so that Back closes it. The entry outlasts a sheet that is closed
 * otherwise, since removing it would race with links. Back then passes over it.
 */
addEventListener("popstate", () => {
  const leftIt = sheetEntry === location.href && !history.state?.sheet;
  sheetEntry = history.state?.sheet ? location.href : "";
  if (!leftIt) return;
  if (document.querySelector("dialog[open]")) closeSheet();
  else history.back();
});

/**
 * A modal card, in place of any that is open.
 * @param {string} title
 * @param {Child[]} content
 */
export function openSheet(title, ...content) {
  closeSheet();
  dismissToast();
  if (!history.state?.sheet) history.pushState({ ...history.state, sheet: true }, "");
  sheetEntry = location.href;
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    {
      "aria-label": title,
      onclose: () => remove(dialog),
      onclick: (event) => event.target === dialog && dialog.close(),
    },
    el(
      "div",
      { class: "stack" },
      el(
        "header",
        {},
        el("h2", { tabindex: -1, autofocus: true }, title),
        iconButton("close", say("page.close"), closeSheet),
      ),
      ...content,
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
