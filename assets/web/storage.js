// What this browser keeps. Where it refuses storage, values last until the page is closed.

const PREFIX = "coin-clusters:";
const MOST_TABLES = 200;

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

/** @typedef {{id: string, token: string, names: string[], over: boolean}} KnownTable */

/** The tables that this browser has been at, the latest first. */
export const knownTables = () => recall("tables", /** @type {KnownTable[]} */ ([]));

/** @param {string} id */
export const knownTable = (id) => knownTables().find((table) => table.id === id);

/** @param {string} id @param {Partial<KnownTable>} changes */
export function rememberTable(id, changes) {
  const table = { id, token: "", names: [], over: false, ...knownTable(id), ...changes };
  const others = knownTables().filter((other) => other.id !== id);
  remember("tables", [table, ...others].slice(0, MOST_TABLES));
}

/** @typedef {{friction: number | null, restitution: number | null}} MeasuredSurface */

/** What the last film that was accepted gave. */
export const measuredSurface = () =>
  recall("measured", /** @type {MeasuredSurface | null} */ (null));
