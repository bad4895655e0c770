// What a pick needs to know of an element.

import { isControl } from "../aria/roles.js";
import { secretKind } from "../aria/secrets.js";
import { byID, idOf } from "../dom/ids.js";
import { climb, parentOf, rootOf } from "../dom/tree.js";
import { adoptRoot } from "../snapshot/baseline.js";
import { clip, tidy } from "../text.js";

const HTML_LIMIT = 600;

/**
 * The control that a picked node is part of, or else its element.
 * @param {Node} node
 */
export function pickedElement(node) {
  const el = node instanceof Element ? node : (parentOf(node) ?? document.documentElement);
  return climb(el, isControl) ?? el.closest("svg") ?? el;
}

/**
 * An element's markup without the values of secret fields.
 * @param {{id: number}} request
 */
export function markupOf({ id }) {
  const el = byID(id);
  // A copy in a document of its own loads no image and runs no constructor.
  const copy = document.implementation.createHTMLDocument().importNode(el, true);
  const copies = [copy, ...copy.querySelectorAll("input,textarea")];
  [el, ...el.querySelectorAll("input,textarea")].forEach((field, i) => {
    const hidden = secretKind(field) || field.matches("input[type=hidden]");
    if (hidden && field.hasAttribute("value")) copies[i].setAttribute("value", "[redacted]");
    if (hidden && field.textContent) copies[i].textContent = "[redacted]";
  });
  return clip(tidy(copy.outerHTML), HTML_LIMIT);
}

/**
 * The id of the element that Chrome's picker means by a node, or 0 if it is another frame's.
 * @param {Node} node
 */
export function pickNode(node) {
  // An icon drawn by ::before is picked as a pseudo-element.
  const real = node instanceof Node ? node : Reflect.get(node, "element");
  if (real?.ownerDocument !== document) return 0;
  for (let root = rootOf(real); root instanceof ShadowRoot; root = rootOf(root.host)) {
    if (root.mode === "closed") adoptRoot(root);
  }
  return idOf(pickedElement(real));
}
