// The friction of a real table, from a film of a flicked coin.

import { sendFilm } from "../api.js";
import { figure, say } from "../catalogue.js";
import { button, choice, header, note } from "../controls.js";
import { el, fill } from "../dom.js";
import { measuredSurface, recall, remember } from "../storage.js";
import { uploadControl } from "../upload.js";

/** @import { FilmView } from "../protocol.js" */

const SLOWED = ["1", "2", "4", "8"];

/** @param {FilmView} film */
function findings(film) {
  const { friction, interval, restitution, warnings, suspect, picture } = film;
  /** @param {[number, number] | null | undefined} ends */
  const range = (ends) =>
    ends &&
    el("p", {}, say("film_sheet.interval", { low: figure(ends[0], 3), high: figure(ends[1], 3) }));
  /** @param {string} label @param {number | null} value */
  const line = (label, value) =>
    value !== null && el("p", { class: "figure" }, label, el("b", {}, figure(value, 3)));
  /** @param {string} hash */
  const useAt = (hash) => () => {
    // A film with no hit leaves the restitution that an earlier one measured.
    remember("measured", {
      friction,
      restitution: restitution ?? measuredSurface()?.restitution ?? null,
    });
    location.hash = hash;
  };
  return [
    el("img", { class: "still", src: picture, alt: "" }),
    el(
      "div",
      { class: "card", role: "status" },
      line(say("tuning.friction"), friction),
      range(interval),
      line(say("tuning.restitution"), restitution),
      range(film.restitution_interval),
    ),
    ...warnings.map((text) => el("p", { class: "warning" }, text)),
    friction !== null &&
      !suspect &&
      el(
        "div",
        { class: "row" },
        button(say("page.flick_on_it"), useAt("free&measured"), { class: "primary" }),
        button(say("page.play_on_it"), useAt("new&measured"), { class: "primary" }),
      ),
  ];
}

/** @type {import("../main.js").Screen} */
export function filmScreen(_address, signal) {
  let slowed = "";
  const result = el("div", { class: "stack" });
  const coin = el("input", {
    type: "text",
    value: recall("filmed", say("page.film_coin")),
    maxlength: 40,
    autocomplete: "off",
  });
  const speeds = [
    { value: "", label: say("film_sheet.as_tagged") },
    ...SLOWED.map((value) => ({ value, label: `${value}×` })),
  ];
  return el(
    "div",
    { class: "scrolling stack" },
    header(say("film_sheet.title")),
    result,
    el("p", {}, say("page.film_advice")),
    el(
      "div",
      {},
      el("label", { class: "field" }, el("span", {}, say("film_sheet.coin")), coin),
      note(say("film_sheet.examples")),
    ),
    choice(say("film_sheet.slowed"), speeds, slowed, (value) => (slowed = value)),
    uploadControl(
      {
        kind: "video",
        take: say("page.take_film"),
        choose: say("film_sheet.choose"),
        reading: say("film_sheet.reading"),
        async send(file, upload) {
          fill(result);
          remember("filmed", coin.value);
          fill(
            result,
            ...findings(
              await sendFilm(file, { coin: coin.value, ...(slowed && { slowed }) }, upload),
            ),
          );
          scrollTo(0, 0);
        },
      },
      signal,
    ),
  );
}
