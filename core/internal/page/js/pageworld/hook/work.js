// Counts the work that the current action has started and that has not ended.

import { signal } from "./natives.js";
import { currentOrigin, enterOrigin, invokeNamingCause } from "./origin.js";

/** @import { Origin } from "./origin.js" */

/** Work behind more timers than this is not waited for. */
const LONGEST_CHAIN = 3;
/** The length of a chain that is never waited for. */
export const NOT_AWAITED = Infinity;

// Loading a document counts as the first action.
let action = 0;
let busy = 0;
/** How many timers lie between the action and the running code. It stays set through promise callbacks. */
let chain = 0;

/**
 * @typedef {object} Work A timer, request or message.
 * @property {() => void} enter Its callback is about to run.
 * @property {() => void} end
 */

/**
 * @param {number} links How much longer it makes the chain.
 * @param {Origin} [origin]
 * @returns {Work}
 */
export function startWork(links, origin = currentOrigin()) {
  const owner = action;
  const length = chain + links;
  let counted = length <= LONGEST_CHAIN;
  if (counted) busy++;
  return {
    enter() {
      chain = owner === action ? length : NOT_AWAITED;
      enterOrigin(origin);
    },
    end() {
      const wasAwaited = counted && owner === action;
      counted = false;
      if (!wasAwaited) return;
      busy--;
      if (busy === 0) signal("idle");
    },
  };
}

/**
 * Makes a callback enter and end its work.
 * @param {Function} callback
 * @param {Work} work
 * @param {() => void} [first]
 */
export function tracked(callback, work, first) {
  /**
   * @this {unknown}
   * @param {unknown[]} args
   */
  return function (...args) {
    first?.();
    work.enter();
    try {
      return invokeNamingCause(callback, this, args);
    } finally {
      work.end();
    }
  };
}

export function beginAction() {
  action++;
  busy = 0;
  chain = 0;
}

/** The running code answers input directly. */
export function restartChain() {
  chain = 0;
}

/** Whether a short timer that is set now would be waited for. */
export function isChainShort() {
  return chain < LONGEST_CHAIN;
}

export function busyCount() {
  return busy;
}
