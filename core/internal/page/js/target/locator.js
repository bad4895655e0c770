// Selectors that find an element again in a replay or an export.

import { attribute, rootOf } from "../dom/tree.js";
import { cssString } from "../text.js";

const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-qa", "data-cy"];

/** @param {Element} el */
export function locatorOf(el) {
  /** The selectors of the hosts around el, the outermost first. */
  const shadow = [];
  for (let root = rootOf(el); root instanceof ShadowRoot; root = rootOf(root.host)) {
    shadow.unshift(selectorOf(root.host));
  }
  return { shadow, css: selectorOf(el), test_id: attributeSelector(el, TEST_IDS), tag: el.localName };
}

/**
 * A selector for the first of these attributes that el has, or "".
 * @param {Element} el
 * @param {string[]} names
 */
function attributeSelector(el, names) {
  for (const name of names) {
    const value = attribute(el, name);
    if (value) return `[${name}=${cssString(value)}]`;
  }
  return "";
}

/**
 * A selector that matches el alone in its root.
 * @param {Element} el
 */
function selectorOf(el) {
  const root = rootOf(el);
  const steps = [];
  for (let at = /** @type {Element | null} */ (el); at; at = at.parentElement) {
    const anchor = anchorOf(at, root);
    if (anchor) return [anchor, ...steps].join(" > ");
    steps.unshift(stepTo(at));
  }
  if (root instanceof ShadowRoot) steps.unshift(":host");
  return steps.join(" > ");
}

/**
 * A selector that picks el without the help of its ancestors, if there is one.
 * @param {Element} el
 * @param {Document | ShadowRoot} root
 */
function anchorOf(el, root) {
  const id = attribute(el, "id");
  const marked = attributeSelector(el, [...TEST_IDS, "name"]);
  const candidates = [];
  if (id) candidates.push(`#${CSS.escape(id)}`);
  if (marked) candidates.push(CSS.escape(el.localName) + marked);
  if (el.localName === "body") candidates.push("body");
  return candidates.find((selector) => root.querySelectorAll(selector).length === 1);
}

/**
 * A selector that picks el among its siblings.
 * @param {Element} el
 */
function stepTo(el) {
  const tag = CSS.escape(el.localName);
  let index = 1;
  for (let before = el.previousElementSibling; before; before = before.previousElementSibling) index++;
  return index > 1 || el.nextElementSibling ? `${tag}:nth-child(${index})` : tag;
}
