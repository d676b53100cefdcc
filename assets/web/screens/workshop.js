// A flip rule as a sentence, its example, and what can be done with it. The address holds the rule.

import { createTable, fetchExample, fetchWorkshop } from "../api.js";
import { say } from "../catalogue.js";
import { button, header, iconButton, note } from "../controls.js";
import { el, fill } from "../dom.js";
import { linkControls } from "../links.js";
import { closeSheet, messageOf, openSheet, toast } from "../notices.js";
import { ExamplePlayer } from "../workshop/example.js";
import { forgetRule, keepRule, keptName, keptRules } from "../workshop/kept.js";
import { verdictParts } from "../workshop/verdict.js";
import { firstSeats, lastSetup } from "./new-table.js";
import { printedCard } from "./rules.js";

/** @import { Blank, SentencePart, WorkshopView } from "../protocol.js" */

const PUNCTUATION = /^\p{P}/u;

/** @type {import("../main.js").Screen} */
export function workshopScreen(address, signal) {
  /** @type {WorkshopView} */
  let view;
  let blank = "what";
  let asked = 0;
  const example = new ExamplePlayer(signal);
  const composer = el("section", { class: "composer stack" });
  const title = el("h2", { dir: "auto" });
  const verdict = el("section", { class: "verdict stack" });
  const paper = el("div", { class: "paper" });
  const uses = el("section", { class: "uses stack", hidden: true });
  const keeping = el("div", { class: "row" });
  const kept = el("section", { class: "kept stack" });
  const nameInput = el("input", { type: "text", autocomplete: "off", oninput: showName });

  const typed = () => nameInput.value.trim();
  const isKept = () => keptName(view.composer.rule) === (typed() || view.composer.usual_name);
  const namePart = () => (typed() ? `&${new URLSearchParams({ name: typed() })}` : "");

  /**
   * An answer that a later question has overtaken is dropped.
   * @param {string} rule
   * @param {string} [name] to replace the one that is typed
   */
  async function open(rule, name) {
    const question = ++asked;
    const isWanted = () => question === asked && !signal.aborted;
    try {
      const answer = await fetchWorkshop(rule, name ?? "");
      if (!isWanted()) return;
      const ownName = name === undefined && !isKept() ? typed() : answer.name;
      view = answer;
      nameInput.value = ownName || (keptName(view.composer.rule) ?? "");
      show();
      const shown = await fetchExample(view.composer.rule);
      if (isWanted()) example.show(shown);
    } catch (error) {
      if (!isWanted()) return;
      toast(messageOf(error));
      if (!view && rule) open("", "");
    }
  }

  /**
   * A blank keeps the punctuation that follows it on its own line.
   * @param {SentencePart} part
   * @param {number} index
   * @param {SentencePart[]} parts
   */
  function sentencePart({ text, blank: key }, index, parts) {
    if (!key) return text.replace(PUNCTUATION, "");
    function onclick() {
      blank = key;
      showComposer();
    }
    const state = { "aria-expanded": String(key === blank), "data-key": key, onclick };
    const mark = parts[index + 1]?.text.match(PUNCTUATION)?.[0];
    return el("span", {}, el("button", { type: "button", ...state }, text), mark);
  }

  /** @param {Blank} shown */
  const options = (shown) =>
    el(
      "div",
      { class: "options", role: "group", "aria-label": shown.title },
      ...shown.options.map(({ label, rule, chosen }) =>
        button(label, () => open(rule), {
          class: chosen && "primary",
          "aria-pressed": String(chosen),
        }),
      ),
    );

  function showComposer() {
    const { parts, blanks } = view.composer;
    const shown = blanks.find(({ key }) => key === blank) ?? blanks[0];
    blank = shown.key;
    fill(
      composer,
      title,
      el("p", { class: "sentence" }, ...parts.map(sentencePart)),
      el("h3", {}, shown.title),
      options(shown),
      note(shown.note),
    );
  }

  function showName() {
    const { rule, usual_name: usual } = view.composer;
    history.replaceState(null, "", `#workshop=${rule}${namePart()}`);
    title.textContent = typed();
    Object.assign(nameInput, { placeholder: usual, maxLength: view.longest_name });
    function keep() {
      keepRule(rule, typed() || usual);
      showName();
    }
    fill(
      keeping,
      button(isKept() ? say("workshop.kept") : say("workshop.keep"), keep, { disabled: isKept() }),
      button(say("workshop.share"), share, { icon: "share" }),
    );
    const rules = keptRules();
    fill(kept, rules.length > 0 && el("h3", {}, say("workshop.mine")), ...rules.map(keptRow));
  }

  function show() {
    showComposer();
    showName();
    fill(verdict, ...verdictParts(view.verdict));
    uses.hidden = false;
  }

  /** @param {import("../workshop/kept.js").KeptRule} entry */
  function keptRow({ rule, name }) {
    function forget() {
      forgetRule(rule);
      closeSheet();
      showName();
    }
    const ask = () =>
      openSheet(
        say("workshop.forget"),
        el("p", {}, say("workshop.forget_question", { name })),
        button(say("workshop.forget"), forget, { class: "danger" }),
      );
    const onclick = () => open(rule, name).then(() => scrollTo(0, 0));
    return el(
      "div",
      {},
      el("button", { type: "button", "data-key": rule, onclick }, el("bdi", {}, name)),
      iconButton("close", `${say("workshop.forget")}: ${name}`, ask),
    );
  }

  const share = () =>
    openSheet(
      say("workshop.share"),
      el("p", {}, say("workshop.link")),
      ...linkControls(view.link + namePart()),
    );

  async function printCard() {
    const [usual, [own]] = [view.printed.slice(0, -1), view.printed.slice(-1)];
    const named = { ...own, title: typed() || view.composer.usual_name };
    fill(paper, printedCard([...usual, named]));
    await Promise.allSettled([...paper.querySelectorAll("img")].map((each) => each.decode()));
    print();
  }

  /** @param {string} kind */
  async function play(kind) {
    uses.inert = true;
    try {
      const id = await createTable({
        seats: firstSeats(kind),
        setup: { ...lastSetup(), ...view.setup },
      });
      if (!signal.aborted) location.hash = `table=${id}`;
    } catch (error) {
      toast(messageOf(error));
      uses.inert = false;
    }
  }

  uses.append(
    button(say("start.computer"), () => play("computer"), { class: "primary", icon: "computer" }),
    el(
      "div",
      { class: "row" },
      button(say("start.friend"), () => play("invited"), { icon: "friends" }),
      button(say("page.here"), () => play("here"), { icon: "phone" }),
    ),
    el("label", { class: "field" }, el("span", {}, say("workshop.name")), nameInput),
    keeping,
    button(say("workshop.print"), printCard, { icon: "print" }),
  );
  open(address.get("workshop") ?? "", address.get("name") ?? "");
  return el(
    "div",
    { class: "scrolling wide stack" },
    header(say("start.workshop")),
    el(
      "div",
      { class: "workshop" },
      composer,
      example.element,
      el("div", { class: "stack" }, uses, kept),
      verdict,
    ),
    paper,
  );
}
