// "Your games": every table that this browser has been at, as the server says it stands.

import { fetchGames } from "../api.js";
import { catalogue, say } from "../catalogue.js";
import { button, iconButton, note } from "../controls.js";
import { el, refill } from "../dom.js";
import { icon } from "../icons.js";
import { knownTables, recall, remember, rememberTable, shareToken } from "../storage.js";

/** @import { ListedGame } from "../protocol.js" */
/** @import { KnownTable } from "../storage.js" */
/** @typedef {Record<string, ListedGame | null>} Answers By table. Null is one that is gone. */

const FEWEST_SHOWN = 3;
const BATCH = 50; // tables, to stay within the size of a request
const REFRESH_MS = 10000;

/** @param {KnownTable} table */
const isHidden = ({ hidden, names }) => hidden ?? names?.length === 0;

/**
 * The games before a rematch are found by following each one back.
 * @returns {Promise<Answers>}
 */
async function askServer() {
  /** @type {Answers} */
  const answers = {};
  for (;;) {
    const unasked = knownTables().filter(({ id }) => !(id in answers));
    const batch = unasked.slice(0, BATCH).map(({ id, token }) => ({ table: id, token }));
    if (!batch.length) return answers;
    const { games } = await fetchGames(batch);
    for (const { table, token } of batch) {
      const game = (answers[table] = games.find((each) => each.table === table) ?? null);
      if (game?.previous) shareToken(game.previous, token);
    }
  }
}

/**
 * Holds the place of a table that the server has yet to be asked about.
 * @param {string} table
 * @returns {ListedGame}
 */
const unknown = (table) => ({
  table,
  title: say("start.title"),
  status: "",
  changed: 0,
  rank: -1,
  started: false,
  over: false,
  your_move: false,
  with_friends: false,
  previous: null,
});

export class GameList {
  element = el("section", { class: "games stack", "aria-label": say("game_list.title") });
  /** The last answers lay the list out at once, so that the buttons below it do not jump. */
  #answers = recall("games", /** @type {Answers} */ ({}));
  /** What stands in for each status while those answers are not fresh. */
  #doubt = say("game_list.checking");
  /** @type {Set<string>} These keep their rows, for the undo. */
  #justHidden = new Set();
  #open = false;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const refresh = () => document.hidden || this.#refresh();
    const timer = setInterval(refresh, REFRESH_MS);
    document.addEventListener("visibilitychange", refresh, { signal });
    signal.addEventListener("abort", () => clearInterval(timer));
    this.#show();
    this.#refresh();
  }

  async #refresh() {
    try {
      remember("games", (this.#answers = await askServer()));
      this.#doubt = "";
    } catch {
      this.#doubt = say("game_list.unreachable");
    }
    this.#show();
  }

  #show() {
    const games = knownTables().flatMap((table) => {
      const game = table.id in this.#answers ? this.#answers[table.id] : unknown(table.id);
      return game && (game.started || !table.hint) ? [{ ...game, hidden: isHidden(table) }] : [];
    });
    games.sort((a, b) => a.rank - b.rank || b.changed - a.changed);
    const listed = games.filter(({ table, hidden }) => !hidden || this.#justHidden.has(table));
    const first = listed.filter((game, index) => index < FEWEST_SHOWN || game.with_friends);
    const rest = [...new Set([...listed, ...games])].filter((game) => !first.includes(game));
    this.element.hidden = !games.length;
    refill(this.element, [games, this.#doubt], () => [
      el("h2", {}, say("game_list.title")),
      el("ul", { class: "tables" }, ...first.map((game) => this.#row(game))),
      el(
        "details",
        { open: this.#open, ontoggle: ({ target }) => (this.#open = target.open) },
        el(
          "summary",
          { "data-once": true },
          say(rest.length ? "game_list.more" : "game_list.how_long", { n: rest.length }),
        ),
        el("ul", { class: "tables" }, ...rest.map((game) => this.#row(game))),
        keepingNote(),
      ),
    ]);
  }

  /** @param {ListedGame & {hidden: boolean}} game */
  #row({ table, title, status, changed, over, your_move: yours, hidden }) {
    const toggle = () => {
      if (!hidden) this.#justHidden.add(table);
      rememberTable(table, { hidden: !hidden });
      this.#show();
    };
    const date = new Date(changed * 1000).toLocaleString(catalogue.language, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const waits = yours && !hidden && !this.#doubt;
    const control = hidden
      ? button(say("game_list.restore"), toggle)
      : iconButton("close", say("page.hide"), toggle);
    control.dataset.key = table;
    return el(
      "li",
      { class: hidden ? "hidden" : waits && "waits" },
      el(
        "a",
        { class: "button entry", href: `#table=${table}`, "data-key": `open ${table}` },
        icon(over ? "resign" : "undo"),
        el(
          "span",
          {},
          el("b", { dir: "auto" }, title),
          el("small", { class: "state" }, hidden ? say("game_list.hidden") : this.#doubt || status),
          el("small", {}, changed ? date : "…"),
        ),
      ),
      control,
    );
  }
}

export const keepingNote = () => note(say("game_list.kept", { n: catalogue.limits.finished_days }));
