// Choosing a photo or a film, and waiting while it is sent and read.

import { say } from "./catalogue.js";
import { button } from "./controls.js";
import { el, fill } from "./dom.js";
import { messageOf } from "./notices.js";

/** @import { Upload } from "./api.js" */

/**
 * @typedef {object} Uploader
 * @property {"image" | "video"} kind
 * @property {string} take the label that opens the camera
 * @property {string} choose the label that opens the files
 * @property {string} reading what the server does once it has the file
 * @property {() => string} [missing] what must be filled in before a file is chosen, if anything
 * @property {(file: File, upload: Upload) => Promise<void>} send
 */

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
    const stop = new AbortController();
    signal.addEventListener("abort", () => stop.abort());
    const [text, bar] = [el("p", {}, say("page.sending")), el("progress")];
    buttons.hidden = true;
    fill(
      state,
      text,
      bar,
      button(say("sheet.cancel"), () => stop.abort()),
    );
    /** @param {number} share */
    function onProgress(share) {
      if (share < 1) return void (bar.value = share);
      bar.removeAttribute("value");
      text.textContent = reading;
    }
    try {
      await send(file, { signal: stop.signal, onProgress });
      fill(state);
    } catch (error) {
      fill(state, !stop.signal.aborted && el("p", { class: "warning" }, messageOf(error)));
    }
    buttons.hidden = false;
    input.value = ""; // so that the same file can be chosen again
  }

  return el("div", { class: "stack" }, input, state, buttons);
}
