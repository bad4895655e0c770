// How the gate is told of an element.

import { nameOf } from "../aria/names.js";
import { plainText } from "../aria/plaintext.js";
import { isControl, roleOf } from "../aria/roles.js";
import { childrenOf } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { describe } from "../target/describe.js";

/** @typedef {{role: string, name: string}} Control */

/** Text with more words than this is prose, and not the label of a command. */
const LONGEST_LABEL = 6;

/**
 * @param {Element} el
 * @returns {Control}
 */
export function identify(el) {
  const role = roleOf(el) || el.localName;
  if (!isControl(el)) return { role, name: labelOf(el) };
  return { role, name: nameOf(el, role) || describe(el).name };
}

/**
 * The short name of an element that is no control, or "".
 * @param {Element} el
 */
export function labelOf(el) {
  const holdsControls = controlsIn(el)?.length !== 0;
  const label = nameOf(el, roleOf(el)) || (holdsControls ? "" : plainText(el, 80));
  return label.split(" ").length <= LONGEST_LABEL ? label : "";
}

/**
 * The controls that show within el, or null if el is too large to be one field's box.
 * @param {Element} el
 */
export function controlsIn(el) {
  const controls = [];
  const left = [el];
  for (let seen = 0; left.length; seen++) {
    if (seen > 2000) return null;
    const at = /** @type {Element} */ (left.pop());
    if (isControl(at)) {
      if (isShown(at)) controls.push(at);
      continue;
    }
    const children = childrenOf(at).filter((child) => child instanceof Element);
    for (const child of children.reverse()) left.push(child);
  }
  return controls;
}
