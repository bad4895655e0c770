// The numbers by which the Go side names elements.

import { Refusal } from "../refusal.js";

/** How many new elements get ids before those that are gone are forgotten. */
const PRUNE_STEP = 50000;

/** @type {WeakMap<Element, number>} */
const idsByElement = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elementsByID = new Map();
let lastID = 0;
let pruneAt = PRUNE_STEP;

/** A number that no element and no line has had. */
export function newID() {
  return ++lastID;
}

/** @param {Element} el */
export function idOf(el) {
  const known = idsByElement.get(el);
  if (known) return known;
  const id = newID();
  idsByElement.set(el, id);
  elementsByID.set(id, new WeakRef(el));
  if (elementsByID.size > pruneAt) forgetCollected();
  return id;
}

function forgetCollected() {
  for (const [id, ref] of elementsByID) {
    if (!ref.deref()) elementsByID.delete(id);
  }
  pruneAt = elementsByID.size * 2 + PRUNE_STEP;
}

/**
 * The element with this id, if it is still in the page.
 * @param {number} id
 */
export function liveElement(id) {
  const el = elementsByID.get(id)?.deref();
  return el?.isConnected ? /** @type {HTMLElement} */ (el) : undefined;
}

/**
 * The element with this id. It refuses the request if the element has gone.
 * @param {number} id
 */
export function byID(id) {
  const el = liveElement(id);
  if (!el) throw new Refusal("stale_ref", "is no longer in the page");
  return el;
}
