// Elements that only Chrome can see into: closed shadow roots and ElementInternals.

import { CONTROL_SELECTOR, roleOf } from "../aria/roles.js";
import { idOf } from "../dom/ids.js";
import { listensTo } from "../dom/listeners.js";
import { shadowOf } from "../dom/tree.js";
import { words } from "../text.js";

export const HOST_TAGS = words(
  "div span section article aside main nav header footer p blockquote h1 h2 h3 h4 h5 h6 body",
);

/** Elements that Chrome has been asked about. @type {WeakSet<Element>} */
export const probed = new WeakSet();
/** Elements that may hide a closed shadow root or ElementInternals. @type {Set<Element>} */
export const doubtful = new Set();

/** @type {Element[]} */
let lastDoubtful = [];

/** Hands the Go side the elements to ask Chrome about. */
export function takeDoubtful() {
  lastDoubtful = [...doubtful];
  // An element that is not defined yet may get its shadow root later.
  for (const el of lastDoubtful) if (el.matches(":defined")) probed.add(el);
  doubtful.clear();
  return lastDoubtful;
}

/** Those of them whose role only Chrome may know. */
export function withInternals() {
  return lastDoubtful.splice(0).filter(mayHaveInternals).slice(0, 50).map(idOf);
}

/** Whether a custom element acts like a control although nothing in its markup says so. @param {Element} el */
function mayHaveInternals(el) {
  if (!el.localName.includes("-") || roleOf(el) || shadowOf(el)?.querySelector(CONTROL_SELECTOR)) return false;
  return el.matches(":enabled,:disabled,[tabindex]") || listensTo(el, "press");
}
