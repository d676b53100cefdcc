// The friction of a real table, from a film of a flicked coin.

import { isRefusal, measureFilm, sendFilm } from "../api.js";
import { catalogue, css, say } from "../catalogue.js";
import { button, formControl, header, iconButton, note } from "../controls.js";
import { el, fill } from "../dom.js";
import { chartPicture } from "../free/chart.js";
import { findKept, keep, keptList } from "../kept.js";
import { measuredSurface, recall, remember } from "../storage.js";
import { deleteControl, uploadControl, withProgress } from "../upload.js";

/** @import { Upload } from "../api.js" */
/** @import { KeptFilm } from "../kept.js" */
/** @import { FilmChoices, FilmView } from "../protocol.js" */

/** @type {import("../main.js").Screen} */
export function filmScreen(address, signal) {
  const screen = el("div", { class: "scrolling stack" });
  const key = address.get("film");
  if (!key) fill(screen, ...choosing(signal));
  else
    findKept(key).then((film) => {
      fill(screen, ...(film?.kind === "film" ? measuring(film, signal) : choosing(signal)));
      screen.querySelector("h1")?.focus();
    });
  return screen;
}

/** @param {FilmChoices} choices @param {(key: string) => unknown} onChange */
const fieldsOf = (choices, onChange = () => {}) =>
  catalogue.film_form.map((field) =>
    formControl(field, choices[/** @type {"coin" | "slowed"} */ (field.key)], (value) => {
      Object.assign(choices, { [field.key]: value });
      onChange(field.key);
    }),
  );

/**
 * The coin is the last film's, but a slowing belongs to one film alone.
 * @param {AbortSignal} signal
 */
function choosing(signal) {
  /** @type {FilmChoices} */
  const choices = { coin: recall("filmed", ""), slowed: 0 };
  return [
    header(say("film_sheet.title")),
    el("p", {}, say("page.film_advice")),
    ...fieldsOf(choices),
    uploadControl(
      {
        kind: "video",
        take: say("page.take_film"),
        choose: say("film_sheet.choose"),
        reading: say("film_sheet.reading"),
        missing: () => (choices.coin.trim() ? "" : say("page.name_the_coin")),
        async send(file, upload) {
          const { film: id } = await sendFilm(file, upload);
          const date = Date.now();
          await keep({ kind: "film", key: id, id, file, date, summary: "", choices, status: null });
          location.hash = `film=${id}`;
        },
      },
      signal,
    ),
    keptList(["film"]),
  ];
}

/**
 * Have the server measure it, sending it again if that has forgotten it.
 * @param {KeptFilm} film
 * @param {FilmChoices} choices
 * @param {Upload} upload
 */
async function measure(film, choices, upload) {
  try {
    film.status = await measureFilm(film.id, choices, upload.signal);
  } catch (error) {
    if (!film.file || !isRefusal(error, "no_film")) throw error;
    film.id = (await sendFilm(film.file, upload)).film;
    film.status = await measureFilm(film.id, choices, upload.signal);
  }
  film.choices = choices;
  film.summary = film.status.result?.figures[0]?.value ?? "";
  remember("filmed", choices.coin);
  await keep(film);
}

/** @param {KeptFilm} film @param {AbortSignal} signal */
function measuring(film, signal) {
  const progress = el("div", { class: "stack", role: "status" });
  const body = el("fieldset", { class: "stack plain" });
  let shown = 0;

  /** @param {FilmChoices} choices */
  async function ask(choices) {
    body.disabled = true;
    await withProgress(progress, say("film_sheet.reading"), signal, (upload) =>
      measure(film, choices, upload),
    );
    body.disabled = false;
    show(); // what is in the fields is always what the figures were measured with
  }

  /** @param {FilmView} result */
  function slides({ slides: all, picture }) {
    const slide = all[shown] ?? all[0];
    /** @type {HTMLImageElement} */
    const still = el("img", {
      class: "still",
      src: slide?.clip || picture,
      alt: "",
      onerror: () => still.src !== picture && (still.src = picture),
    });
    /** @param {number} toggled */
    function toggle(toggled) {
      const left_out = all.flatMap(({ counted }, at) => (counted === (at === toggled) ? [at] : []));
      ask({ ...film.choices, left_out });
    }
    const rows = all.map(({ label, counted, can_toggle }, at) =>
      el(
        "li",
        {},
        el(
          "label",
          {},
          el("input", {
            type: "checkbox",
            checked: counted,
            disabled: !can_toggle,
            "aria-label": `${say("film_sheet.count")}: ${label}`,
            onchange: () => toggle(at),
          }),
        ),
        button(label, () => ((shown = at), show()), { "aria-pressed": String(at === shown) }),
      ),
    );
    return [
      still,
      all.length > 1 && note(say("film_sheet.slides")),
      all.length > 1 && el("ul", { class: "slides" }, ...rows),
      slide && chartPicture(slide.chart),
      slide && el("p", { class: "note key" }, ...slide.chart.curves.map(keyEntry)),
    ];
  }

  function show() {
    const result = film.status?.result;
    const choices = { coin: film.choices.coin, slowed: film.choices.slowed };
    function again() {
      scrollTo(0, 0);
      ask(choices);
    }
    fill(
      body,
      film.status?.refusal && el("p", { class: "warning", role: "alert" }, film.status.refusal),
      ...(result ? [...findings(result), ...slides(result)] : []),
      ...fieldsOf(choices, (key) => key === "slowed" && again()),
      button(say("film_sheet.again"), again, { class: !result && "primary" }),
      deleteControl(film),
    );
  }

  show();
  if (!film.status) ask(film.choices);
  const another = iconButton("film", say("film_sheet.another"), () => (location.hash = "film"));
  return [header(say("film_sheet.title"), another), progress, body];
}

/** @param {import("../protocol.js").Curve} curve */
function keyEntry({ label, colour, style }) {
  const entry = el("span", {}, `${style === "dots" ? "●" : "━"} ${label}`);
  entry.style.color = css(colour);
  return entry;
}

/** @param {FilmView} film */
function findings({ friction, restitution, figures, warnings, urgent }) {
  /** @param {string} hash */
  const useAt = (hash) => () => {
    // A figure that this film does not give stays as an earlier one measured it.
    remember("measured", {
      friction: friction ?? measuredSurface()?.friction ?? null,
      restitution: restitution ?? measuredSurface()?.restitution ?? null,
    });
    location.hash = hash;
  };
  const said = warnings.map((text, at) =>
    urgent && !at ? el("p", { class: "warning" }, text) : note(text),
  );
  if (!figures.length) return said;
  return [
    el(
      "div",
      { class: "card", role: "status" },
      ...figures.flatMap(({ label, value, interval }) => [
        el("p", { class: "figure" }, label, el("b", {}, value)),
        el("p", {}, interval),
      ]),
    ),
    ...said,
    el(
      "div",
      { class: "row" },
      button(say("page.flick_on_it"), useAt("free&measured"), { class: "primary" }),
      button(say("page.play_on_it"), useAt("new&measured"), { class: "primary" }),
    ),
  ];
}
