// The text of the viewport with its places and colours, from which a terminal draws the page.

import { isControl } from "../aria/roles.js";
import { byID, idOf } from "../dom/ids.js";
import { childrenOf, hidesItsMethods, isWholePage, parentOf, pathOf } from "../dom/tree.js";
import { elementAt, keepsSpaces } from "../dom/view.js";
import { frameWithin } from "../dom/wait.js";
import { contentArea, isCovered, isPicture, isTiny, isTransparent, overlap, plainBox, viewportArea } from "./areas.js";
import { checkSign, isField, runsOfField } from "./fields.js";
import { lookOf, runsOfText } from "./words.js";

/** @import { Box } from "../input/geometry.js" */
/** @import { Area } from "./areas.js" */

/**
 * @typedef {object} Run As recordings.TextRun.
 * @property {string} text
 * @property {Box} box
 * @property {[number, number]} [part]
 * @property {string} [kind]
 * @property {number} [paragraph]
 * @property {string} [color]
 * @property {boolean} [bold]
 * @property {boolean} [rtl]
 * @property {boolean} [focused]
 * @property {string[]} [options]
 */

/** @typedef {{flow: Area, absolute: Area}} Clips What ancestors leave of the viewport, by a child's position. */

const MOST_RUNS = 3000;
const DEEPEST = 400;
/** A control without text is taken for an icon up to this size, in pixels. */
const LARGEST_ICON = 80;
const SAMPLES = 6;

class LayoutWalk {
  /** @type {Run[]} */
  runs = [];
  /** @type {Box[]} */
  images = [];
  /** @type {{id: number, box: Box}[]} */
  frames = [];
  viewport = viewportArea();
  /** Grows at each edge of a block, and at each forced break. */
  paragraph = 1;
  /** @type {Set<Element> | undefined} */
  seenBySampling;

  /** @param {boolean} withOptions */
  constructor(withOptions) {
    this.withOptions = withOptions;
  }

  /**
   * An element out of view is skipped, unless a dialog or a bar inside it is fixed in view.
   * @param {Element} el
   * @param {DOMRect} rect
   */
  isOutOfView(el, rect) {
    if (rect.height === 0 || (rect.bottom > 0 && rect.top < this.viewport.bottom)) return false;
    this.seenBySampling ??= sampleViewport();
    return !this.seenBySampling.has(el);
  }

  /**
   * @param {Element} el
   * @param {Clips} clips
   * @param {number} depth
   */
  visit(el, clips, depth) {
    const rect = Element.prototype.getBoundingClientRect.call(el);
    if (this.runs.length >= MOST_RUNS || depth > DEEPEST || this.isOutOfView(el, rect)) return;
    const style = getComputedStyle(el);
    if (isUndrawn(style)) return;
    const clip = this.clipFor(style.position, clips);
    const shown = style.visibility === "visible";
    if (isField(el)) {
      if (shown) this.runs.push(...runsOfField(el, style, clip, this.withOptions));
      return;
    }
    if (isTransparent(style)) return;
    const seen = overlap(rect, clip);
    if (el.localName === "iframe" || el.localName === "frame") {
      if (shown && !isTiny(seen)) this.frames.push({ id: idOf(el), box: plainBox(contentArea(rect, style)) });
      return;
    }
    const before = this.runs.length;
    const isBlock = el.localName === "br" || !/^(inline|contents)/.test(style.display);
    if (isBlock) this.paragraph++;
    if (!isPicture(el)) this.visitChildren(el, style, innerClips(el, style, rect, clip, clips), depth);
    if (isBlock) this.paragraph++;
    if (!shown || isTiny(seen) || this.runs.length > before) return;
    if (isIcon(el, style, rect) && !isCovered(el, seen)) {
      this.runs.push({ ...signOf(el), box: plainBox(seen), ...lookOf(style) });
    } else if (isPicture(el)) {
      this.images.push(plainBox(seen));
    }
  }

