// Whether a press at a point reaches an element.

import { labelsOf } from "../aria/labels.js";
import { isControl, isDisabled } from "../aria/roles.js";
import { climb, parentOf, shadowOf, within } from "../dom/tree.js";
import { elementAt, imageOf } from "../dom/view.js";

/** @typedef {{x: number, y: number}} Point */

/** Whether el is disabled, or is the text or icon of a control that is. @param {Element} el */
export function refusesPresses(el) {
  return isDisabled(el) || (!isControl(el) && isDisabled(climb(el, isControl) ?? el));
}

/** Whether a press on hit counts as one on el. @param {Element} el @param {Element | null} hit */
export function reaches(el, hit) {
  if (!hit) return false;
  if (within(hit, el)) return true;
  const label = labelsOf(el).find((candidate) => within(hit, candidate));
  // A link in a label takes the click for itself.
  if (label) return climb(hit, (at) => at === label || isControl(at)) === label;
  if (isSkinOf(el, hit)) return true;
  // Slotted text is hit as its host, and what ignores the pointer as the control around it.
  return (
    within(el, hit) &&
    (shadowOf(hit) !== undefined || (getComputedStyle(el).pointerEvents === "none" && isControl(hit)))
  );
}

/** Whether hit is what a page draws in place of a transparent checkbox or radio. @param {Element} el @param {Element} hit */
function isSkinOf(el, hit) {
  if (!el.matches("input[type=checkbox],input[type=radio]") || getComputedStyle(el).opacity !== "0") return false;
  const holder = parentOf(el);
  if (!holder || hit.getBoundingClientRect().height > 60 || holder.querySelectorAll("input").length > 1) return false;
  return climb(hit, (at) => at === holder || isControl(at)) === holder;
}

/** @param {Element} el @returns {DOMRect[]} */
export function boxesOf(el) {
  if (el instanceof HTMLAreaElement) return areaBoxes(el);
  const boxes = [...el.getClientRects()].filter((box) => box.width >= 1 && box.height >= 1);
  if (boxes.length) return boxes;
  const range = document.createRange();
  range.selectNodeContents(el);
  return [...range.getClientRects()].filter((box) => box.width >= 1 && box.height >= 1).slice(0, 8);
}

/** The box around an area of an image map. @param {HTMLAreaElement} area */
function areaBoxes(area) {
  const image = imageOf(area)?.getBoundingClientRect();
  if (!image || !area.coords) return image ? [image] : [];
  let coords = area.coords.split(/[\s,]+/).map(Number);
  const [x, y, radius] = coords;
  if (area.shape.toLowerCase().startsWith("circ")) coords = [x - radius, y - radius, x + radius, y + radius];
  const [xs, ys] = [0, 1].map((axis) => coords.filter((_, i) => i % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/** A point that hits el, or else what is in the way. @param {Element} el @returns {{point?: Point, cover?: Element}} */
export function pointOn(el) {
  /** @type {{point?: Point, cover?: Element}} */
  const miss = {};
  for (const box of [el, ...labelsOf(el)].flatMap(boxesOf)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width < 1 || height < 1) continue;
    for (const fy of [0.5, 0.15, 0.85]) {
      for (const fx of [0.5, 0.25, 0.75, 0.05, 0.95]) {
        // Hit tests round, which takes the middle of a thin box outside it.
        const point = { x: left + (width < 2 ? 0 : width * fx), y: top + (height < 2 ? 0 : height * fy) };
        const hit = elementAt(point.x, point.y);
        if (!reaches(el, hit)) miss.cover ??= hit ?? undefined;
        // The middle of a card may be its Delete button.
        else if (!within(hit, el) || climb(hit, (at) => at === el || isControl(at)) === el) return { point };
        else miss.point ??= point;
      }
    }
  }
  return miss;
}
