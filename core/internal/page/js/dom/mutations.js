// The one observer of the document and its shadow roots.

import { Refusal } from "../refusal.js";

/**
 * The shadow roots that walks have come across.
 * @type {Set<ShadowRoot>}
 */
export const shadowRoots = new Set();
/**
 * Called with each batch of mutations.
 * @type {Set<(records: MutationRecord[]) => void>}
 */
const mutationListeners = new Set();

const observer = new MutationObserver(deliver);

/** @param {Node} root */
export function observeRoot(root) {
  observer.observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    attributeOldValue: true,
    characterData: true,
  });
}

/** @param {ShadowRoot} root */
export function rememberRoot(root) {
  if (shadowRoots.has(root)) return;
  shadowRoots.add(root);
  observeRoot(root);
}

/** The document and its known shadow roots. */
export function allRoots() {
  return [document, ...shadowRoots];
}

/**
 * Adds a listener, and returns the function that removes it.
 * @param {(records: MutationRecord[]) => void} listener
 */
export function onMutations(listener) {
  mutationListeners.add(listener);
  return () => mutationListeners.delete(listener);
}

/** @param {MutationRecord[]} records */
function deliver(records) {
  if (!records.length) return;
  for (const listener of mutationListeners) listener(records);
}

/** Tells the listeners now of the mutations that the observer has not delivered yet. */
export function flushMutations() {
  deliver(observer.takeRecords());
}

/**
 * querySelectorAll in the document and its known shadow roots.
 * @param {string} selector
 */
export function queryAll(selector) {
  for (const root of shadowRoots) {
    if (!root.host.isConnected) shadowRoots.delete(root);
  }
  try {
    return allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
  } catch {
    const forms = `a ref (e12), button "Save", text=Sign in and x,y`;
    throw new Refusal("invalid_args", `is not a valid CSS selector. Other forms are ${forms}`);
  }
}
