// A real game from a photo: send it, correct the coins, then get a hint or play on.

import { correctPhoto, createTable, fetchPhoto, sendPhoto } from "../api.js";
import { optionsOf, say } from "../catalogue.js";
import {
  button,
  choice,
  formControl,
  header,
  iconButton,
  note,
  segments,
  toggle,
} from "../controls.js";
import { el, fill } from "../dom.js";
import { messageOf, toast } from "../notices.js";
import { coinChooser, coinName, placeChooser } from "../photo/overlay.js";
import { uploadControl } from "../upload.js";

/** @import { Correction, PhotoCoin, PhotoView } from "../protocol.js" */

/**
 * It tells apart two neighbours of one value.
 * @param {PhotoCoin} from
 * @param {PhotoCoin} to
 */
function arrowTo(from, to) {
  const angle = Math.atan2(to.pixel[1] - from.pixel[1], to.pixel[0] - from.pixel[0]);
  return [..."→↘↓↙←↖↑↗"].at(Math.round(angle / (Math.PI / 4))) + "\ufe0e"; // not as an emoji
}

/** @type {import("../main.js").Screen} */
export function photoScreen(address, signal) {
  const id = address.get("photo");
  if (!id) return choosingScreen(signal);
  const waiting = el("div", { class: "scrolling stack" }, header(say("photo.title")));
  fetchPhoto(id)
    .then(correctingScreen, (error) => choosingScreen(signal, messageOf(error)))
    .then((screen) => {
      if (signal.aborted) return;
      waiting.replaceWith(screen);
      screen.querySelector("h1")?.focus();
    });
  return waiting;
}

/** @param {AbortSignal} signal @param {string} trouble why the last photo cannot be shown */
function choosingScreen(signal, trouble = "") {
  return el(
    "div",
    { class: "scrolling stack" },
    header(say("photo.title")),
    trouble && el("p", { class: "warning", role: "alert" }, trouble),
    el("p", {}, say("page.photo_advice")),
    uploadControl(
      {
        kind: "image",
        take: say("page.take_photo"),
        choose: say("photo.choose"),
        reading: say("photo.reading"),
        async send(file, upload) {
          const found = await sendPhoto(file, upload);
          location.hash = `photo=${found.photo}`;
        },
      },
      signal,
    ),
  );
}

/** @param {PhotoView} photo */
function correctingScreen(photo) {
  /** @type {string | null} */
  let chosen = null;
  let adding = false;
  let queue = Promise.resolve();
  const picture = el("div", { class: "picture" });
  const panel = el("div", { class: "panel stack" });

  /**
   * Corrections go one at a time, so that the last answer holds them all.
   * @param {Correction} correction
   */
  function correct(correction) {
    queue = queue.then(async () => {
      try {
        photo = await correctPhoto(photo.photo, correction);
      } catch (error) {
        toast(messageOf(error));
      }
      show();
    });
  }

  async function askHint() {
    await queue;
    try {
      const id = await createTable({
        seats: [{ player: "here" }, { player: "here" }],
        first: 0,
        photo: photo.photo,
      });
      location.hash = `table=${id}&hint`;
    } catch (error) {
      toast(messageOf(error));
    }
  }

  /** @param {string | null} coin @param {boolean} add */
  function choose(coin, add = false) {
    [chosen, adding] = [coin, add];
    show();
    if (add) picture.querySelector("svg")?.focus();
    else if (coin) panel.querySelector("h2")?.focus();
  }

  /** @param {PhotoCoin} coin */
  function editor(coin) {
    /** @type {{value: PhotoCoin["face"], label: string}[]} */
    const faces = [
      { value: "heads", label: say("face.heads") },
      { value: "tails", label: say("face.tails") },
      { value: null, label: say("page.face_unknown") },
    ];
    const touches = photo.pairs
      .filter(({ coins }) => coins.includes(coin.id))
      .map(({ coins, touching }) => {
        const other = photo.coins.find(({ id }) => id !== coin.id && coins.includes(id));
        return (
          other &&
          toggle(
            say("page.touches", { coin: other.label, arrow: arrowTo(coin, other) }),
            touching,
            (on) => correct({ type: "set_touch", coins, touching: on }),
          )
        );
      });
    return [
      el(
        "header",
        {},
        el("h2", { tabindex: -1 }, coinName(coin)),
        iconButton("close", say("page.close"), () => choose(null)),
      ),
      segments(say("free.value"), photo.values, coin.value, (value) =>
        correct({ type: "set_value", coin: coin.id, value: Number(value) }),
      ),
      segments(say("page.face"), faces, coin.face, (face) =>
        correct({ type: "set_face", coin: coin.id, face }),
      ),
      ...touches,
      el(
        "div",
        { class: "row" },
        button(say("page.no_coin"), () => correct({ type: "remove_coin", coin: coin.id })),
        button(say("page.done"), () => choose(null), { class: "primary" }),
      ),
    ];
  }

  function overview() {
    const disabled = !photo.can_play;
    return [
      el(
        "div",
        { class: "card", role: "status" },
        el("h2", {}, photo.count),
        photo.values_doubtful && el("p", {}, photo.values_note),
        el("p", {}, photo.faces_note),
      ),
      note(say("page.photo_how")),
      choice(say("new.currency"), optionsOf("currency"), photo.currency, (code) =>
        correct({ type: "set_currency", currency: String(code) }),
      ),
      el(
        "div",
        { class: "row" },
        button(say("page.add_coin"), () => choose(null, true), { icon: "plus" }),
        button(say("photo.undo"), () => correct({ type: "undo_correction" }), {
          icon: "undo",
          disabled: !photo.can_undo,
        }),
      ),
      photo.guess &&
        formControl(photo.guess, photo.guess.default, (accepted) =>
          correct({ type: "accept_guesses", accepted }),
        ),
      el(
        "div",
        { class: "row" },
        button(say("photo.hint"), askHint, { class: "primary", disabled }),
        button(say("photo.play"), () => (location.hash = `new=computer&photo=${photo.photo}`), {
          class: "primary",
          disabled,
        }),
      ),
    ];
  }

  function show() {
    const coin = photo.coins.find(({ id }) => id === chosen);
    if (adding) {
      fill(
        picture,
        placeChooser(photo, (pixel) => {
          adding = false;
          correct({ type: "add_coin", pixel });
        }),
      );
      fill(
        panel,
        el("p", { class: "card" }, say("page.add_how")),
        button(say("sheet.cancel"), () => choose(null)),
      );
    } else {
      fill(picture, coinChooser(photo, chosen, choose));
      fill(panel, ...(coin ? editor(coin) : overview()));
    }
  }

  show();
  return el(
    "div",
    { class: "tabletop photo" },
    header(
      say("photo.title"),
      iconButton("camera", say("photo.another"), () => (location.hash = "photo")),
    ),
    picture,
    panel,
  );
}
