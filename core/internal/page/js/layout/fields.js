// What native fields show, which is in no text node.

import { secretKind } from "../aria/secrets.js";
import { focused } from "../dom/view.js";
import { contentArea, isCovered, isTiny, isTransparent, overlap, plainBox } from "./areas.js";
import { lookOf } from "./words.js";

/** @import { Area } from "./areas.js" */
/** @import { Run } from "./layout.js" */

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

const LONGEST_VALUE = 20000;
const MOST_OPTIONS = 1000;
/** The width of an average character, as a share of the font's size. */
const CHARACTER_WIDTH = 0.58;

/**
 * @param {Element} el
 * @returns {el is Field}
 */
export function isField(el) {
  return el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement || el instanceof HTMLSelectElement;
}

/**
 * @param {boolean} isRadio
 * @param {boolean} checked
 */
export function checkSign(isRadio, checked) {
  if (isRadio) return checked ? "◉" : "○";
  return checked ? "☑" : "☐";
}

/**
 * The words or the sign of an input that takes no text, or undefined.
 * @param {HTMLInputElement} el
 */
function captionOf(el) {
  switch (el.type) {
    case "checkbox":
    case "radio":
      return checkSign(el.type === "radio", el.checked);
    case "submit":
      return el.value || "Submit";
    case "reset":
      return el.value || "Reset";
    case "button":
      return el.value;
    case "image":
      return el.alt;
    case "file":
      return [...(el.files ?? [])].map((file) => file.name).join(", ") || "Choose file";
  }
  return undefined;
}

/** @param {HTMLInputElement | HTMLTextAreaElement} el */
function shownValue(el) {
  const value = el.value.slice(0, LONGEST_VALUE);
  const masked = secretKind(el) || getComputedStyle(el).getPropertyValue("-webkit-text-security") !== "none";
  return masked ? "•".repeat(Math.min(value.length, 64)) : value;
}

/**
 * A text area does not tell where its lines break, so that is estimated.
 * @param {HTMLTextAreaElement} el
 * @param {CSSStyleDeclaration} style
 * @param {Area} area
 * @param {Run} whole
 * @returns {Run[]}
 */
function textAreaLines(el, style, area, whole) {
  const size = Number.parseFloat(style.fontSize);
  const height = Number.parseFloat(style.lineHeight) || size * 1.2;
  const columns = Math.max(Math.floor((area.right - area.left) / (size * CHARACTER_WIDTH)), 1);
  /** @type {Run[]} */
  const runs = [];
  let top = contentArea(el.getBoundingClientRect(), style).top - el.scrollTop;
  for (const text of whole.text.split("\n")) {
    const length = [...text].length;
    for (let from = 0; from === 0 || from < length; from += columns) {
      const box = plainBox({ ...area, top, bottom: top + height });
      /** @type {[number, number] | undefined} */
      const part = length > columns ? [from, Math.min(from + columns, length)] : undefined;
      const middle = top + height / 2;
      if (middle > area.top && middle < area.bottom) runs.push({ ...whole, text, part, box, focused: false });
      top += height;
    }
  }
  if (runs.length) runs[runs.length - 1].focused = whole.focused;
  return runs;
}

/**
 * The options in view of a select that is drawn as a list.
 * @param {HTMLSelectElement} el
 * @param {Area} area
 * @returns {Run[]}
 */
function listedOptions(el, area) {
  return [...el.options].slice(0, MOST_OPTIONS).flatMap((option) => {
    const seen = overlap(option.getBoundingClientRect(), area);
    if (seen.bottom - seen.top < 8) return [];
    return [{ text: option.label, box: plainBox(seen), ...lookOf(getComputedStyle(option)) }];
  });
}

/**
 * @param {Field} el
 * @param {CSSStyleDeclaration} style
 * @param {Area} clip
 * @param {boolean} withOptions
 * @returns {Run[]}
 */
export function runsOfField(el, style, clip, withOptions) {
  const outer = el.getBoundingClientRect();
  const inner = contentArea(outer, style);
  const area = overlap(isTiny(inner) ? outer : inner, clip);
  // Pages lay a transparent box or select over one that they draw themselves.
  const isOverlay = isTransparent(style);
  if (isOverlay && !["checkbox", "radio", "select-one"].includes(el.type)) return [];
  if (isTiny(area) || isCovered(el, area)) return [];
  const run = { box: plainBox(area), focused: focused() === el || undefined, ...lookOf(style) };
  if (el instanceof HTMLSelectElement) {
    if (el.multiple || el.size > 1) return listedOptions(el, area);
    const enabled = withOptions && !el.disabled ? [...el.options].filter((option) => !option.disabled) : [];
    const options = enabled.slice(0, MOST_OPTIONS).map((option) => option.label);
    if (isOverlay) return [{ ...run, kind: "button", text: "▾", options }];
    return [{ ...run, kind: "select", text: el.selectedOptions[0]?.label ?? "", options }];
  }
  const caption = el instanceof HTMLInputElement ? captionOf(el) : undefined;
  // Chrome fills a checked box with a strong colour, on which the sign must be light.
  if (el instanceof HTMLInputElement && el.checked) run.color = "#ffffff";
  if (caption !== undefined) return [{ ...run, kind: "button", text: caption }];
  const field = { ...run, kind: "field", text: shownValue(el) };
  if (!field.text && el.placeholder) {
    const placeholder = getComputedStyle(el, "::placeholder");
    Object.assign(field, lookOf(placeholder), { kind: "placeholder", text: el.placeholder });
  }
  return el instanceof HTMLTextAreaElement ? textAreaLines(el, style, area, field) : [field];
}
