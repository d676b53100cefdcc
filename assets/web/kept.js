// The photos and films that this device has sent, with what came of them. The server soon forgets
// a file, so it is kept here, to be sent again with no word from the player.

import { catalogue, say } from "./catalogue.js";
import { el, fill } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Correction, FilmChoices, FilmStatus } from "./protocol.js" */
/**
 * `key` names it on this device, and `id` on the server. `summary` is for the list.
 * @typedef {{key: string, id: string, file: Blob | null, date: number, summary: string}} Kept
 * @typedef {Kept & {kind: "photo", corrections: Correction[]}} KeptPhoto
 * @typedef {Kept & {kind: "film", choices: FilmChoices, status: FilmStatus | null}} KeptFilm
 */

const MOST = { photo: 8, film: 4 };

/** @type {Map<string, KeptPhoto | KeptFilm>} */
const uploads = new Map();
/** @type {Promise<IDBDatabase | null> | undefined} */
let opening;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const answerTo = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const request = indexedDB.open("coin-clusters", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("uploads", { keyPath: "key" });
  const base = await answerTo(request);
  for (const upload of await answerTo(base.transaction("uploads").objectStore("uploads").getAll()))
    uploads.set(upload.key, upload);
  return base;
}

/** Where the browser refuses storage, they last until the page is closed. */
const database = () => (opening ??= open().catch(() => null));

/** @param {(store: IDBObjectStore) => unknown} change @returns {Promise<boolean>} */
async function write(change) {
  const transaction = (await database())?.transaction("uploads", "readwrite");
  if (!transaction) return false;
  change(transaction.objectStore("uploads"));
  return new Promise((resolve) => {
    transaction.oncomplete = () => resolve(true);
    transaction.onabort = () => resolve(false);
  });
}

/** @param {"photo" | "film"} kind The latest comes first. */
async function keptOf(kind) {
  await database();
  return [...uploads.values()].filter((it) => it.kind === kind).sort((a, b) => b.date - a.date);
}

/** @param {string} key */
export async function findKept(key) {
  await database();
  return uploads.get(key);
}

/** @param {KeptPhoto | KeptFilm} upload */
export async function keep(upload) {
  await database();
  uploads.set(upload.key, upload);
  // With no room for the file, its result is still worth having.
  if (!(await write((store) => store.put(upload))))
    await write((store) => store.put({ ...upload, file: null }));
  for (const old of (await keptOf(upload.kind)).slice(MOST[upload.kind])) await discard(old.key);
}

/** @param {string} key */
export async function discard(key) {
  uploads.delete(key);
  await write((store) => store.delete(key));
}

/**
 * Links to the latest of each kind, which fill in when they have been read.
 * @param {("photo" | "film")[]} kinds
 */
export function keptList(kinds, most = Infinity) {
  const list = el("div", { class: "stack kept" });
  const dates = new Intl.DateTimeFormat(catalogue.language, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  /** @param {KeptPhoto | KeptFilm} upload */
  const entry = ({ kind, key, summary, date }) =>
    el(
      "a",
      { class: "button entry", href: `#${kind}=${key}` },
      icon(kind === "photo" ? "camera" : "film"),
      el(
        "span",
        {},
        el("b", {}, [say(`uploads.your_${kind}`), summary].filter(Boolean).join(" · ")),
        el("small", {}, dates.format(date)),
      ),
    );
  Promise.all(kinds.map(keptOf)).then((lists) =>
    fill(list, ...lists.flatMap((each) => each.slice(0, most)).map(entry)),
  );
  return list;
}
