// What is drawn, and where.

import { parentOf, rootOf, shadowOf } from "./tree.js";

const LIT = { visibilityProperty: true, opacityProperty: true };

/** @type {{el: Element, style: CSSStyleDeclaration} | null} */
let lastStyled = null;

/**
 * getComputedStyle, for code that asks about one element several times in a row.
 * @param {Element} el
 */
export function styleOf(el) {
  if (lastStyled?.el !== el) lastStyled = { el, style: getComputedStyle(el) };
  return lastStyled.style;
}

/**
 * @param {Element} el
 * @returns {boolean}
 */
export function isShown(el) {
  if (el instanceof HTMLAreaElement) return imageOf(el)?.checkVisibility() ?? false;
  if (el.checkVisibility({ visibilityProperty: true })) return true;
  // Such an element has no box, but its children have.
  const parent = parentOf(el);
  return parent !== null && getComputedStyle(el).display === "contents" && isShown(parent);
}

/**
 * Whether el has a box, and is neither invisible nor transparent.
 * @param {Element} el
 */
export function isLit(el) {
  return el.checkVisibility(LIT);
}

/**
 * Whether text in this style is drawn with its own spaces and line breaks.
 * @param {CSSStyleDeclaration} style
 */
export function keepsSpaces(style) {
  return style.whiteSpaceCollapse !== "collapse";
}

/**
 * The image that an area of a map lies on.
 * @param {HTMLAreaElement} area
 */
export function imageOf(area) {
  const map = area.closest("map")?.name ?? "";
  return rootOf(area).querySelector(`img[usemap="#${CSS.escape(map)}"]`);
}

/** @param {DOMRect} box */
export function inViewport(box) {
  return box.bottom >= 0 && box.right >= 0 && box.top < innerHeight && box.left < innerWidth;
}

/**
 * An element's box as plain data.
 * @param {Element} el
 */
export function boxOf(el) {
  const { x, y, width, height } = el.getBoundingClientRect();
  return { x, y, width, height };
}

/** The element that has the focus, inside shadow roots too. */
export function focused() {
  let el = document.activeElement;
  while (el) {
    const inner = shadowOf(el)?.activeElement;
    if (!inner) break;
    el = inner;
  }
  return el;
}

/**
 * The element at a point, inside shadow roots too.
 * @param {number} x
 * @param {number} y
 */
export function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  while (el) {
    const root = shadowOf(el);
    const inner = root?.elementFromPoint(x, y);
    if (!inner || rootOf(inner) !== root) break;
    el = inner;
  }
  return el;
}

/** The element that scrolls the page itself. */
export function pageScroller() {
  return document.scrollingElement ?? document.documentElement;
}

/**
 * Whether el has a scroll bar of its own.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 */
export function scrolls(el, style) {
  // One axis is quicker to ask for, and is visible only if the other cannot scroll.
  if (style.overflowY === "visible" || el === document.documentElement) return false;
  if (!/auto|scroll/.test(style.overflow)) return false;
  // The body's overflow then belongs to the viewport.
  if (el === document.body && getComputedStyle(document.documentElement).overflow === "visible") return false;
  return el.scrollHeight > el.clientHeight + 4 || el.scrollWidth > el.clientWidth + 4;
}
