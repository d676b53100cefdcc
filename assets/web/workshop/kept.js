// The rules that this browser keeps, each under a name, the newest first.

import { recall, remember } from "../storage.js";

/** @typedef {{rule: string, name: string}} KeptRule `rule` is the rule's key. */

const FORMAT = 1;

/** @returns {KeptRule[]} */
export const keptRules = () => recall("rules", { format: FORMAT, rules: [] }).rules;

/** @param {string} rule */
export const keptName = (rule) => keptRules().find((each) => each.rule === rule)?.name;

/** @param {string} rule @param {KeptRule[]} instead */
function replace(rule, ...instead) {
  const others = keptRules().filter((each) => each.rule !== rule);
  remember("rules", { format: FORMAT, rules: [...instead, ...others] });
}

/** @param {string} rule @param {string} name */
export const keepRule = (rule, name) => replace(rule, { rule, name });

/** @param {string} rule */
export const forgetRule = (rule) => replace(rule);
