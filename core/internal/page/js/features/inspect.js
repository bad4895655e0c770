// An element's attributes and computed style.

import { byID } from "../dom/ids.js";
import { inViewport } from "../dom/view.js";
import { clip } from "../text.js";
import { whyHidden } from "./hidden.js";
import { shownAttribute } from "./markup.js";

const MOST_ATTRIBUTES = 20;

/** @param {{id: number, properties: string[]}} request */
export function inspectElement({ id, properties }) {
  const el = byID(id);
  const style = getComputedStyle(el);
  const hidden = whyHidden(el);
  const attributes = el.getAttributeNames().slice(0, MOST_ATTRIBUTES);
  return {
    tag: el.localName,
    attributes: attributes.map((name) => [name, shownAttribute(el, name)]),
    inViewport: inViewport(el.getBoundingClientRect()),
    hidden: hidden && { ...hidden, longhands: hidden.property ? longhandsOf(hidden.property) : [] },
    styles: properties.map((name) => ({
      name,
      value: clip(style.getPropertyValue(name), 200),
      longhands: longhandsOf(name),
    })),
  };
}

/**
 * The properties that a shorthand sets, or the property itself.
 * @param {string} name
 */
function longhandsOf(name) {
  const { style } = new Image();
  style.setProperty(name, "inherit");
  return [...style];
}
