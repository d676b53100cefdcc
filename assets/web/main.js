// Shows the screen that the address names after its "#".

import { fetchCatalogue } from "./api.js";
import { say, useCatalogue } from "./catalogue.js";
import { fill } from "./dom.js";
import { closeSheet, dismissToast, toast } from "./notices.js";
import { filmScreen } from "./screens/film.js";
import { freeScreen } from "./screens/free.js";
import { galleryScreen } from "./screens/gallery.js";
import { gameScreen } from "./screens/game.js";
import { newTableScreen } from "./screens/new-table.js";
import { photoScreen } from "./screens/photo.js";
import { practiceScreen } from "./screens/practice.js";
import { reviewScreen } from "./screens/review.js";
import { rulesScreen } from "./screens/rules.js";
import { startScreen } from "./screens/start.js";
import { workshopScreen } from "./screens/workshop.js";
import { guardAgainstSlips } from "./slips.js";
import { recall, remember } from "./storage.js";

/**
 * A screen lasts until its signal.
 * @typedef {(address: URLSearchParams, signal: AbortSignal) => HTMLElement} Screen
 */

/** @type {Map<string, Screen>} */
const SCREENS = new Map(
  Object.entries({
    table: gameScreen,
    new: newTableScreen,
    free: freeScreen,
    rules: rulesScreen,
    lessons: galleryScreen,
    puzzles: galleryScreen,
    challenges: galleryScreen,
    review: reviewScreen,
    retry: practiceScreen,
    photo: photoScreen,
    film: filmScreen,
    workshop: workshopScreen,
  }),
);
const RETRY_MS = 2000;

let leaving = new AbortController();

/** A messenger may take a sentence's last marks into a link, or escape its "=". */
function repairLink() {
  const [whole, id] = location.hash.match(/^#table(?:=|%3D)([0-9a-f]{32})[^&]*/i) ?? [];
  const repaired = whole && location.hash.replace(whole, `#table=${id.toLowerCase()}`);
  if (repaired && repaired !== location.hash) history.replaceState(null, "", repaired);
}

/**
 * A picture of the server's that failed to load is asked for again while it is on the page.
 * @param {Event} event
 */
function reloadPicture({ target: picture }) {
  if (!(picture instanceof HTMLImageElement) || !/\/(art|qr\.svg)\b/.test(picture.src)) return;
  setTimeout(() => picture.isConnected && picture.setAttribute("src", picture.src), RETRY_MS);
}

function show() {
  leaving.abort();
  leaving = new AbortController();
  closeSheet();
  dismissToast();
  repairLink();
  document.title = say("start.title");
  const address = new URLSearchParams(location.hash.slice(1));
  const [name] = address.keys();
  const main = /** @type {HTMLElement} */ (document.getElementById("screen"));
  fill(main, (SCREENS.get(name) ?? startScreen)(address, leaving.signal));
  scrollTo(0, 0);
  if (!main.contains(document.activeElement)) main.querySelector("h1")?.focus();
}

/** @param {Event} event */
async function switchLanguage(event) {
  const language = /** @type {CustomEvent<string>} */ (event).detail;
  try {
    useCatalogue(await fetchCatalogue(language));
  } catch {
    return toast(say("page.unreachable"));
  }
  remember("language", language);
  show();
}

async function start() {
  try {
    // With no language named, the server goes by the browser's own.
    useCatalogue(await fetchCatalogue(recall("language", "")));
  } catch {
    setTimeout(start, RETRY_MS);
    return;
  }
  guardAgainstSlips();
  addEventListener("error", reloadPicture, true);
  addEventListener("hashchange", show);
  addEventListener("language", switchLanguage);
  show();
}

start();
