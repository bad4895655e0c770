// Telling an HTML5 drag that was taken from one that only faded and came back.

import { byID } from "../dom/ids.js";
import { overhear } from "../dom/listeners.js";
import { pathOf } from "../dom/tree.js";

/** @type {{el: Element, place: Element[], dropped: boolean} | null} */
let dragged = null;

/**
 * el's ancestors and what comes before each, since a handle moves with its item.
 * @param {Element} el
 */
function placeInTree(el) {
  return pathOf(el).flatMap((at) => [at, at.previousElementSibling ?? at]);
}

/** @param {{id: number}} request */
export function beginDrag({ id }) {
  const el = byID(id);
  dragged = { el, place: placeInTree(el), dropped: false };
}

/** Whether the frame took a drop, or moved the element that beginDrag was given. */
export function tookDrag() {
  if (!dragged) return false;
  const now = placeInTree(dragged.el);
  return dragged.dropped || dragged.place.some((was, i) => was !== now[i]);
}

export function listenForDrops() {
  overhear("drop", () => {
    if (dragged) dragged.dropped = true;
  });
}
