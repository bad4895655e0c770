// Why an element cannot be seen.

import { idOf } from "../dom/ids.js";
import { climb, isWholePage, parentOf, within } from "../dom/tree.js";
import { elementAt, isShown } from "../dom/view.js";
import { centerOf } from "../input/geometry.js";
import { reaches } from "../input/hit.js";
import { tagOf } from "./markup.js";

/** @typedef {{reason: string, id?: number, property?: string}} Hiding id and property name the style to blame. */

/**
 * What keeps el from being seen or hit, if anything does.
 * @param {Element} el
 * @returns {Hiding | undefined}
 */
export function whyHidden(el) {
  const undrawn = whyNotDrawn(el);
  if (undrawn) return undrawn;
  if (getComputedStyle(el).display === "contents") return undefined;
  const box = el.getBoundingClientRect();
  if (!box.width || !box.height) {
    const side = box.width ? "height" : "width";
    return { reason: `its ${side} is 0`, id: idOf(el), property: side };
  }
  const { x, y } = centerOf(box);
  const hit = elementAt(x, y);
  if (reaches(el, hit)) return undefined;
  return whyOutOfSight(el, box) ?? (hit ? whyNotHit(el, hit) : undefined);
}

/**
 * @param {Element} el
 * @returns {Hiding | undefined}
 */
function whyNotDrawn(el) {
  const undisplayed = nearestStyled(el, "display", "none");
  if (undisplayed) return blameStyle(el, undisplayed, "display");
  const { visibility } = getComputedStyle(el);
  if (visibility !== "visible") {
    // Visibility is inherited, so it was set where the parent's differs.
    const source = climb(el, (at) => getComputedStyle(parentOf(at) ?? at).visibility !== visibility);
    return blameStyle(el, source ?? el, "visibility");
  }
  const skipped = nearestStyled(parentOf(el), "content-visibility", "hidden");
  if (skipped) return blameStyle(el, skipped, "content-visibility");
  if (!isShown(el)) {
    return { reason: el.closest("details:not([open])") ? "it is in a closed <details>" : "it is not rendered" };
  }
  const transparent = nearestStyled(el, "opacity", "0");
  return transparent ? blameStyle(el, transparent, "opacity") : undefined;
}

/**
 * @param {Element} el
 * @param {DOMRect} box
 * @returns {Hiding | undefined}
 */
function whyOutOfSight(el, box) {
  const clipper = climb(parentOf(el), (at) => clipsAway(at, box));
  if (clipper) {
    const reason = `it is outside the box of ${tagOf(clipper)}, which clips it`;
    return { reason, id: idOf(clipper), property: "overflow" };
  }
  const offLeft = box.right + scrollX <= 0;
  const offTop = box.bottom + scrollY <= 0;
  if (!offLeft && !offTop) return undefined;
  return { reason: "it is placed off the page", id: idOf(el), property: offLeft ? "left" : "top" };
}

/**
 * Whether el cuts off all of a box inside it.
 * @param {Element} el
 * @param {DOMRect} box
 */
function clipsAway(el, box) {
  if (isWholePage(el) || getComputedStyle(el).overflow === "visible") return false;
  const outer = el.getBoundingClientRect();
  const aboveOrBelow = box.bottom <= outer.top || box.top >= outer.bottom;
  const toOneSide = box.right <= outer.left || box.left >= outer.right;
  return aboveOrBelow || toOneSide || !outer.height;
}

/**
 * @param {Element} el
 * @param {Element} hit What is at its middle.
 * @returns {Hiding | undefined}
 */
function whyNotHit(el, hit) {
  const style = getComputedStyle(el);
  if (style.clipPath !== "none") return blameStyle(el, el, "clip-path");
  if (style.getPropertyValue("clip") !== "auto") return blameStyle(el, el, "clip");
  if (style.pointerEvents === "none" || within(el, hit)) return undefined;
  return { reason: `it is covered by ${tagOf(hit)}` };
}

/**
 * @param {Element | null} from
 * @param {string} property
 * @param {string} value
 */
function nearestStyled(from, property, value) {
  return climb(from, (at) => getComputedStyle(at).getPropertyValue(property) === value);
}

/**
 * @param {Element} el
 * @param {Element} source el, or an ancestor.
 * @param {string} property
 * @returns {Hiding}
 */
function blameStyle(el, source, property) {
  const value = getComputedStyle(source).getPropertyValue(property);
  const where = source === el ? "itself" : `its ancestor ${tagOf(source)}`;
  return { reason: `${property}: ${value} on ${where}`, id: idOf(source), property };
}
