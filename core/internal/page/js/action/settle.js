// Waiting for what an action started, and for nothing else.

import { isAnimatingSince } from "../dom/animations.js";
import { forgetCaches } from "../dom/caches.js";
import { flushMutations } from "../dom/mutations.js";
import { nextEvent, nextFrame, nextTask } from "../dom/wait.js";
import { isSmallPage } from "../snapshot/budget.js";
import { readAhead } from "../snapshot/read.js";
import { currentAction, hasMutated } from "./action.js";
import { hookIdle, hookState, tellHook } from "./hook.js";
import { takeRejections } from "./validation.js";

/** @import { ReadRequest } from "../snapshot/read.js" */

/**
 * @typedef {object} SettleRequest
 * @property {number} limit In ms.
 * @property {boolean} [loading] The document is new, so its own start is the action.
 * @property {boolean} [quiet] There was no input to react to.
 */

/** @param {SettleRequest} request */
export async function settle({ limit, loading, quiet }) {
  if (quiet && !loading && nothingHappened()) return {};
  const deadline = performance.now() + limit;
  const { signal } = currentAction().patience;
  flushMutations();
  if (loading && document.readyState !== "complete") await unlessHurried(signal, nextEvent("load", limit));
  // On a busy machine a short animation can be over by the first look after a frame.
  let animated = !loading && hasMutated() && isAnimatingSince(currentAction().began);
  if (!loading && !wasOnlyTyping()) await unlessHurried(signal, nextFrame());
  let pending = "";
  for (;;) {
    await nextTask();
    pending = whatIsPending(loading);
    const left = deadline - performance.now();
    if (left <= 0 || signal.aborted || (!pending && !animated)) break;
    // The page hears of an animation's end only in the frame after it.
    animated = pending === "animation" || (animated && pending !== "");
    await unlessHurried(signal, pending === "work" ? hookIdle(left) : nextFrame());
  }
  return { pending, timer: hookState().timer, downloading: currentAction().downloading, rejections: takeRejections() };
}

/**
 * @param {AbortSignal} signal
 * @param {Promise<void>} wait
 * @returns {Promise<unknown>}
 */
function unlessHurried(signal, wait) {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    signal.addEventListener("abort", resolve);
    wait.then(resolve);
  });
}

function nothingHappened() {
  return !currentAction().downloading && !hasMutated() && !hookState().busy;
}

/** Without the hook, nothing says that the page has not begun to answer. */
function wasOnlyTyping() {
  return currentAction().onlyTyped && hookState().hooked;
}

/** @param {boolean} [loading] The animations of a new page are not waited for. */
function whatIsPending(loading) {
  if (hookState().busy) return "work";
  return !loading && isAnimatingSince(currentAction().began) ? "animation" : "";
}

/**
 * Settles, and then reads a page that is small enough for the round trip to matter.
 * @param {SettleRequest & {read?: ReadRequest}} request
 */
export async function settleAndRead(request) {
  const settled = await settle(request);
  tellHook("end");
  forgetCaches();
  const lines = request.read && isSmallPage() ? readAhead(request.read) : undefined;
  return { ...settled, lines };
}
