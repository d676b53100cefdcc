// A real game from a photo: send it, correct the coins, then get a hint or play on.

import { correctPhoto, createTable, fetchPhoto, isRefusal, sendPhoto } from "../api.js";
import { optionsOf, say } from "../catalogue.js";
import { button, choice, formControl, header, iconButton, note, toggle } from "../controls.js";
import { el, fill } from "../dom.js";
import { findKept, keep, keptList } from "../kept.js";
import { messageOf, toast } from "../notices.js";
import { coinChooser, coinName, placeChooser } from "../photo/overlay.js";
import { PhotoZoom } from "../photo/zoom.js";
import { deleteControl, uploadControl, withProgress } from "../upload.js";
import { lastChoices } from "./new-table.js";

/** @import { Upload } from "../api.js" */
/** @import { KeptPhoto } from "../kept.js" */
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
  const key = address.get("photo");
  if (!key) return choosingScreen(signal);
  const progress = el("div", { class: "stack", role: "status" });
  const waiting = el("div", { class: "scrolling stack" }, header(say("photo.title")), progress);
  /** @param {Upload} upload */
  async function open(upload) {
    const found = await findKept(String(key));
    const kept = found?.kind === "photo" ? found : newlyKept(String(key), null);
    const screen = correctingScreen(kept, await restored(kept, upload));
    waiting.replaceWith(screen);
    screen.querySelector("h1")?.focus();
  }
  withProgress(progress, say("photo.reading"), signal, open).then(
    (opened) => opened || waiting.append(chooser(signal)),
  );
  return waiting;
}

/** @param {string} id @param {Blob | null} file @returns {KeptPhoto} */
function newlyKept(id, file) {
  return { kind: "photo", key: id, id, file, date: Date.now(), summary: "", corrections: [] };
}

/**
 * The photo as the server has it. One that it has forgotten is sent and corrected again.
 * @param {KeptPhoto} kept
 * @param {Upload} upload
 */
async function restored(kept, upload = {}) {
  try {
    return await fetchPhoto(kept.id);
  } catch (error) {
    if (!kept.file || !isRefusal(error, "no_photo")) throw error;
  }
  let photo = await sendPhoto(kept.file, upload);
  for (const correction of kept.corrections) photo = await correctPhoto(photo.photo, correction);
  kept.id = photo.photo;
  await keep(kept);
  return photo;
}

/** @param {AbortSignal} signal */
function chooser(signal) {
  return uploadControl(
    {
      kind: "image",
      take: say("page.take_photo"),
      choose: say("photo.choose"),
      reading: say("photo.reading"),
      async send(file, upload) {
        const found = await sendPhoto(file, upload);
        await keep({ ...newlyKept(found.photo, file), summary: found.count });
        location.hash = `photo=${found.photo}`;
      },
    },
    signal,
  );
}

/** @param {AbortSignal} signal */
function choosingScreen(signal) {
  return el(
    "div",
    { class: "scrolling stack" },
    header(say("photo.title")),
    el("p", {}, say("page.photo_advice")),
    chooser(signal),
    keptList(["photo"]),
  );
}

/**
 * Unlike radio buttons, these answer a tap on what is chosen already, which confirms it.
 * @template T
 * @param {string} label
 * @param {{value: T, label: string}[]} options
 * @param {T} shown
 * @param {boolean} given whether the player has said so, and not the photo
 * @param {(value: T) => unknown} give
 */
function confirmable(label, options, shown, given, give) {
  const buttons = options.map(({ value, label: words }) =>
    button(words, () => give(value), {
      class: value === shown && given && "given",
      "aria-pressed": String(value === shown),
      "data-key": `${label}:${words}`,
    }),
  );
  return el("div", { class: "confirmable", role: "group", "aria-label": label }, ...buttons);
}

/** @param {KeptPhoto} kept @param {PhotoView} photo */
function correctingScreen(kept, photo) {
  /** @type {string | null} */
  let chosen = null;
  let adding = false;
  let queue = Promise.resolve();
  const picture = el("div", { class: "picture" });
  const panel = el("div", { class: "panel stack" });

  const zoom = new PhotoZoom(picture, photo.size);
  let trouble = "";

  /**
   * Requests go one at a time, so that the last answer holds every correction.
   * @param {() => Promise<unknown>} request
   */
  function inTurn(request) {
    queue = queue.then(async () => {
      try {
        trouble = "";
        photo = await restored(kept);
        await request();
      } catch (error) {
        if (chosen) trouble = messageOf(error);
        else toast(messageOf(error));
      }
      show();
    });
  }

  /** @param {Correction} correction */
  const correct = (correction) =>
    inTurn(async () => {
      photo = await correctPhoto(kept.id, correction);
      kept.corrections.push(correction);
      kept.summary = photo.count;
      await keep(kept);
    });

  const askHint = () =>
    inTurn(async () => {
      if (!picture.isConnected) return; // the second of two taps
      const { setup, ...surface } = lastChoices();
      const id = await createTable({
        seats: [{ player: "here" }, { player: "here" }],
        setup: { ...setup, clock: 0, hints: true },
        ...surface,
        first: 0,
        photo: kept.id,
      });
      picture.remove();
      location.hash = `table=${id}&hint`;
    });

  const playOn = () => inTurn(async () => (location.hash = `new=computer&photo=${kept.id}`));

  /** @param {string | null} coin @param {boolean} add */
  function choose(coin, add = false) {
    [chosen, adding, trouble] = [coin, add, ""];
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
      confirmable(say("free.value"), photo.values, coin.value, coin.value_given, (value) =>
        correct({ type: "set_value", coin: coin.id, value: Number(value) }),
      ),
      confirmable(say("page.face"), faces, coin.face, coin.face_given, (face) =>
        correct({ type: "set_face", coin: coin.id, face }),
      ),
      trouble
        ? el("p", { class: "warning", role: "alert" }, trouble)
        : note(say("uploads.confirm")),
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
        button(say("photo.play"), playOn, {
          class: "primary",
          disabled,
        }),
      ),
      el("a", { class: "button", href: `#new=rules&photo=${kept.key}` }, say("uploads.rules")),
      deleteControl(kept),
    ];
  }

  function show() {
    const coin = photo.coins.find(({ id }) => id === chosen);
    if (adding) {
      fill(
        picture,
        zoom.attach(
          placeChooser(photo, (pixel) => {
            adding = false;
            correct({ type: "add_coin", pixel });
          }),
        ),
        zoom.buttons,
      );
      fill(
        panel,
        el("p", { class: "card" }, say("page.add_how")),
        button(say("sheet.cancel"), () => choose(null)),
      );
    } else {
      fill(picture, zoom.attach(coinChooser(photo, chosen, choose)), zoom.buttons);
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
