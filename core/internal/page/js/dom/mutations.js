// The one observer of the document and its shadow roots.

import { Refusal } from "../refusal.js";

/** @type {Set<ShadowRoot>} */
export const shadowRoots = new Set();

/** Called after each batch of mutations. @type {Set<(records: MutationRecord[]) => void>} */
export const mutationListeners = new Set();

const observer = new MutationObserver(noteMutations);

/** @param {Node} root */
export function observeRoot(root) {
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** @param {ShadowRoot} root */
export function rememberRoot(root) {
  if (shadowRoots.has(root)) return;
  shadowRoots.add(root);
  observeRoot(root);
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  if (!records.length) return;
  for (const listener of mutationListeners) listener(records);
}

/** Tells the listeners now of the mutations that the observer has not delivered yet. */
export function flushMutations() {
  noteMutations(observer.takeRecords());
}

/** @param {string} selector */
export function queryAll(selector) {
  for (const root of shadowRoots) if (!root.host.isConnected) shadowRoots.delete(root);
  try {
    return [document, ...shadowRoots].flatMap((root) => [...root.querySelectorAll(selector)]);
  } catch {
    throw new Refusal(
      "invalid_args",
      `is not a valid CSS selector. Other forms are a ref (e12), button "Save", text=Sign in and x,y`,
    );
  }
}
