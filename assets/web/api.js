// The server's HTTP routes. A failure is an Error whose message can be shown as it is.

import { catalogue, say } from "./catalogue.js";
import { toast } from "./notices.js";
import { rememberTable } from "./storage.js";

/** @import { Catalogue, Correction, FilmChoices, FilmStatus, GameList, KnownTable, NamedAddress, NewTable, PhotoView, TableCreated } from "./protocol.js" */
/** @import { ExampleView, WorkshopView } from "./protocol.js" */
/** @typedef {{signal?: AbortSignal, onProgress?: (share: number) => void}} Upload */

/** In ms: whoever has acted is told within 3 s if the server has not answered. */
export const ANSWER_DUE = 2500;

/** @param {string} language @returns {Promise<Catalogue>} */
export async function fetchCatalogue(language) {
  const response = await fetch(`api/catalogue?${new URLSearchParams({ language })}`);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

/**
 * Unlike fetch, XMLHttpRequest tells how much of a long film has gone.
 * @param {string} route
 * @param {Blob | object} [body] to post; with none, the route is only read
 * @param {Upload & {query?: Record<string, string>, quiet?: boolean}} options
 * @returns {Promise<any>}
 */
function ask(route, body, { query, quiet, signal, onProgress } = {}) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const file = body instanceof Blob;
    request.open(
      body ? "POST" : "GET",
      `${route}?${new URLSearchParams({ language: catalogue.language, ...query })}`,
    );
    request.responseType = "json";
    request.setRequestHeader("content-type", `application/${file ? "octet-stream" : "json"}`);
    request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    /** @type {HTMLElement | undefined} */
    let notice;
    const late = () => (notice = toast(say("line.slow")));
    const timer = file || quiet ? 0 : setTimeout(late, ANSWER_DUE);
    request.onloadend = () => {
      clearTimeout(timer);
      notice?.remove();
      if (request.status < 300 && request.response) return resolve(request.response);
      const otherwise = request.status === 413 ? say("page.proxy_limit") : say("page.unreachable");
      reject(new Error(request.response?.text ?? otherwise, { cause: request.response?.reason }));
    };
    signal?.addEventListener("abort", () => request.abort());
    request.send(file ? body : JSON.stringify(body));
  });
}

/**
 * Start a table and keep its token.
 * @param {NewTable} choices
 */
export const createTable = async (choices) => keepToken(await ask("api/tables", choices));

/**
 * Start a table with another's game as it stands, and keep the token of a seat there.
 * @param {string} id
 * @param {number} seat
 */
export const copyTable = async (id, seat) =>
  keepToken(await ask(`api/tables/${id}/copy`, { seat }));

/** @param {TableCreated} made */
function keepToken({ table, token }) {
  rememberTable(table, { token });
  return table;
}

/** @param {KnownTable[]} tables @returns {Promise<GameList>} */
export const fetchGames = (tables) => ask("api/games", { tables }, { quiet: true });

/** @returns {Promise<NamedAddress>} */
export const fetchNamedAddress = () => ask("api/address", undefined, { quiet: true });

/** @param {string} rule @param {string} name @returns {Promise<WorkshopView>} */
export const fetchWorkshop = (rule, name) =>
  ask("api/workshop", undefined, { query: { rule, name } });

/** @param {string} rule @returns {Promise<ExampleView>} */
export const fetchExample = (rule) => ask("api/workshop/example", undefined, { query: { rule } });

/** @param {Blob} file @param {number} most bytes */
function requireWithin(file, most) {
  if (file.size > most) throw new Error(say("page.too_large", { limit: most / 1e6 }));
}

/** @param {Blob} file @param {Upload} upload @returns {Promise<PhotoView>} */
export async function sendPhoto(file, upload) {
  requireWithin(file, catalogue.limits.photo_bytes);
  return ask("api/photos", file, upload);
}

/** @param {string} photo @returns {Promise<PhotoView>} */
export const fetchPhoto = (photo) => ask(`api/photos/${encodeURIComponent(photo)}`);

/** @param {string} photo @param {Correction} correction @returns {Promise<PhotoView>} */
export const correctPhoto = (photo, correction) => ask(`api/photos/${photo}`, correction);

/** @param {Blob} file @param {Upload} upload @returns {Promise<FilmStatus>} */
export async function sendFilm(file, upload) {
  requireWithin(file, catalogue.limits.film_bytes);
  return ask("api/films", file, upload);
}

/**
 * @param {string} film
 * @param {FilmChoices} choices
 * @param {AbortSignal} [signal]
 * @returns {Promise<FilmStatus>}
 */
export const measureFilm = (film, choices, signal) =>
  ask(`api/films/${film}`, choices, { signal, quiet: true });

/** It would soon be forgotten anyway. @param {"photo" | "film"} kind @param {string} id */
export const forgetUpload = (kind, id) =>
  fetch(`api/${kind}s/${encodeURIComponent(id)}`, { method: "DELETE" }).catch(() => {});

/** @param {unknown} error @param {string} reason */
export const isRefusal = (error, reason) => error instanceof Error && error.cause === reason;

/**
 * @param {string} name
 * @param {import("./protocol.js").DeviceProgress} progress
 * @returns {Promise<import("./protocol.js").PicturedGallery>}
 */
export const fetchGallery = (name, progress) => ask(`api/galleries/${name}`, progress);
