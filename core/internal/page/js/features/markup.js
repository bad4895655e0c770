// Elements and attributes as a reply names them.

import { secretKind } from "../aria/secrets.js";
import { clip } from "../text.js";

/**
 * An element in short: div#menu.open.
 * @param {Element} el
 */
export function tagOf(el) {
  const id = el.getAttribute("id");
  const classes = [...el.classList].slice(0, 3).map((name) => `.${name}`);
  return clip(el.localName + (id ? `#${id}` : "") + classes.join(""), 80);
}

/**
 * An attribute as it may be shown. Frameworks copy a field's value into one.
 * @param {Element} el
 * @param {string} name
 */
export function shownAttribute(el, name) {
  const value = el.getAttribute(name);
  if (!value) return value;
  return name === "value" && secretKind(el) ? "[redacted]" : clip(value, 120);
}
