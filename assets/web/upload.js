// Choosing a photo or a film, and waiting while it is sent and read.

import { forgetUpload } from "./api.js";
import { say } from "./catalogue.js";
import { button } from "./controls.js";
import { el, fill } from "./dom.js";
import { discard } from "./kept.js";
import { messageOf } from "./notices.js";

/** @import { Upload } from "./api.js" */
/** @import { KeptFilm, KeptPhoto } from "./kept.js" */

/**
 * @typedef {object} Uploader
 * @property {"image" | "video"} kind
 * @property {string} take the label that opens the camera
 * @property {string} choose the label that opens the files
 * @property {string} reading what the server does once it has the file
 * @property {() => string} [missing] what must be filled in before a file is chosen, if anything
 * @property {(file: File, upload: Upload) => Promise<void>} send
 */

/**
 * Show the work's progress in `place`, with a way to cancel it, and then any failure.
 * @param {HTMLElement} place
 * @param {string} reading what the server does once it has the file
 * @param {AbortSignal} signal
 * @param {(upload: Upload) => Promise<void>} work
 */
export async function withProgress(place, reading, signal, work) {
  const stop = new AbortController();
  signal.addEventListener("abort", () => stop.abort());
  const [text, bar] = [el("p", {}, reading), el("progress")];
  const cancel = button(say("sheet.cancel"), () => stop.abort());
  fill(place, text, bar, cancel);
  /** @param {number} share */
  function onProgress(share) {
    text.textContent = share < 1 ? say("page.sending") : reading;
    if (share < 1) bar.value = share;
    else bar.removeAttribute("value");
  }
  try {
    await work({ signal: stop.signal, onProgress });
    fill(place);
    return true;
  } catch (error) {
    fill(place, !stop.signal.aborted && el("p", { class: "warning" }, messageOf(error)));
    return false;
  }
}

/** @param {Uploader} uploader @param {AbortSignal} signal */
export function uploadControl({ kind, take, choose, reading, missing, send }, signal) {
  const state = el("div", { class: "stack", role: "status" });
  const accept = kind === "image" ? "image/*,.heic" : "video/*";
  /** @type {HTMLInputElement} */
  const input = el("input", {
    type: "file",
    accept,
    hidden: true,
    onchange: () => input.files?.[0] && upload(input.files[0]),
  });

  /** @param {boolean} camera */
  function open(camera) {
    const wanted = missing?.();
    fill(state, wanted ? el("p", { class: "warning" }, wanted) : null);
    if (wanted) return;
    if (camera) input.setAttribute("capture", "environment");
    else input.removeAttribute("capture");
    input.click();
  }

  const hasCamera = matchMedia("(pointer: coarse)").matches;
  const buttons = el(
    "div",
    { class: "stack" },
    hasCamera &&
      button(take, () => open(true), {
        class: "primary",
        icon: kind === "image" ? "camera" : "film",
      }),
    button(choose, () => open(false), { class: !hasCamera && "primary" }),
  );

  /** @param {File} file */
  async function upload(file) {
    buttons.hidden = true;
    await withProgress(state, reading, signal, (progress) => send(file, progress));
    buttons.hidden = false;
    input.value = ""; // so that the same file can be chosen again
  }

  return el("div", { class: "stack" }, input, state, buttons);
}

/**
 * It opens first, so that one stray tap deletes nothing.
 * @param {KeptPhoto | KeptFilm} upload
 */
export function deleteControl(upload) {
  async function remove() {
    forgetUpload(upload.kind, upload.id);
    await discard(upload.key);
    location.replace(`#${upload.kind}`);
  }
  return el(
    "details",
    { class: "delete" },
    el("summary", {}, say("uploads.delete")),
    button(say(`uploads.delete_${upload.kind}`), remove),
  );
}
