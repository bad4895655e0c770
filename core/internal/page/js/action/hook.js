// Talking to pageworld/hook.js, through events on the window.

import { UNKNOWN } from "../causes.js";
import { nextEvent } from "../dom/wait.js";
import { TOKEN } from "../token.js";

/**
 * @typedef {object} HookState
 * @property {boolean} hooked Whether the hook is there.
 * @property {number} busy How much of the action's work has not ended.
 * @property {number} timer The delay of a timer of the action that is too long to wait for, or 0.
 * @property {number} cause Of the code that is running, or that has just run in this task.
 */

/**
 * @param {"begin" | "resume" | "script" | "end" | "ask"} type
 * @param {number} [detail]
 */
export function tellHook(type, detail) {
  dispatchEvent(new CustomEvent(`${TOKEN}:${type}`, { detail }));
}

/** @returns {HookState} */
export function hookState() {
  let state = { hooked: false, busy: 0, timer: 0, cause: UNKNOWN };
  /** @param {Event} event */
  const hear = (event) => {
    const answer = String(/** @type {CustomEvent} */ (event).detail);
    const [busy, timer, cause] = answer.split(" ").map(Number);
    state = { hooked: true, busy: busy || 0, timer: timer || 0, cause: Number.isInteger(cause) ? cause : UNKNOWN };
  };
  addEventListener(`${TOKEN}:answer`, hear);
  tellHook("ask");
  removeEventListener(`${TOKEN}:answer`, hear);
  return state;
}

/** The current call is about to run the agent's script. */
export function beginScript() {
  tellHook("script");
}

/**
 * Resolves when the action's work has ended, or after ms.
 * @param {number} ms
 */
export function hookIdle(ms) {
  return nextEvent(`${TOKEN}:idle`, ms);
}
