// Telling an HTML5 drag that was taken from one that only faded and came back.

import { byID } from "../dom/ids.js";
import { climb } from "../dom/tree.js";

/** @type {{el: Element, place: Element[], dropped: boolean} | null} */
let dragged = null;

addEventListener(
  "drop",
  () => {
    if (dragged) dragged.dropped = true;
  },
  { capture: true, passive: true },
);

/** Its ancestors and what comes before each: a handle moves with its item. @param {Element} el */
function placeInTree(el) {
  /** @type {Element[]} */
  const place = [];
  climb(el, (at) => void place.push(at, at.previousElementSibling ?? at));
  return place;
}

/** @param {{id: number}} request */
export function beginDrag({ id }) {
  const el = byID(id);
  dragged = { el, place: placeInTree(el), dropped: false };
}

/** Whether the frame took a drop, or moved the element that beginDrag was given. */
export function tookDrag() {
  if (!dragged) return false;
  const { el, place, dropped } = dragged;
  const now = placeInTree(el);
  return dropped || place.some((was, i) => was !== now[i]);
}
