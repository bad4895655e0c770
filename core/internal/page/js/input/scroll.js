// Scrolling: which element scrolls, and how far it got.

import { byID, idOf } from "../dom/ids.js";
import { queryAll } from "../dom/mutations.js";
import { climb, shadowOf, within } from "../dom/tree.js";
import { isShown, pageScroller, scrolls } from "../dom/view.js";
import { nextFrame } from "../dom/wait.js";
import { Refusal } from "../refusal.js";

/** How much of what it shows an element scrolls by, if no amount is given. */
const SCREENFUL = 0.8;

/**
 * Whether el holds more than it shows.
 * @param {Element} el
 * @param {boolean} vertical
 */
export function hasRoom(el, vertical) {
  return scrollEnd(el, vertical) > 1;
}

/**
 * @param {Element} el
 * @param {boolean} vertical
 */
export function scrollPosition(el, vertical) {
  return Math.round(vertical ? el.scrollTop : el.scrollLeft);
}

/**
 * How far el can scroll in all.
 * @param {Element} el
 * @param {boolean} vertical
 */
export function scrollEnd(el, vertical) {
  return vertical ? el.scrollHeight - el.clientHeight : el.scrollWidth - el.clientWidth;
}

/**
 * @param {Element[]} elements
 * @returns {Element | undefined}
 */
function largest(elements) {
  return elements.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0];
}

/**
 * The scroller at, in or around el. Without el, it is the one that moves most of the screen.
 * @param {Element | null} el
 * @param {boolean} vertical
 */
function scrollerOf(el, vertical) {
  const page = pageScroller();
  /** @param {Element} at */
  const canScroll = (at) => hasRoom(at, vertical) && scrolls(at, getComputedStyle(at));
  if (el && canScroll(el)) return el;
  const scope = el ?? document.querySelector(":modal") ?? queryAll("[aria-modal=true]").find(isShown);
  if (!scope && hasRoom(page, vertical)) return page;
  const inner = scope ? [...(shadowOf(scope) ?? scope).querySelectorAll("*")] : queryAll("*");
  return largest(inner.filter(canScroll)) ?? climb(scope ?? null, canScroll) ?? page;
}

/**
 * The pixels to scroll by, which are negative towards the start.
 * @param {Element} scroller
 * @param {string} direction
 * @param {number} [amount]
 */
function scrollDistance(scroller, direction, amount) {
  if (direction === "top") return -scroller.scrollHeight;
  if (direction === "bottom") return scroller.scrollHeight;
  const size = isVertical(direction) ? scroller.clientHeight : scroller.clientWidth;
  const distance = amount || Math.round(size * SCREENFUL);
  return direction === "up" || direction === "left" ? -distance : distance;
}

/** @param {string} direction */
function isVertical(direction) {
  return direction !== "left" && direction !== "right";
}

/** @param {{id?: number, direction: string, amount?: number}} request */
export async function scrollSome({ id, direction, amount }) {
  const vertical = isVertical(direction);
  const scroller = scrollerOf(id ? byID(id) : null, vertical);
  const before = scrollPosition(scroller, vertical);
  const distance = scrollDistance(scroller, direction, amount);
  scroller.scrollBy({ [vertical ? "top" : "left"]: distance, behavior: "instant" });
  const moved = Math.abs(scrollPosition(scroller, vertical) - before);
  if (moved) await nextFrame(); // scroll listeners and observers run in the next frame
  const end = Math.max(scrollEnd(scroller, vertical), 0);
  // A page that cannot scroll may be one large frame that can.
  const frame = id || end ? undefined : largest(queryAll("iframe,frame").filter(isShown));
  return {
    moved,
    position: Math.abs(scrollPosition(scroller, vertical)),
    end,
    around: id ? !within(scroller, byID(id)) : false,
    frame: frame ? idOf(frame) : 0,
  };
}

/** @param {{id: number}} request */
export function reveal({ id }) {
  const el = byID(id);
  if (!isShown(el)) throw new Refusal("not_found", "is hidden, so it cannot be brought into view");
  el.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}
