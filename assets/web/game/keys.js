// The keys of a game's table.

/** @import { Outgoing } from "../connection.js" */
/** @import { GameView, PressKey } from "../protocol.js" */

/** @type {Record<string, PressKey["key"] | undefined>} */
const PICKING = {
  arrowleft: "left",
  arrowright: "right",
  arrowup: "up",
  arrowdown: "down",
  enter: "enter",
  " ": "enter",
  escape: "escape",
  f: "f",
};

/**
 * The name of a key that picks a coin or a place, if this is one.
 * @param {KeyboardEvent} event
 */
export const pickingKey = (event) => PICKING[event.key.toLowerCase()];

/**
 * What a key asks for, if that can be done now.
 * @param {KeyboardEvent} event
 * @param {(action: GameView["can"][number]) => boolean} can
 * @returns {Outgoing | null}
 */
export function keyMessage(event, can) {
  const [key, letter] = [pickingKey(event), event.key.toLowerCase()];
  if (key && can("move")) return { type: "press_key", key };
  if (letter === "h" && can("hint")) return { type: "ask_hint" };
  if (letter === "b" && can("hand_back")) return { type: "hand_turn_back" };
  if (letter === "l" && can("move")) return { type: "ask_moves" };
  return null;
}
