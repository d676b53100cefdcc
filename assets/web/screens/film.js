// The friction of a real table, from a film of a flicked coin.

import { sendFilm } from "../api.js";
import { catalogue, say } from "../catalogue.js";
import { button, formControl, header } from "../controls.js";
import { el, fill } from "../dom.js";
import { measuredSurface, recall, remember } from "../storage.js";
import { uploadControl } from "../upload.js";

/** @import { FilmView } from "../protocol.js" */

/** @param {FilmView} film */
function findings({ friction, restitution, figures, warnings, picture }) {
  /** @param {string} hash */
  const useAt = (hash) => () => {
    // A figure that this film does not give stays as an earlier one measured it.
    remember("measured", {
      friction: friction ?? measuredSurface()?.friction ?? null,
      restitution: restitution ?? measuredSurface()?.restitution ?? null,
    });
    location.hash = hash;
  };
  return [
    el("img", { class: "still", src: picture, alt: "" }),
    el(
      "div",
      { class: "card", role: "status" },
      ...figures.flatMap(({ label, value, interval }) => [
        el("p", { class: "figure" }, label, el("b", {}, value)),
        el("p", {}, interval),
      ]),
    ),
    ...warnings.map((text) => el("p", { class: "warning" }, text)),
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
  /** @type {Record<string, unknown>} */
  const values = { coin: recall("filmed", "") };
  const result = el("div", { class: "stack" });
  const fields = catalogue.film_form.map((field) =>
    formControl(
      field,
      (values[field.key] ??= field.default),
      (value) => (values[field.key] = value),
    ),
  );
  return el(
    "div",
    { class: "scrolling stack" },
    header(say("film_sheet.title")),
    result,
    el("p", {}, say("page.film_advice")),
    ...fields,
    uploadControl(
      {
        kind: "video",
        take: say("page.take_film"),
        choose: say("film_sheet.choose"),
        reading: say("film_sheet.reading"),
        missing: () => (String(values.coin).trim() ? "" : say("page.name_the_coin")),
        async send(file, upload) {
          fill(result);
          remember("filmed", values.coin);
          const query = { coin: String(values.coin), slowed: String(values.slowed) };
          fill(result, ...findings(await sendFilm(file, query, upload)));
          scrollTo(0, 0);
        },
      },
      signal,
    ),
  );
}
