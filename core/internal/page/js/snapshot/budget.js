// How much of a large page a walk reads: the viewport, and a number of lines beyond it.

import { pathOf } from "../dom/tree.js";
import { focused, inViewport } from "../dom/view.js";

/** @import { Line } from "./lines.js" */

/** Pages with fewer elements than this are read whole. */
const SMALL_PAGE = 1500;
/** After this many elements, a walk stays in the viewport. */
const MOST_VISITS = SMALL_PAGE * 2;
/** The last children of a long list are often overlays, which are not laid out in order. */
const UNORDERED_TAIL = 10;
const MESSAGES = "[role=alert],[role=alertdialog],[role=status]";

/**
 * Whether el is, holds or is part of a message. A new one is read however much came before it.
 * @param {Element} el
 */
export function isOfMessage(el) {
  return el.closest(MESSAGES) !== null || el.querySelector(MESSAGES) !== null;
}

export function isSmallPage() {
  return !document.getElementsByTagName("*")[SMALL_PAGE];
}

/** What one walk may still read. */
export class Budget {
  /**
   * @param {number} allowance How many lines it may read outside the viewport.
   * @param {boolean} textCounts Text counts among them.
   */
  constructor(allowance, textCounts) {
    this.linesLeft = allowance === Infinity || isSmallPage() ? Infinity : allowance;
    this.textCounts = textCounts;
    this.visits = 0;
    /**
     * Ancestors of what may be on screen although they are not.
     * @type {Set<Element> | null}
     */
    this.floating = null;
  }

  isUnlimited() {
    return this.linesLeft === Infinity;
  }

  hasVisitedMany() {
    return this.visits > MOST_VISITS;
  }

  /** @param {Line} line */
  charge(line) {
    const counts = this.textCounts || (line.kind !== "text" && line.kind !== "structure");
    if (counts && !this.isUnlimited() && !isInView(line)) this.linesLeft--;
  }

  /**
   * Whether to leave el unread. What lies above the viewport is left even while lines remain.
   * @param {Element} el
   * @param {boolean} viewportOnly Read it only if it is on screen.
   * @param {boolean} offscreen It is known not to be.
   */
  leavesOut(el, viewportOnly, offscreen) {
    if (!viewportOnly && this.isUnlimited()) return false;
    const spent = viewportOnly || this.linesLeft <= 0 || this.hasVisitedMany();
    if (spent && offscreen) return true;
    if (!spent && scrollY === 0) return false;
    const box = el.getBoundingClientRect();
    if (box.height === 0 || inViewport(box)) return false;
    if (!spent && box.bottom >= 0) return false;
    this.floating ??= floatingAncestors();
    return !this.floating.has(el);
  }
}

/** @param {Line} line */
export function isInView(line) {
  line.inView ??= inViewport(line.el.getBoundingClientRect());
  return line.inView;
}

/**
 * Returns a test of whether the child at an index of a long list is outside the viewport.
 * @param {Element} list
 * @returns {(index: number) => boolean}
 */
export function offscreenTest(list) {
  const { children } = list;
  const ordered = children.length - UNORDERED_TAIL;
  const from = firstReaching(children, ordered, (box) => box.bottom >= 0);
  const to = firstReaching(children, ordered, (box) => box.top >= innerHeight);
  if (from < 0 || to < from) return () => false;
  return (index) => index < ordered && (index < from || index >= to);
}

/**
 * Finds by bisection the first child whose box passes the test. It is -1 if a child without a box is in the way.
 * @param {HTMLCollection} children
 * @param {number} count
 * @param {(box: DOMRect) => boolean} reached
 */
function firstReaching(children, count, reached) {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const box = children[middle].getBoundingClientRect();
    if (box.height === 0) return -1;
    if (reached(box)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The ancestors of fixed bars and dialogs, which can be on screen while their parents are not. */
function floatingAncestors() {
  const found = [...document.querySelectorAll("dialog[open]"), focused()];
  for (const x of [0.05, 0.5, 0.9]) {
    for (const y of [0.02, 0.5, 0.96]) found.push(document.elementFromPoint(innerWidth * x, innerHeight * y));
  }
  return new Set(found.flatMap(pathOf));
}
