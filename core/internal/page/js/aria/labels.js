// The elements that label a control.

import { rootOf } from "../dom/tree.js";

/** The elements whose text names el. @param {Element} el @returns {Element[]} */
export function labellersOf(el) {
  const named = el.hasAttribute("aria-labelledby") ? el.ariaLabelledByElements : null;
  return named?.length ? [...named] : [];
}

/** Each root's labels by control, for one request. `labels` itself searches the whole document each time. @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
export const labelIndex = new Map();

/** @param {Element} el @returns {HTMLLabelElement[]} */
export function labelsOf(el) {
  if (!("labels" in el)) return [];
  const root = rootOf(el);
  let index = labelIndex.get(root);
  if (!index) {
    index = new Map();
    labelIndex.set(root, index);
    for (const label of root instanceof Document
      ? root.getElementsByTagName("label")
      : root.querySelectorAll("label")) {
      const { control } = label;
      if (control) index.set(control, [...(index.get(control) ?? []), label]);
    }
  }
  return index.get(el) ?? [];
}
