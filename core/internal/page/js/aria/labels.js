// The elements that label a control.

import { rootOf } from "../dom/tree.js";

/**
 * The elements that el's aria-labelledby points at.
 * @param {Element} el
 * @returns {Element[]}
 */
export function labellersOf(el) {
  if (!el.hasAttribute("aria-labelledby")) return [];
  return [...(el.ariaLabelledByElements ?? [])];
}

/**
 * Each root's labels by control. The DOM's own `labels` searches the whole document each time.
 * @type {Map<Node, Map<Element, HTMLLabelElement[]>>}
 */
const labelsByRoot = new Map();

/** Call this whenever the page's scripts may have run since labelsOf was last used. */
export function forgetLabels() {
  labelsByRoot.clear();
}

/**
 * The <label> elements of el.
 * @param {Element} el
 * @returns {HTMLLabelElement[]}
 */
export function labelsOf(el) {
  if (!("labels" in el)) return [];
  const root = rootOf(el);
  const index = labelsByRoot.get(root) ?? indexLabels(root);
  return index.get(el) ?? [];
}

/** @param {Document | ShadowRoot} root */
function indexLabels(root) {
  /** @type {Map<Element, HTMLLabelElement[]>} */
  const index = new Map();
  const labels = root instanceof Document ? root.getElementsByTagName("label") : root.querySelectorAll("label");
  for (const label of labels) {
    const { control } = label;
    if (control) index.set(control, [...(index.get(control) ?? []), label]);
  }
  labelsByRoot.set(root, index);
  return index;
}
