// A flicking challenge.

import { css, say } from "../catalogue.js";
import { button, header } from "../controls.js";
import { el, refill } from "../dom.js";
import { announce, openSheet } from "../notices.js";
import { progress } from "../solo/progress.js";
import { addressOf, SoloTable } from "../solo/solo-table.js";
import { FlickKeys } from "../table/flick-keys.js";
import { soundButton } from "../table/view.js";

/** @import { ChallengeEnding, ChallengeView, ServerMessage } from "../protocol.js" */

/** @param {string} label @param {string} value */
const figure = (label, value, over = false) =>
  el("div", { class: over && "over" }, el("dt", {}, label), el("dd", {}, value));

/** @type {import("../main.js").Screen} */
export function challengeScreen(address, signal) {
  const [[kind, name]] = address;
  /** @type {ChallengeView | null} */
  let shown = null;
  const title = el("span", { class: "status" }, say("page.connecting"));
  const task = el("section", { class: "task" });
  const score = el("dl", { class: "score" });
  const remark = el("p", { class: "remark" });
  const actions = el("div", { class: "actions" });
  const best = progress().scores[`${kind}/${name}`];
  const query = best && { best: JSON.stringify(best) };
  const label = say("page.free_keys");
  const solo = new SoloTable({ kind, name, query, label, onMessage, show }, signal);
  const { view } = solo;
  const keys = new FlickKeys(view);
  view.whole = true;
  view.onKey = (event) => keys.take(event.key);

  /** @param {ServerMessage} message */
  function onMessage(message) {
    if (message.type === "challenge_view") shown = message;
  }

  const toGallery = () => location.replace(addressOf(kind));

  /** @param {ChallengeEnding["offers"][number]} offer */
  function offerButton(offer) {
    if (offer === "retry") return button(say("ending.retry"), solo.command("restart"));
    if (offer === "your_turn") return button(say("flicking.your_turn"), solo.command("restart"));
    if (offer === "list") return button(say("ending.list"), toGallery);
    return button(say("ending.next"), () => location.replace(addressOf(shown?.following ?? kind)));
  }

  function show() {
    if (!shown) return;
    const { ending, banner, flicks, par, tip, round, best, has_solution: solved } = shown;
    title.textContent = shown.title;
    document.title = `${shown.title} · ${say("start.title")}`;
    view.allow({ move: solo.live && !ending, flip: false, tools: false });
    const goal = shown.task;
    const changed = refill(task, [goal, round, ending], () =>
      ending
        ? [el("h2", {}, ending.headline, el("small", {}, ending.score))]
        : [el("p", { class: "goal" }, goal, round && el("b", {}, round))],
    );
    if (changed) announce(task.textContent ?? "");
    task.classList.toggle("met", Boolean(ending));
    refill(score, [flicks, best], () => [
      figure(say("flicking.flicks"), String(flicks), flicks > par),
      figure(say("flicking.par"), String(par)),
      figure(say("flicking.best"), best),
    ]);
    const text = banner || (shown.shot?.curves[0]?.figures.join(" · ") ?? "");
    if (refill(remark, text, () => [text]) && text) announce(text);
    remark.style.color = banner ? css(shown.banner_colour) : "";
    refill(actions, ending, () => {
      if (ending) {
        const [likeliest, ...others] = ending.offers.map(offerButton);
        likeliest.classList.add("primary");
        return [...others, likeliest];
      }
      return [
        button(say("solo.tip"), () => openSheet(say("solo.tip"), el("p", {}, tip)), {
          icon: "hint",
        }),
        button(say("flicking.show"), solo.command("show_solution"), {
          icon: "play",
          disabled: !solved,
        }),
        button(say("ending.retry"), solo.command("restart"), { icon: "again" }),
        button(say("ending.list"), toGallery, { icon: "grid" }),
      ];
    });
  }

  solo.screen.append(header(title, soundButton()), task, view, score, remark, actions);
  return solo.screen;
}
