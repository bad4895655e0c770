// Rectangles of the viewport, and whether what is drawn in them can be seen.

import { climb, pathOf, within } from "../dom/tree.js";
import { elementAt } from "../dom/view.js";

/** @typedef {{left: number, top: number, right: number, bottom: number}} Area */

/** @returns {Area} */
export function viewportArea() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

/**
 * What two areas share, which may be empty.
 * @param {Area} a
 * @param {Area} b
 * @returns {Area}
 */
export function overlap(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/**
 * Text for screen readers is kept in a box of a pixel or so.
 * @param {Area} area
 */
export function isTiny(area) {
  return area.right - area.left < 2 || area.bottom - area.top < 2;
}

/** @param {Area} area */
export function plainBox({ left, top, right, bottom }) {
  return {
    x: Math.round(left),
    y: Math.round(top),
    width: Math.round(right - left),
    height: Math.round(bottom - top),
  };
}

/**
 * An element's area inside its border and padding.
 * @param {Area} area
 * @param {CSSStyleDeclaration} style
 * @returns {Area}
 */
export function contentArea(area, style) {
  /** @param {string} side */
  const edge = (side) =>
    Number.parseFloat(style.getPropertyValue(`padding-${side}`)) +
    Number.parseFloat(style.getPropertyValue(`border-${side}-width`));
  return {
    left: area.left + edge("left"),
    top: area.top + edge("top"),
    right: area.right - edge("right"),
    bottom: area.bottom - edge("bottom"),
  };
}

/** @type {OffscreenCanvasRenderingContext2D | null} */
let palette = null;

/**
 * A computed colour's red, green, blue and alpha, each up to 255. Only a canvas converts other colour spaces.
 * @param {string} css
 */
function channelsOf(css) {
  if (css.startsWith("rgb")) {
    const [red, green, blue, alpha = 1] = (css.match(/[\d.]+/g) ?? []).map(Number);
    return [red, green, blue, alpha * 255];
  }
  palette ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!palette) return [0, 0, 0, 255];
  palette.clearRect(0, 0, 1, 1);
  palette.fillStyle = css;
  palette.fillRect(0, 0, 1, 1);
  return [...palette.getImageData(0, 0, 1, 1).data];
}

/** @param {string} css */
export function colourOf(css) {
  const [red, green, blue, alpha] = channelsOf(css);
  return { hex: `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0")}`, alpha: alpha / 255 };
}

/** @param {CSSStyleDeclaration} style */
export function isTransparent(style) {
  return Number(style.opacity) < 0.05;
}

/** @param {Element} el */
export function isPicture(el) {
  return ["img", "canvas", "video", "embed"].includes(el.localName);
}

/** @param {Element} el */
function hidesWhatIsBehind(el) {
  const style = getComputedStyle(el);
  if (Number(style.opacity) < 0.2) return false;
  if (isPicture(el) || el.localName === "iframe" || el.localName === "dialog") return true;
  return colourOf(style.backgroundColor).alpha >= 0.3 || style.backgroundImage !== "none";
}

/**
 * Whether something is painted over el at the middle of an area. A link that is
 * stretched over a card takes the pointer but hides nothing.
 * @param {Element} el
 * @param {Area} area
 * @param {boolean} [isOwnText] It is about el's own text, which el's children can cover too.
 */
export function isCovered(el, area, isOwnText = false) {
  const hit = elementAt((area.left + area.right) / 2, (area.top + area.bottom) / 2);
  if (!hit || within(el, hit) || (!isOwnText && within(hit, el))) return false;
  const beside = pathOf(hit).filter((other) => !within(el, other));
  if (getComputedStyle(el).pointerEvents !== "none") return beside.some(hidesWhatIsBehind);
  // The hit may then lie behind el, as a field does behind its floating label.
  /** @param {Element} other */
  const floats = (other) => getComputedStyle(other).position === "fixed";
  return beside.some(floats) && !climb(el, floats) && beside.some(hidesWhatIsBehind);
}
