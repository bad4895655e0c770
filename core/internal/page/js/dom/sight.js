// Panels that have a box and are out of sight all the same: clipped to nothing, or parked beyond an edge.

import { clipsEverything } from "./css.js";
import { isWholePage, parentOf, within } from "./tree.js";
import { elementAt, inViewport, pageScroller } from "./view.js";

/** @typedef {{left: number, right: number, top: number, bottom: number}} Edges */

/** A closed panel may keep this many pixels of border. */
const THIN = 8;
/** Anything smaller is not a drawer or a bar. */
const LEAST_WIDTH = 100;
const LEAST_HEIGHT = 24;
/** Anything lower, unless it is fixed, is a tab or a cell of a strip that a script scrolls. */
const LEAST_DRAWER_HEIGHT = 80;
/** How many of a panel's elements are asked whether they show outside it. */
const MOST_ASKED = 200;

/**
 * The nearest ancestor of each element that clips it.
 * @type {WeakMap<Element, Element | null>}
 */
let clippers = new WeakMap();

/** Call this whenever the page's scripts may have run. */
export function forgetClippers() {
  clippers = new WeakMap();
}

/**
 * Whether el is the kind of box that pages open and close.
 * @param {Element} el
 * @param {string} display
 */
export function isPanel(el, display) {
  if (display.startsWith("inline") || display.startsWith("table-") || display === "contents") return false;
  return el instanceof HTMLElement && el.firstChild !== null && !isWholePage(el);
}

/**
 * A number that differs whenever a panel may have come into sight or gone out of it.
 * @param {DOMRect} box
 */
export function placement(box) {
  return Math.round(box.left) * 4 + (isThin(box) ? 2 : 0) + (inViewport(box) ? 1 : 0);
}

/**
 * Whether a panel shows nothing, and no scrolling would change that.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 */
export function isOutOfSight(el, style, box) {
  const panel = /** @type {HTMLElement} */ (el);
  if (isThin(box)) {
    if (!isCollapsed(panel, style, box)) return false;
  } else {
    if (box.width < LEAST_WIDTH || box.height < LEAST_HEIGHT) return false;
    if (!clipsEverything(style.clipPath) && !isParked(panel, style, box)) return false;
  }
  // A box without text that is hidden like this holds the field of an editor or of a file picker.
  return hasText(el) && !letsSomethingOut(el);
}

/**
 * Whether a press on the middle of a box would land in el.
 * @param {Element} el
 * @param {Edges} box
 */
export function isOnTop(el, box) {
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  return within(elementAt(x, y), el);
}

/** @param {DOMRect} box */
function isThin(box) {
  return box.width <= THIN || box.height <= THIN;
}

/** @param {Element} el */
function hasText(el) {
  if (/\S/.test(el.textContent ?? "")) return true;
  // A component's panel gets its text through a slot.
  return [...el.querySelectorAll("slot")].some((slot) => slot.assignedNodes().length > 0);
}

/**
 * @param {HTMLElement} el
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 */
function isCollapsed(el, style, box) {
  const scaledAway = (box.height === 0 && el.offsetHeight > 0) || (box.width === 0 && el.offsetWidth > 0);
  if (scaledAway) return true;
  if (el.clientHeight === 0 && style.overflowY !== "visible") return true;
  return el.clientWidth === 0 && style.overflowX !== "visible";
}

/**
 * Whether something in el is placed by a box outside it, and so is neither clipped nor moved with it.
 * @param {Element} el
 */
function letsSomethingOut(el) {
  const inner = el.getElementsByTagName("*");
  for (let i = 0; i < MOST_ASKED && inner[i]; i++) {
    const part = inner[i];
    const { position } = getComputedStyle(part);
    if (position !== "fixed" && position !== "absolute") continue;
    if (!(part instanceof HTMLElement) || within(part.offsetParent, el)) continue;
    const box = part.getBoundingClientRect();
    if (!isThin(box) && inViewport(box) && isOnTop(part, box)) return true;
  }
  return false;
}

/**
 * @param {HTMLElement} el
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 */
function isParked(el, style, box) {
  const screen = { left: 0, right: document.documentElement.clientWidth, top: 0, bottom: innerHeight };
  const offScreen = isBeside(box, screen) || isAboveOrBelow(box, screen);
  if (offScreen && style.position === "fixed" && !el.offsetParent) return true;
  if (box.height < LEAST_DRAWER_HEIGHT) return false;
  const clipper = clipperOf(el);
  const frame = clipper?.getBoundingClientRect() ?? screen;
  let parked = false;
  if (isBeside(box, frame)) parked = !canScrollTo(box, frame, clipper) && isDrawerOrSlide(style, box, frame);
  else if (clipper && isAboveOrBelow(box, frame)) parked = isSheet(el, style, clipper);
  // A submenu is placed by a box further out, and is not clipped.
  return parked && !(inViewport(box) && isOnTop(el, box));
}

/**
 * Whether a box waits just to one side of a frame. One that is far away is there for screen readers.
 * @param {Edges} box
 * @param {Edges} frame
 */
function isBeside(box, frame) {
  const gap = Math.max(frame.left - box.right, box.left - frame.right);
  return gap >= -1 && box.left > -5000;
}

/**
 * @param {Edges} box
 * @param {Edges} frame
 */
function isAboveOrBelow(box, frame) {
  const gap = Math.max(frame.top - box.bottom, box.top - frame.bottom);
  return gap >= -1 && box.top > -5000;
}

/**
 * Whether a box was put aside by itself or fills its frame, unlike one card of a strip.
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 * @param {Edges} frame
 */
function isDrawerOrSlide(style, box, frame) {
  if (box.width >= 0.9 * (frame.right - frame.left)) return true;
  if (style.marginLeft.startsWith("-") || style.marginRight.startsWith("-")) return true;
  const isPlaced = style.position === "absolute" || style.transform !== "none" || style.translate !== "none";
  return isPlaced && box.height >= 0.5 * (frame.bottom - frame.top);
}

/**
 * Whether el slides in over its parent from above or below. The rows of a virtual list have a parent that scrolls.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {Element} clipper
 */
function isSheet(el, style, clipper) {
  if (style.position !== "absolute" || parentOf(el) !== clipper) return false;
  return !/auto|scroll/.test(getComputedStyle(clipper).overflowY);
}

/**
 * Whether a person can scroll sideways to a box.
 * @param {Edges} box
 * @param {Edges} frame
 * @param {Element | null} clipper Null stands for the page.
 */
function canScrollTo(box, frame, clipper) {
  const scroller = clipper ?? pageScroller();
  if (scroller.scrollWidth <= scroller.clientWidth) return false;
  const isBeforeTheStart = box.right + scroller.scrollLeft <= frame.left + 1;
  if (isBeforeTheStart && getComputedStyle(scroller).direction === "ltr") return false;
  if (clipper) return /auto|scroll/.test(getComputedStyle(clipper).overflowX);
  const roots = [document.documentElement, document.body];
  return !roots.some((root) => root && /hidden|clip/.test(getComputedStyle(root).overflowX));
}

/**
 * @param {Element} el
 * @returns {Element | null}
 */
function clipperOf(el) {
  const parent = parentOf(el);
  if (!parent || isWholePage(parent)) return null;
  let clipper = clippers.get(parent);
  if (clipper === undefined) {
    clipper = getComputedStyle(parent).overflowX === "visible" ? clipperOf(parent) : parent;
    clippers.set(parent, clipper);
  }
  return clipper;
}
