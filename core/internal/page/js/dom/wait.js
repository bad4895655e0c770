// Waiting for the next frame, task, event or mutation.

import { observeRoot, onMutations } from "./mutations.js";

/**
 * Waits for the next frame, or a moment in a tab that draws none.
 * @returns {Promise<void>}
 */
export function nextFrame() {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, 100);
    requestAnimationFrame(() => {
      clearTimeout(timer);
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
      clearTimeout(timer);
      removeEventListener(type, done, true);
      resolve();
    };
    const timer = setTimeout(done, ms);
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
      clearTimeout(timer);
      stopListening();
      resolve();
    };
    const timer = setTimeout(done, ms);
    const stopListening = onMutations(done);
  });
}
