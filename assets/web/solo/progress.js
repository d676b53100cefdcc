// What this device has solved. The server keeps none of it.

import { knownTables, recall, remember } from "../storage.js";

/** @import { DeviceProgress } from "../protocol.js" */

/** @type {DeviceProgress} */
const NONE = { type: "device_progress", solved: [], hinted: [], scores: {} };

export const progress = () => recall("progress", NONE);

/**
 * Add what a table reports. Another tab may have a better score.
 * @param {DeviceProgress} made
 */
export function keepProgress(made) {
  const { solved, hinted, scores } = structuredClone(progress());
  for (const [name, score] of Object.entries(made.scores)) {
    const best = scores[name] ?? score;
    scores[name] = (score[0] - best[0] || score[1] - best[1]) < 0 ? score : best;
  }
  remember("progress", {
    ...NONE,
    solved: [...new Set([...solved, ...made.solved])],
    hinted: [...new Set([...hinted, ...made.hinted])],
    scores,
  });
}

/**
 * Whether this device has neither been at another table nor got to the end of the rules.
 * @param {string} table
 */
export const isNewcomer = (table) =>
  !recall("knows_rules", false) && knownTables().every(({ id }) => id === table);

export const rememberRulesKnown = () => remember("knows_rules", true);
