// Names and contexts for controls, from the text and markup around them.

import { parentOf } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { clip, roleAndName, tidy, words } from "../text.js";
import { fileStem, iconOfClasses, readableClasses, readableData } from "./hints.js";
import { nameOf } from "./names.js";
import { plainText } from "./plaintext.js";
import { isControl, isNativeField, isTextField, roleOf } from "./roles.js";

export const BORROWED_LIMIT = 60;
/** A longer text is a sentence, and no icon's caption. */
const CAPTION_LIMIT = 30;
/** How many nodes away the text that a control borrows may be. */
export const BESIDE_STEPS = 4;
/** Their captions come after them. */
const CAPTION_AFTER_ROLES = words("checkbox radio switch");

/**
 * A name for a control that has none, from the text beside it or its own hints.
 * @param {Element} el
 */
export function borrowedName(el) {
  const hint = el.getAttribute("data-placeholder") ?? iconName(el);
  if (hint) return clip(tidy(hint), BORROWED_LIMIT);
  if (getComputedStyle(el).cursor.endsWith("-resize")) return "resize handle";
  const role = roleOf(el);
  const fromMarkup = clip(markupHint(el), BORROWED_LIMIT);
  if (isNativeField(el)) return captionOf(el, role, 3) || fromMarkup;
  const hintedIcon = fromMarkup !== "" && !CAPTION_AFTER_ROLES.has(role);
  if (hintedIcon && isPartOfPicture(el)) return fromMarkup;
  return captionOf(el, role, hintedIcon ? 1 : 2) || fromMarkup;
}

/**
 * The text beside a shape, or beside an icon in something clickable, is not about it.
 * @param {Element} el
 */
function isPartOfPicture(el) {
  return el instanceof SVGGeometryElement || getComputedStyle(parentOf(el) ?? el).cursor === "pointer";
}

/**
 * The text beside el or, failing that, beside its ancestors.
 * @param {Element} el
 * @param {string} role
 * @param {number} levels How many to try, el included.
 */
function captionOf(el, role, levels) {
  const field = isNativeField(el);
  const after = CAPTION_AFTER_ROLES.has(role);
  /** @param {string} text */
  const isCaption = (text) => {
    if (!field && !after && text.length > CAPTION_LIMIT) return false;
    // The number beside a slider is its value.
    if (role === "slider" && /^[\d.,%]+$/.test(text)) return false;
    return text !== "";
  };
  for (const at of innermostOf(el, levels)) {
    const heading = field && at instanceof HTMLTableCellElement ? columnHeading(at) : "";
    if (heading) return heading;
    if (after && at instanceof HTMLTableRowElement) break;
    const caption = [besideText(at, after), besideText(at, !after)].find(isCaption);
    if (caption) return caption;
  }
  return "";
}

/**
 * el and its nearest ancestors inside the body, `most` in all.
 * @param {Element | null} el
 * @param {number} most
 */
function innermostOf(el, most) {
  const path = [];
  for (let at = el; at && at !== document.body; at = parentOf(at)) {
    path.push(at);
    if (path.length === most) break;
  }
  return path;
}

/** @param {HTMLTableCellElement} cell */
function columnHeading(cell) {
  const first = cell.closest("table")?.rows[0];
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  if (!first || first === row || first.cells.length !== row.cells?.length) return "";
  const heading = first.cells[cell.cellIndex];
  return heading?.localName === "th" ? plainText(heading, BORROWED_LIMIT) : "";
}

/**
 * The nearest text among el's siblings, on one side.
 * @param {Element} el
 * @param {boolean} forward
 */
export function besideText(el, forward) {
  /** @type {Node | null} */
  let node = el;
  for (let steps = 0; node && steps < BESIDE_STEPS; steps++) {
    node = forward ? node.nextSibling : node.previousSibling;
    if (node instanceof Text && node.data.trim()) return clip(tidy(node.data), BORROWED_LIMIT);
    if (!(node instanceof Element)) continue;
    if (belongsToAnother(node)) break;
    const text = isShown(node) ? plainText(node, BORROWED_LIMIT) : "";
    if (text) return text;
  }
  return "";
}

/**
 * Whether el is, holds or labels another control.
 * @param {Element} el
 */
function belongsToAnother(el) {
  if (isControl(el) || el.querySelector("input,select,textarea,button")) return true;
  return el instanceof HTMLLabelElement && el.control !== null;
}

/**
 * What the icon that el is or holds shows.
 * @param {Element} el
 */
function iconName(el) {
  if (isTextField(el)) return "";
  const inner = [...el.querySelectorAll("i,svg,span")].find(isShown);
  return iconOfClasses(el.getAttribute("class") ?? "") || iconOfClasses(inner?.getAttribute("class") ?? "");
}

/**
 * What the markup says of something that shows no text: "red circle", "close".
 * @param {Element} el
 */
function markupHint(el) {
  if (el instanceof SVGGeometryElement && el.localName !== "path") {
    const colour = el.getAttribute("fill")?.replace(/^(none|url.*)/, "") ?? "";
    return tidy(`${colour} ${el.localName}`);
  }
  return (
    el.getAttribute("name") ||
    el.getAttribute("id") ||
    readableData(el.attributes) ||
    (el instanceof HTMLImageElement ? fileStem(el.src) : "") ||
    readableClasses(el.classList)
  );
}

/**
 * The nearest name or text around el, which tells it from others of its name.
 * @param {Element} el
 */
export function surroundings(el) {
  const itself = plainText(el, BORROWED_LIMIT);
  for (const at of innermostOf(parentOf(el), 6)) {
    const role = roleOf(at);
    const name = role && nameOf(at, role);
    if (name) return roleAndName(role, name);
    const text = plainText(at, BORROWED_LIMIT);
    const isItsLabel = at instanceof HTMLLabelElement && at.control === el;
    if (text && text !== itself && !isItsLabel) return roleAndName("group", text);
  }
  return "";
}
