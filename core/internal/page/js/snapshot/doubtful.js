// Elements that only Chrome can see into: closed shadow roots and ElementInternals.
// The walk notes the doubtful ones, and the Go side asks Chrome about them.

import { roleOf } from "../aria/roles.js";
import { CONTROL_SELECTOR, HOST_TAGS } from "../aria/vocabulary.js";
import { idOf } from "../dom/ids.js";
import { listensTo } from "../dom/listeners.js";
import { isCustomElement, shadowOf } from "../dom/tree.js";

const MOST_DOUBTFUL = 400;
const MOST_WITH_INTERNALS = 50;
/** Every div among this many first elements of a page is asked about, since it may hold the whole application. */
const FIRST_ELEMENTS = 150;

/**
 * Elements that Chrome has been asked about.
 * @type {WeakSet<Element>}
 */
const asked = new WeakSet();
/** @type {Set<Element>} */
const doubtful = new Set();
/**
 * Those that the Go side took last.
 * @type {Element[]}
 */
let lastTaken = [];

/**
 * @param {Element} el
 * @param {string} role
 * @param {number} visits How many elements the walk has read.
 */
export function noteIfDoubtful(el, role, visits) {
  if (doubtful.size >= MOST_DOUBTFUL || asked.has(el)) return;
  if (mayHideSomething(el, role, visits)) doubtful.add(el);
}

/**
 * @param {Element} el
 * @param {string} role
 * @param {number} visits
 */
function mayHideSomething(el, role, visits) {
  if (isCustomElement(el)) return !shadowOf(el) || !role;
  if (!HOST_TAGS.has(el.localName) || shadowOf(el)) return false;
  // A closed root shows as a box with nothing in it, or as children that are not drawn.
  const child = el.firstElementChild;
  const looksEmpty = child ? !child.checkVisibility() : !el.textContent?.trim();
  if (looksEmpty) return el.getBoundingClientRect().height > 0;
  return visits < FIRST_ELEMENTS && el.localName === "div";
}

export function countDoubtful() {
  return doubtful.size;
}

/** Hands the Go side the elements to ask Chrome about. */
export function takeDoubtful() {
  lastTaken = [...doubtful];
  doubtful.clear();
  for (const el of lastTaken) {
    // An element that is not defined yet may get its shadow root later.
    if (el.matches(":defined")) asked.add(el);
  }
  return lastTaken;
}

/** The ids of those among them whose role only Chrome may know. */
export function withInternals() {
  const candidates = lastTaken.filter(mayHaveInternals);
  lastTaken = [];
  return candidates.slice(0, MOST_WITH_INTERNALS).map(idOf);
}

/**
 * Whether a custom element acts like a control although nothing in its markup says so.
 * @param {Element} el
 */
function mayHaveInternals(el) {
  if (!isCustomElement(el) || roleOf(el)) return false;
  if (shadowOf(el)?.querySelector(CONTROL_SELECTOR)) return false;
  return el.matches(":enabled,:disabled,[tabindex]") || listensTo(el, "press");
}
