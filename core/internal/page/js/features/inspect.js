// An element's computed style, and why it cannot be seen.

import { secretKind } from "../aria/secrets.js";
import { byID, idOf } from "../dom/ids.js";
import { climb, parentOf, within } from "../dom/tree.js";
import { elementAt, inViewport, isShown } from "../dom/view.js";
import { reaches } from "../input/hit.js";
import { clip } from "../text.js";

/** @param {Element} el */
export function tagOf(el) {
  const id = el.getAttribute("id");
  return clip(
    el.localName +
      (id ? `#${id}` : "") +
      [...el.classList]
        .slice(0, 3)
        .map((name) => `.${name}`)
        .join(""),
    80,
  );
}

/** An attribute as it may be shown: frameworks copy a field's value into one. @param {Element} el @param {string} name */
export function shownAttribute(el, name) {
  const value = el.getAttribute(name);
  return value && name === "value" && secretKind(el) ? "[redacted]" : value && clip(value, 120);
}

/**
 * What keeps el from being seen or hit. id and property name the style to blame.
 * @param {Element} el @returns {{reason: string, id?: number, property?: string} | undefined}
 */
function whyHidden(el) {
  /** @param {Element} at @param {string} property */
  const blame = (at, property) => ({
    reason: `${property}: ${getComputedStyle(at).getPropertyValue(property)} on ${at === el ? "itself" : `its ancestor ${tagOf(at)}`}`,
    id: idOf(at),
    property,
  });
  /** @param {Element | null} from @param {string} property @param {string} value */
  const having = (from, property, value) =>
    climb(from, (at) => getComputedStyle(at).getPropertyValue(property) === value);

  const undisplayed = having(el, "display", "none");
  if (undisplayed) return blame(undisplayed, "display");
  const { visibility } = getComputedStyle(el);
  if (visibility !== "visible") {
    const source = climb(el, (at) => getComputedStyle(parentOf(at) ?? at).visibility !== visibility);
    return blame(source ?? el, "visibility");
  }
  const skipped = having(parentOf(el), "content-visibility", "hidden");
  if (skipped) return blame(skipped, "content-visibility");
  if (!isShown(el))
    return { reason: el.closest("details:not([open])") ? "it is in a closed <details>" : "it is not rendered" };
  const clear = having(el, "opacity", "0");
  if (clear) return blame(clear, "opacity");

  const box = el.getBoundingClientRect();
  if (getComputedStyle(el).display === "contents") return undefined;
  if (!box.width || !box.height)
    return {
      reason: `its ${box.width ? "height" : "width"} is 0`,
      id: idOf(el),
      property: box.width ? "height" : "width",
    };
  const hit = elementAt(box.x + box.width / 2, box.y + box.height / 2);
  if (hit && reaches(el, hit)) return undefined;
  const clipper = climb(parentOf(el), (at) => {
    if (at === document.documentElement || at === document.body || getComputedStyle(at).overflow === "visible")
      return false;
    const outer = at.getBoundingClientRect();
    return (
      box.bottom <= outer.top ||
      box.top >= outer.bottom ||
      box.right <= outer.left ||
      box.left >= outer.right ||
      !outer.height
    );
  });
  if (clipper)
    return { ...blame(clipper, "overflow"), reason: `it is outside the box of ${tagOf(clipper)}, which clips it` };
  if (box.right + scrollX <= 0 || box.bottom + scrollY <= 0)
    return { reason: "it is placed off the page", id: idOf(el), property: box.right + scrollX <= 0 ? "left" : "top" };
  if (!hit) return undefined;
  const style = getComputedStyle(el);
  if (style.clipPath !== "none") return blame(el, "clip-path");
  if (style.getPropertyValue("clip") !== "auto") return blame(el, "clip");
  if (style.pointerEvents === "none" || within(el, hit)) return undefined;
  return { reason: `it is covered by ${tagOf(hit)}` };
}

/** The properties that a shorthand sets, or the property itself. @param {string} name */
function longhandsOf(name) {
  const { style } = new Image();
  style.setProperty(name, "inherit");
  return [...style];
}

/** @param {{id: number, properties: string[]}} request */
export function inspectElement({ id, properties }) {
  const el = byID(id);
  const style = getComputedStyle(el);
  const hidden = whyHidden(el);
  return {
    tag: el.localName,
    attributes: el
      .getAttributeNames()
      .slice(0, 20)
      .map((name) => [name, shownAttribute(el, name)]),
    inViewport: inViewport(el.getBoundingClientRect()),
    hidden: hidden && { ...hidden, longhands: hidden.property ? longhandsOf(hidden.property) : [] },
    styles: properties.map((name) => ({
      name,
      value: clip(style.getPropertyValue(name), 200),
      longhands: longhandsOf(name),
    })),
  };
}
