// Waiting for the next frame, task, event or mutation.

import { observeRoot, onMutations } from "./mutations.js";

/**
 * Calls back after ms, and returns the function that cancels that. A sandboxed frame that may run no script fires no
 * timers, and logs an error for each, but it does abort signals.
 * @param {number} ms
 * @param {() => void} callback
 */
export function after(ms, callback) {
  if (!matchMedia("(scripting: none)").matches) {
    const timer = setTimeout(callback, ms);
    return () => clearTimeout(timer);
  }
  const signal = AbortSignal.timeout(Math.max(ms, 0));
  signal.addEventListener("abort", callback);
  return () => signal.removeEventListener("abort", callback);
}

/**
 * @param {number} ms
 * @returns {Promise<void>}
 */
export function delay(ms) {
  return new Promise((resolve) => after(ms, resolve));
}

/** Waits for the next frame, or a moment in a tab that draws none. */
export function nextFrame() {
  return frameWithin(100);
}

/**
 * Waits for the next frame, but no longer than ms.
 * @param {number} ms
 * @returns {Promise<void>}
 */
export function frameWithin(ms) {
  return new Promise((resolve) => {
    const cancel = after(ms, resolve);
    requestAnimationFrame(() => {
      cancel();
      resolve();
    });
  });
}

/**
 * Resolves in a later task, once the page's promises have run.
 * @returns {Promise<void>}
 */
export function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

/**
 * Resolves at an event on window, or after ms.
 * @param {string} type
 * @param {number} ms
 * @returns {Promise<void>}
 */
export function nextEvent(type, ms) {
  return new Promise((resolve) => {
    const done = () => {
      cancel();
      removeEventListener(type, done, true);
      resolve();
    };
    const cancel = after(ms, done);
    addEventListener(type, done, true);
  });
}

/**
 * Resolves at the next mutation, or after ms.
 * @param {{ms: number}} request
 * @returns {Promise<void>}
 */
export function nextChange({ ms }) {
  observeRoot(document);
  return new Promise((resolve) => {
    const done = () => {
      cancel();
      stopListening();
      resolve();
    };
    const cancel = after(ms, done);
    const stopListening = onMutations(done);
  });
}

/** Chrome holds a page's first paint back for half a second at most. The rest is a margin. */
const PAINT_HOLDING_MS = 700;

/** False while Chrome drops input, as it does until a new page has painted some content or has had its time to. */
export function takesInput() {
  if (performance.getEntriesByName("first-contentful-paint").length > 0) return true;
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return !navigation || performance.now() - navigation.domInteractive > PAINT_HOLDING_MS;
}
