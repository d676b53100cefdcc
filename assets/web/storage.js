// What this browser keeps. Where it refuses storage, values last until the page is closed.

const PREFIX = "coin-clusters:";

/** @type {Map<string, unknown>} */
const unsaved = new Map();

/**
 * @template T
 * @param {string} key
 * @param {T} otherwise
 * @returns {T}
 */
export function recall(key, otherwise) {
  if (unsaved.has(key)) return /** @type {T} */ (unsaved.get(key));
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

/**
 * `hint` marks a table that was made only for a photo's hint. Release 1.1 hid a table by emptying
 * its `names`.
 * @typedef {{id: string, token: string, hidden?: boolean, hint?: boolean, names?: string[]}} KnownTable
 */

/** The tables that this browser has been at, the latest first. None is dropped: its token is a seat. */
export const knownTables = () => recall("tables", /** @type {KnownTable[]} */ ([]));

/** @param {string} id */
export const knownTable = (id) => knownTables().find((table) => table.id === id);

/** @param {string} id @param {Partial<KnownTable>} changes */
export function rememberTable(id, changes) {
  const table = { id, token: "", ...knownTable(id), ...changes };
  const others = knownTables().filter((other) => other.id !== id);
  remember("tables", [table, ...others]);
}

/**
 * Keep a token for a table, unless this browser has its own.
 * @param {string} id
 * @param {string} token
 */
export function shareToken(id, token) {
  if (!knownTable(id)) rememberTable(id, { token });
}

/** @typedef {{friction: number | null, restitution: number | null}} MeasuredSurface */

/** What the last film that was accepted gave. */
export const measuredSurface = () =>
  recall("measured", /** @type {MeasuredSurface | null} */ (null));
