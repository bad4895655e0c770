// The numbers by which the Go side names elements.

import { Refusal } from "../refusal.js";

/** @type {WeakMap<Element, number>} */
export const ids = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
export const elementsByID = new Map();
let lastID = 0;
let pruneAt = 50000;

/** A number that no element and no line has had. */
export function newID() {
  return ++lastID;
}

/** @param {Element} el */
export function idOf(el) {
  let id = ids.get(el);
  if (id) return id;
  id = newID();
  ids.set(el, id);
  elementsByID.set(id, new WeakRef(el));
  if (elementsByID.size > pruneAt) {
    for (const [old, ref] of elementsByID) if (!ref.deref()) elementsByID.delete(old);
    pruneAt = elementsByID.size * 2 + 50000;
  }
  return id;
}

/** @param {number} id @returns {HTMLElement} */
export function byID(id) {
  const el = elementsByID.get(id)?.deref();
  if (!el?.isConnected) throw new Refusal("stale_ref", "is no longer in the page");
  return /** @type {HTMLElement} */ (el);
}
