// Follows timers and animation frames.

import { invoke, safeMap, wrap } from "./natives.js";
import { BACKGROUND_ORIGIN, timerOrigin } from "./origin.js";
import { isChainShort, NOT_AWAITED, startWork, tracked } from "./work.js";

/** @import { Work } from "./work.js" */

/** A timer of more ms than this is not waited for. */
const LONGEST_AWAITED = 300;
/** A timer of more ms than this is not worth a mention in the reply. */
const LONGEST_MENTIONED = 2000;

/**
 * The delays, by id, of this action's timers that are too long to wait for.
 * @type {Map<unknown, number>}
 */
const lateTimers = safeMap();

/**
 * @param {"setTimeout" | "requestAnimationFrame"} schedule
 * @param {string[]} cancels
 */
function wrapScheduler(schedule, cancels) {
  /** @type {Map<unknown, Work>} */
  const waiting = safeMap();
  /** @param {unknown} id */
  const forget = (id) => {
    if (waiting.delete(id)) lateTimers.delete(id);
  };
  wrap(window, schedule, (native, self, args) => {
    if (typeof args[0] !== "function") return invoke(native, self, args);
    const ms = schedule === "setTimeout" ? +args[1] || 0 : 0;
    const late = ms > LONGEST_AWAITED;
    const work = startWork(late ? NOT_AWAITED : 1, timerOrigin(late));
    args[0] = tracked(args[0], work, () => forget(id));
    const id = invoke(native, self, args);
    waiting.set(id, work);
    if (late && ms <= LONGEST_MENTIONED && isChainShort()) lateTimers.set(id, ms);
    return id;
  });
  for (const cancel of cancels) {
    wrap(window, cancel, (native, self, args) => {
      waiting.get(args[0])?.end();
      forget(args[0]);
      return invoke(native, self, args);
    });
  }
}

export function followTimers() {
  wrapScheduler("setTimeout", ["clearTimeout", "clearInterval"]);
  wrapScheduler("requestAnimationFrame", ["cancelAnimationFrame"]);
  wrap(window, "setInterval", (native, self, args) => {
    if (typeof args[0] === "function") args[0] = tracked(args[0], startWork(NOT_AWAITED, BACKGROUND_ORIGIN));
    return invoke(native, self, args);
  });
}

export function forgetLateTimers() {
  lateTimers.clear();
}

/** The shortest delay of the late timers, or 0. */
export function soonestLateTimer() {
  let soonest = 0;
  lateTimers.forEach((ms) => {
    if (!soonest || ms < soonest) soonest = ms;
  });
  return soonest;
}