  /**
   * @param {Element} el
   * @param {CSSStyleDeclaration} style
   * @param {Clips} clips
   * @param {number} depth
   */
  visitChildren(el, style, clips, depth) {
    for (const child of childrenOf(el)) {
      if (child instanceof Element) this.visit(child, clips, depth + 1);
      else if (child instanceof Text && style.visibility === "visible") {
        // The lines of code or of a log are not one text.
        const paragraph = keepsSpaces(style) ? undefined : this.paragraph;
        this.runs.push(...runsOfText(child, el, style, clips.flow).map((run) => ({ ...run, paragraph })));
      }
    }
  }

  /**
   * @param {string} position
   * @param {Clips} clips
   */
  clipFor(position, clips) {
    if (position === "fixed") return this.viewport;
    return position === "absolute" ? clips.absolute : clips.flow;
  }
}

/** The elements under a grid of points, with their ancestors. */
function sampleViewport() {
  /** @type {Set<Element>} */
  const found = new Set();
  /** @type {(i: number, size: number) => number} */
  const along = (i, size) => 24 + (i * (size - 48)) / SAMPLES;
  for (let column = 0; column <= SAMPLES; column++) {
    for (let row = 0; row <= SAMPLES; row++) {
      for (const el of pathOf(elementAt(along(column, innerWidth), along(row, innerHeight)))) found.add(el);
    }
  }
  return found;
}

/** @param {CSSStyleDeclaration} style */
function isUndrawn(style) {
  if (style.display === "none" || style.contentVisibility === "hidden") return true;
  return style.clipPath === "inset(50%)" || /^rect\((\dpx(, )?){4}\)$/.test(style.clip);
}

/**
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} rect
 * @param {Area} clip el's own.
 * @param {Clips} outer
 * @returns {Clips}
 */
function innerClips(el, style, rect, clip, outer) {
  const hasBox = style.display !== "inline" && style.display !== "contents";
  const clipsChildren = hasBox && style.overflow !== "visible" && !isWholePage(el);
  const flow = clipsChildren ? overlap(clip, rect) : clip;
  return { flow, absolute: style.position === "static" ? outer.absolute : flow };
}

/**
 * @param {Element} el An element that shows no text.
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} rect
 */
function isIcon(el, style, rect) {
  if (rect.width > LARGEST_ICON || rect.height > LARGEST_ICON || hidesItsMethods(el)) return false;
  if (isControl(el)) return true;
  const parent = parentOf(el);
  const setsHandCursor = style.cursor === "pointer" && parent !== null && getComputedStyle(parent).cursor !== "pointer";
  // A label's own control has the sign.
  return setsHandCursor && !el.closest("label");
}

/**
 * What stands for a control without text. One that can be checked shows whether it is.
 * @param {Element} el
 */
function signOf(el) {
  if (el.ariaChecked === null) return { kind: "icon", text: "" };
  return { kind: "button", text: checkSign(el.role === "radio", el.ariaChecked === "true") };
}

/**
 * Reads what this frame shows. The frames inside it are only listed.
 * @param {{options: boolean}} request Whether to list the options of selects.
 */
export async function readLayout({ options }) {
  // A new page gets no frame until its style sheets have come, and its text is not yet where it will be.
  if (window === top && document.readyState !== "complete") await frameWithin(2000);
  const walk = new LayoutWalk(options);
  const root = document.documentElement;
  if (root) walk.visit(root, { flow: walk.viewport, absolute: walk.viewport }, 0);
  return { width: innerWidth, height: innerHeight, runs: walk.runs, images: walk.images, frames: walk.frames };
}

/**
 * Which of some boxes inside an iframe can be seen in this frame.
 * @param {{id: number, boxes: Box[]}} request
 */
export function seenInFrame({ id, boxes }) {
  const frame = byID(id);
  return boxes.map(({ x, y, width, height }) => {
    const area = overlap({ left: x, top: y, right: x + width, bottom: y + height }, viewportArea());
    return !isTiny(area) && !isCovered(frame, area);
  });
}
