// The controls that the screens share. Each is a native one, so keys and screen readers work.

import { catalogue, css, figure, say } from "./catalogue.js";
import { el } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Attributes, Child } from "./dom.js" */
/** @import { IconName } from "./icons.js" */
/** @import { FormField, FormSlider } from "./protocol.js" */
/** @template T @typedef {{value: T, label: string, picture?: string}} Option */

const MOST_SEGMENTS = 4;
const MOST_TYPED = 40;
let groups = 0;

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Attributes & {icon?: IconName}} attributes
 */
export function button(label, onclick, { icon: name, ...attributes } = {}) {
  return el(
    "button",
    { type: "button", "data-key": label, onclick, ...attributes },
    name && icon(name),
    el("span", {}, label),
  );
}

/** @param {IconName} name @param {string} label @param {() => unknown} onclick */
export function iconButton(name, label, onclick) {
  return el(
    "button",
    {
      type: "button",
      class: "bare",
      title: label,
      "aria-label": label,
      "data-key": label,
      onclick,
    },
    icon(name),
  );
}

/**
 * The top of a screen, with the way home.
 * @param {Child} title
 * @param {Child[]} buttons
 */
export function header(title, ...buttons) {
  const label = say("page.home");
  const home = el(
    "a",
    { class: "button bare", href: "#", title: label, "aria-label": label },
    icon("home"),
  );
  return el("header", {}, home, el("h1", { tabindex: -1 }, title), ...buttons);
}

/**
 * Radio buttons side by side.
 * @template T
 * @param {string} label
 * @param {Option<T>[]} options
 * @param {T} chosen
 * @param {(value: T) => unknown} onChange
 */
export function segments(label, options, chosen, onChange) {
  const name = `group${++groups}`;
  const kind = options.some((option) => option.picture) ? "swatches" : "segments";
  return el(
    "div",
    { class: kind, role: "radiogroup", "aria-label": label },
    ...options.map((option) =>
      el(
        "label",
        {},
        el("input", {
          type: "radio",
          name,
          "data-key": `${label}:${option.label}`,
          checked: option.value === chosen,
          onchange: () => onChange(option.value),
        }),
        el("span", {}, option.picture && el("img", { src: option.picture, alt: "" }), option.label),
      ),
    ),
  );
}

/**
 * @template T
 * @param {string} label
 * @param {Option<T>[]} options
 * @param {T} chosen
 * @param {(value: T) => unknown} onChange
 */
export function dropDown(label, options, chosen, onChange) {
  /** @type {HTMLSelectElement} */
  const select = el(
    "select",
    {
      "aria-label": label,
      "data-key": label,
      onchange: () => onChange(options[select.selectedIndex].value),
    },
    ...options.map((option) => el("option", { selected: option.value === chosen }, option.label)),
  );
  return select;
}

/**
 * A labelled choice: side by side if the options are few, or else a list.
 * @template T
 * @param {string} label
 * @param {Option<T>[]} options
 * @param {T} chosen
 * @param {(value: T) => unknown} onChange
 */
export function choice(label, options, chosen, onChange) {
  const open = options.length <= MOST_SEGMENTS || options[0].picture;
  return el(
    "div",
    { class: open ? "field" : "field inline" },
    el("span", {}, label),
    (open ? segments : dropDown)(label, options, chosen, onChange),
  );
}

/** @param {string} label @param {boolean} on @param {(on: boolean) => unknown} onChange */
export function toggle(label, on, onChange) {
  /** @type {HTMLInputElement} */
  const input = el("input", {
    type: "checkbox",
    role: "switch",
    "data-key": label,
    checked: on,
    onchange: () => onChange(input.checked),
  });
  return el("label", { class: "field inline" }, el("span", {}, label), input);
}

/** @param {string} name @param {(name: string) => unknown} onChange @param {string} label */
export function nameField(name, onChange, label = say("new.name")) {
  /** @type {HTMLInputElement} */
  const input = el("input", {
    type: "text",
    value: name,
    placeholder: say("new.name"),
    "aria-label": label,
    maxlength: catalogue.limits.name_length,
    autocomplete: "off",
    oninput: () => onChange(input.value),
  });
  return input;
}

/** @param {string} text */
export const note = (text) => text && el("p", { class: "note" }, text);

/**
 * @param {string} label
 * @param {FormSlider} range
 * @param {number} value
 * @param {(value: number) => unknown} onChange
 */
function slider(label, { least, most, step, decimals, unit }, value, onChange) {
  const worded = (/** @type {number} */ number) => `${figure(number, decimals)} ${unit}`.trim();
  const shown = el("output", { "aria-hidden": "true" }, worded(value));
  /** @type {HTMLInputElement} */
  const input = el("input", {
    type: "range",
    min: least,
    max: most,
    step,
    value,
    "aria-label": label,
    "data-key": label,
    oninput: () => (shown.value = worded(input.valueAsNumber)),
    onchange: () => onChange(input.valueAsNumber),
  });
  return el("div", { class: "slider" }, el("span", { "aria-hidden": "true" }, label), input, shown);
}

/** @param {string} label @param {string} value @param {(text: string) => unknown} onChange */
function textField(label, value, onChange) {
  /** @type {HTMLInputElement} */
  const input = el("input", {
    type: "text",
    value,
    maxlength: MOST_TYPED,
    autocomplete: "off",
    oninput: () => onChange(input.value),
  });
  return el("label", { class: "field" }, el("span", {}, label), input);
}

/**
 * One field of a server's form, with its note.
 * @param {FormField} field
 * @param {unknown} value
 * @param {(value: any) => unknown} onChange
 */
export function formControl({ label, options, slider: range, note: text }, value, onChange) {
  function control() {
    if (options.length) return choice(label, options, value, onChange);
    if (range) return slider(label, range, Number(value), onChange);
    if (typeof value === "string") return textField(label, value, onChange);
    return toggle(label, value === true, onChange);
  }
  const chosen = options.find((option) => option.value === value);
  return el("div", {}, control(), note(chosen?.note || text));
}

/**
 * A seat's number on its colour.
 * @param {number} seat
 */
export function seatBadge(seat) {
  const badge = el("span", { class: "badge", "aria-hidden": "true" }, String(seat + 1));
  badge.style.background = css(catalogue.seat_colours[seat]);
  return badge;
}

/** The preset surfaces, as options. */
export const surfaceOptions = () =>
  catalogue.surfaces.map(({ name, label, swatch }) => ({ value: name, label, picture: swatch }));

/** @param {string} language The page is built again in it. */
const switchLanguage = (language) =>
  dispatchEvent(new CustomEvent("language", { detail: language }));

export function languageChoice() {
  const options = Object.entries(catalogue.languages).map(([value, label]) => ({ value, label }));
  const control = segments(say("settings.language"), options, catalogue.language, switchLanguage);
  control.classList.add("languages");
  return control;
}
