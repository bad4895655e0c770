// Controls that a page parks out of sight for screen readers and the keyboard. No pointer can reach them.

import { isControl } from "../aria/roles.js";
import { byID } from "../dom/ids.js";
import { climb, parentOf } from "../dom/tree.js";
import { isShown } from "../dom/view.js";

/** The size in pixels up to which a box is there only to exist. */
const TOKEN_SIZE = 2;

/** @param {Element} el */
function isTiny(el) {
  const { width, height } = el.getBoundingClientRect();
  const { position, clip, clipPath } = getComputedStyle(el);
  if (position !== "absolute" && position !== "fixed") return false;
  const clippedAway = /^rect\(([01]px,? ?){4}\)$/.test(clip) || /^inset\((50|100)%\)$/.test(clipPath);
  return clippedAway || (width > 0 && width <= TOKEN_SIZE && height > 0 && height <= TOKEN_SIZE);
}

/**
 * Whether el lies before the start of the page, where no scrolling leads.
 * @param {Element} el
 */
function isOffPage(el) {
  const box = el.getBoundingClientRect();
  return box.right + scrollX <= 0 || box.bottom + scrollY <= 0;
}

/**
 * The controls of a closed drawer are off the page too, but because the drawer is. They wait for it to open.
 * @param {Element} el
 */
export function isParked(el) {
  if (!isControl(el) || !isShown(el) || climb(el, (at) => at.hasAttribute("inert"))) return false;
  const modal = document.querySelector(":modal");
  if (modal && !modal.contains(el)) return false;
  const parent = parentOf(el);
  if (isTiny(el) || (parent && isTiny(parent))) return true;
  const placed = /absolute|fixed/.test(getComputedStyle(el).position);
  return placed && isOffPage(el) && !(parent && parent !== document.body && isOffPage(parent));
}

/**
 * Gives a parked control the focus, which is what brings a skip link into sight.
 * @param {{id: number}} request
 */
export function focusParked({ id }) {
  byID(id).focus();
}

/**
 * Activates a control as a screen reader does.
 * @param {{id: number}} request
 */
export function activateParked({ id }) {
  byID(id).click();
}
