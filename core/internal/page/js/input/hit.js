// Whether a press at a point reaches an element.

import { labelsOf } from "../aria/labels.js";
import { isControl, isDisabled } from "../aria/roles.js";
import { climb, parentOf, shadowOf, within } from "../dom/tree.js";
import { elementAt, imageOf } from "../dom/view.js";
import { areaBounds, visiblePart } from "./geometry.js";
import { pointsOnShapes } from "./shapes.js";

/** @typedef {{x: number, y: number}} Point */

// Where in a box to try, as fractions of its height and width.
const TRIED_HEIGHTS = [0.5, 0.15, 0.85];
const TRIED_WIDTHS = [0.5, 0.25, 0.75, 0.05, 0.95];
const TALLEST_SKIN = 60;

/**
 * Whether el is disabled, or is the text or icon of a control that is.
 * @param {Element} el
 */
export function refusesPresses(el) {
  return isDisabled(el) || isDisabled(climb(el, isControl) ?? el);
}

/**
 * Whether a press on hit counts as one on el.
 * @param {Element} el
 * @param {Element | null} hit
 */
export function reaches(el, hit) {
  if (!hit) return false;
  if (within(hit, el)) return true;
  const label = labelsOf(el).find((candidate) => within(hit, candidate));
  // A link in a label takes the click for itself.
  if (label) return hasNoControlBetween(hit, label);
  if (isSkinOf(el, hit)) return true;
  if (!within(el, hit)) return false;
  // Slotted text is hit as its host, and what ignores the pointer as the control around it.
  return shadowOf(hit) !== undefined || (getComputedStyle(el).pointerEvents === "none" && isControl(hit));
}

/**
 * Whether hit is inside outer, and is not part of another control there.
 * @param {Element | null} hit
 * @param {Element} outer
 */
function hasNoControlBetween(hit, outer) {
  return climb(hit, (at) => at === outer || isControl(at)) === outer;
}

/**
 * Whether hit is what a page draws in place of a transparent checkbox or radio.
 * @param {Element} el
 * @param {Element} hit
 */
function isSkinOf(el, hit) {
  if (!el.matches("input[type=checkbox],input[type=radio]") || getComputedStyle(el).opacity !== "0") return false;
  if (hit.getBoundingClientRect().height > TALLEST_SKIN) return false;
  const holder = parentOf(el);
  if (!holder || holder.querySelectorAll("input").length > 1) return false;
  return hasNoControlBetween(hit, holder);
}

/**
 * The boxes that el draws in: its own or, if it has none, those of what it holds.
 * @param {Element} el
 * @returns {DOMRect[]}
 */
export function boxesOf(el) {
  if (el instanceof HTMLAreaElement) return areaBoxes(el);
  const boxes = [...el.getClientRects()].filter(hasSize);
  if (boxes.length) return boxes;
  const range = document.createRange();
  range.selectNodeContents(el);
  return [...range.getClientRects()].filter(hasSize).slice(0, 8);
}

/** @param {{width: number, height: number}} box */
function hasSize(box) {
  return box.width >= 1 && box.height >= 1;
}

/**
 * The box around an area of an image map.
 * @param {HTMLAreaElement} area
 */
function areaBoxes(area) {
  const image = imageOf(area)?.getBoundingClientRect();
  if (!image) return [];
  if (!area.coords) return [image];
  const { x, y, width, height } = areaBounds(area.shape, area.coords);
  return [new DOMRect(image.x + x, image.y + y, width, height)];
}

/**
 * The points of a box to try, the middle first.
 * @param {DOMRect} box
 */
function* pointsIn(box) {
  const part = visiblePart(box, innerWidth, innerHeight);
  if (!hasSize(part)) return;
  // Hit tests round, which takes the middle of a thin box outside it.
  const width = part.width < 2 ? 0 : part.width;
  const height = part.height < 2 ? 0 : part.height;
  for (const down of TRIED_HEIGHTS) {
    for (const across of TRIED_WIDTHS) yield { x: part.x + width * across, y: part.y + height * down };
  }
}

/**
 * @param {Element} el
 * @param {Range | null} [words]
 */
function* pointsToTry(el, words) {
  const boxes = words ? [...words.getClientRects()] : [el, ...labelsOf(el)].flatMap(boxesOf);
  for (const box of boxes) yield* pointsIn(box);
  if (!words) yield* pointsOnShapes(el);
}

/**
 * A point that hits el, or else what is in the way.
 * @param {Element} el
 * @param {Range | null} [words] The part of el's text that the point must be on.
 * @returns {{point?: Point, cover?: Element}}
 */
export function pointOn(el, words) {
  /** @type {{point?: Point, cover?: Element}} */
  const secondBest = {};
  for (const point of pointsToTry(el, words)) {
    const hit = elementAt(point.x, point.y);
    if (!reaches(el, hit)) {
      secondBest.cover ??= hit ?? undefined;
      continue;
    }
    // The middle of a card may be its Delete button.
    if (!within(hit, el) || hasNoControlBetween(hit, el)) return { point };
    secondBest.point ??= point;
  }
  return secondBest;
}
