// The fields of the free table. The server reads what is typed, with its unit.

import { figure as worded } from "../catalogue.js";
import { dropDown, note, segments } from "../controls.js";
import { el } from "../dom.js";

/** @import { Outgoing } from "../connection.js" */
/** @import { FormField, FreeView } from "../protocol.js" */

const MOST_TYPED = 40;
const MOST_SEGMENTS = 2;

/**
 * Makes controls that outlast a view, so that a figure being typed and a slider under a finger
 * are not replaced when the server answers.
 */
export class Fields {
  /** @type {Map<string, (field: FormField, figure: string) => void>} */
  #updates = new Map();
  #send;

  /** @param {(message: Outgoing) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** Bring the figures up to date. @param {FreeView} view */
  show({ fields, figures }) {
    for (const field of fields) this.#updates.get(field.key)?.(field, figures[field.key]);
  }

  /** @param {string} key @param {unknown} value */
  set(key, value) {
    this.#send({ type: "set_field", key, value: /** @type {string | number | null} */ (value) });
  }

  /** @param {FormField} field */
  choice({ key, label, options, default: chosen, note: text }) {
    const control = options.length <= MOST_SEGMENTS ? segments : dropDown;
    const chooser = control(label, options, chosen, (value) => this.set(key, value));
    const row = el("div", { class: "field inline" }, el("span", {}, label), chooser);
    return el("div", {}, row, note(text));
  }

  /** A figure to type over, under its label. @param {FormField} field */
  entry(field) {
    return el("label", { class: "typed" }, el("span", {}, field.label), this.#input(field));
  }

  /** The same over a slider. @param {FormField} field */
  slider(field) {
    const { key, label, slider } = field;
    /** @type {HTMLInputElement} */
    const range = el("input", {
      type: "range",
      min: slider?.least,
      max: slider?.most,
      step: slider?.step,
      "aria-label": label,
      "data-key": `${key}:slider`,
      oninput: () => input.preview(range.valueAsNumber),
      onchange: () => this.set(key, range.valueAsNumber),
    });
    const line = el("p", { class: "note" });
    const input = this.#input(field, (shown) => {
      if (!range.matches(":active")) range.valueAsNumber = Number(shown.default);
      line.textContent = shown.page || key === "slope" ? shown.note : "";
    });
    return el(
      "div",
      { class: "tuner" },
      el("label", {}, el("span", {}, label), input),
      range,
      line,
    );
  }

  /** @param {FormField} field @param {(field: FormField) => void} [also] */
  #input({ key, slider }, also) {
    let [figure, typing] = ["", false];
    /** @type {HTMLInputElement} */
    const input = el("input", {
      type: "text",
      maxlength: MOST_TYPED,
      autocomplete: "off",
      autocapitalize: "off",
      enterkeyhint: "done",
      "data-key": key,
      onfocus: () => input.select(),
      oninput: () => (typing = true),
      onchange: () => {
        if (input.value.trim()) this.#send({ type: "type_figure", key, text: input.value });
        [input.value, typing] = [figure, false]; // until the server has taken it
      },
      onblur: () => (typing = false),
    });
    this.#updates.set(key, (field, shown) => {
      figure = shown;
      if (!typing && input.value !== figure) {
        input.value = figure;
        if (input === document.activeElement) input.select();
      }
      also?.(field);
    });
    /** @param {number} number */
    const preview = (number) => {
      input.value = `${worded(number, slider?.decimals ?? 0)} ${slider?.unit ?? ""}`.trim();
    };
    return Object.assign(input, { preview });
  }
}
