// Selectors that find an element again in a replay or an export.

import { attribute, rootOf } from "../dom/tree.js";

const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-qa", "data-cy"];

/** @param {Element} el */
export function locatorOf(el) {
  const shadow = [];
  for (let root = rootOf(el); root instanceof ShadowRoot; root = rootOf(root.host))
    shadow.unshift(selectorOf(root.host));
  return { shadow, css: selectorOf(el), test_id: attributeSelector(el, TEST_IDS), tag: el.localName };
}

/** @param {Element} el @param {string[]} names */
function attributeSelector(el, names) {
  const name = names.find((candidate) => attribute(el, candidate));
  const escaped = (attribute(el, name ?? "id") ?? "").replace(
    /["\\\p{Cc}]/gu,
    (c) => `\\${c.charCodeAt(0).toString(16)} `,
  );
  return name ? `[${name}="${escaped}"]` : "";
}

/** A selector that matches el alone in its root. @param {Element} el */
function selectorOf(el) {
  const root = rootOf(el);
  const path = [];
  for (let at = /** @type {Element | null} */ (el); at; at = at.parentElement) {
    const id = attribute(at, "id");
    const tag = CSS.escape(at.localName);
    const marked = attributeSelector(at, [...TEST_IDS, "name"]);
    const anchors = [id && `#${CSS.escape(id)}`, marked && tag + marked, tag === "body" && tag];
    const anchor = anchors.find((selector) => selector && root.querySelectorAll(selector).length === 1);
    if (anchor) return [anchor, ...path].join(" > ");
    let index = 1;
    for (let before = at.previousElementSibling; before; before = before.previousElementSibling) index++;
    path.unshift(index > 1 || at.nextElementSibling ? `${tag}:nth-child(${index})` : tag);
  }
  return (root instanceof ShadowRoot ? [":host", ...path] : path).join(" > ");
}
