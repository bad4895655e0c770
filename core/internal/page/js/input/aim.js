// Aiming the pointer.

import { noteMoreThanTyping } from "../action/action.js";
import { labelsOf } from "../aria/labels.js";
import { isMoving } from "../dom/animations.js";
import { byID } from "../dom/ids.js";
import { overhear } from "../dom/listeners.js";
import { climb, targetOf, within } from "../dom/tree.js";
import { boxOf, imageOf, inViewport, isShown } from "../dom/view.js";
import { nextFrame } from "../dom/wait.js";
import { Refusal } from "../refusal.js";
import { describe } from "../target/describe.js";
import { coverOf, isDecorationOf } from "./cover.js";
import { centerOf, visiblePart } from "./geometry.js";
import { boxesOf, pointOn, reaches, refusesPresses } from "./hit.js";
import { isParked } from "./parked.js";
import { rangeOf, scrollToRange } from "./phrase.js";
import { arm } from "./press.js";
import { shapesOf } from "./shapes.js";

/**
 * Where scrolling puts an element, in the order that is tried.
 * @type {ScrollLogicalPosition[]}
 */
const ALIGNMENTS = ["center", "end", "start"];

/**
 * Where the pointer last moved to.
 * @type {WeakRef<Element> | null}
 */
let lastHovered = null;

/**
 * @typedef {object} AimRequest
 * @property {number} id
 * @property {string} [phrase] The words in the element to aim at.
 * @property {boolean} [enabled] The element must be enabled.
 * @property {number} [align] Scroll first, to this one of the ALIGNMENTS counted from 1. It is for a frame that its
 *   parent hides.
 * @property {boolean} [steady] Watch for movement by script.
 * @property {boolean} [guarded] Guard the press that follows.
 */

/**
 * Finds a point that hits the element, scrolling if it must, or says what the problem is.
 * @param {AimRequest} request
 */
export async function aim({ id, phrase, enabled, align, steady, guarded }) {
  const el = byID(id);
  noteMoreThanTyping();
  if (enabled && refusesPresses(el)) return { problem: "disabled" };
  const drawn = [el, ...labelsOf(el)].find((part) => isShown(part) && drawsAnything(part));
  if (!drawn) return { problem: "hidden", parked: isParked(el) };
  if (isMoving(drawn)) return { problem: "moving" };
  if (steady && (await movesByScript(drawn))) return { problem: "moving" };
  const words = phrase ? rangeOf(el, phrase) : null;
  if (phrase && !words) throw new Refusal("not_found", `no longer shows ${JSON.stringify(phrase)}`);
  let found = align ? {} : pointOn(el, words);
  const scrolled = !found.point;
  if (scrolled) found = words ? scrollToWords(el, words) : scrollToPoint(el, drawn, (align ?? 1) - 1);
  if (!found.point) return { ...obstacle(el, found.cover), parked: isParked(el) };
  if (guarded) arm(el);
  return { ...found.point, scrolled };
}

/** @param {Element} el */
function drawsAnything(el) {
  return boxesOf(el).length > 0 || shapesOf(el).length > 0;
}

/**
 * @param {Element} el
 * @param {Range} words
 */
function scrollToWords(el, words) {
  el.scrollIntoView({ block: "nearest", behavior: "instant" });
  scrollToRange(words);
  return pointOn(el, words);
}

/** @param {Element} el */
async function movesByScript(el) {
  const before = JSON.stringify(boxOf(el));
  await nextFrame();
  await nextFrame();
  return JSON.stringify(boxOf(el)) !== before;
}

/**
 * Tries each alignment until el can be hit.
 * @param {Element} el
 * @param {Element} drawn el, or the label that is drawn for it.
 * @param {number} first The alignment to begin with.
 */
function scrollToPoint(el, drawn, first) {
  const image = el instanceof HTMLAreaElement ? imageOf(el) : null;
  /** @type {ReturnType<typeof pointOn>} */
  let found = {};
  for (let attempt = 0; attempt < ALIGNMENTS.length; attempt++) {
    const block = ALIGNMENTS[(first + attempt) % ALIGNMENTS.length];
    const inline = attempt === 0 ? "nearest" : block;
    for (const part of [image ?? drawn, ...labelsOf(el)]) {
      part.scrollIntoView({ block, inline, behavior: "instant" });
      found = pointOn(el);
      if (found.point) return found;
    }
  }
  return found;
}

/**
 * Why no point hits el.
 * @param {Element} el
 * @param {Element | undefined} hit What is hit instead.
 */
function obstacle(el, hit) {
  if (!hit || within(el, hit) || climb(el, isFolded)) {
    return { problem: getComputedStyle(el).pointerEvents === "none" ? "disabled" : "hidden" };
  }
  const cover = coverOf(el, hit);
  return { problem: "covered", cover: describe(cover), decoration: isDecorationOf(el, cover) };
}

/**
 * Whether el is folded to nothing and clips what it holds.
 * @param {Element} el
 */
function isFolded(el) {
  const { overflow, display } = getComputedStyle(el);
  if (overflow === "visible" || display === "inline" || display === "contents") return false;
  return !el.clientHeight || !el.clientWidth;
}

/**
 * The middle of what shows of an element or of words in it, whatever is being dragged over it.
 * @param {{id: number, phrase?: string, reveal: boolean}} request
 */
export function middleOf({ id, phrase, reveal }) {
  const el = byID(id);
  const part = (phrase && rangeOf(el, phrase)) || el;
  if (!inViewport(part.getBoundingClientRect())) {
    if (!reveal) return centerOf(part.getBoundingClientRect());
    el.scrollIntoView({ block: "center", behavior: "instant" });
  }
  return centerOf(visiblePart(part.getBoundingClientRect(), innerWidth, innerHeight));
}

/**
 * Whether the pointer reached the element, even if what that showed now covers it.
 * @param {{id: number}} request
 */
export function wasHovered({ id }) {
  const el = byID(id);
  return el.matches(":hover") || reaches(el, lastHovered?.deref() ?? null);
}

export function listenForHovers() {
  overhear("pointermove", (event) => {
    lastHovered = new WeakRef(targetOf(event));
  });
}
