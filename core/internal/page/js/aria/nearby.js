// Names and contexts for controls, from the text and markup around them.

import { parentOf } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { clip, roleAndName, tidy, words } from "../text.js";
import { fileStem, iconOfClasses, iconOfID, isValue, placeOfLink, readableClasses, readableData } from "./hints.js";
import { nameOf } from "./names.js";
import { plainText } from "./plaintext.js";
import { isControl, isNativeField, isTextField, roleOf } from "./roles.js";
import { ROW_ROLES } from "./vocabulary.js";

export const BORROWED_LIMIT = 60;
/** A longer text is a sentence, and no icon's caption. */
const CAPTION_LIMIT = 30;
/** How many nodes away the text that a control borrows may be. */
const BESIDE_STEPS = 4;
/** Their captions come after them. */
const CAPTION_AFTER_ROLES = words("checkbox radio switch");
const FIELD_ROLES = words("textbox searchbox combobox listbox slider spinbutton");
const MOST_ICON_PARTS = 8;
const MOST_CAPTION_WORDS = 3;
const FORMER_ICON_SETS = /(^|\s)(fa|bi|mdi|ti|icon|lucide|glyphicon|codicon)-/;
const TOOLTIP_ATTRIBUTES = [
  "data-tooltip-content",
  "data-tooltip",
  "data-tippy-content",
  "data-tip",
  "data-bs-title",
  "data-bs-original-title",
  "data-original-title",
];

/**
 * The text of the elements around controls. The cells of a chart all ask for the same ones.
 * @type {WeakMap<Element, string>}
 */
let textsAround = new WeakMap();

/** Call this whenever the page's scripts may have run. */
export function forgetSurroundings() {
  textsAround = new WeakMap();
}

/**
 * A name for a control that has none, from its own hints or a caption beside it.
 * @param {Element} el
 */
export function borrowedName(el) {
  const inherited = nameOfReplacedSelect(el);
  if (inherited) return clip(inherited, BORROWED_LIMIT);
  const own = el.getAttribute("data-placeholder") ?? (tooltipOf(el) || iconName(el) || pictureName(el));
  if (!own && el.localName === "a") {
    const place = placeOfLink(el.getAttribute("href") ?? "");
    if (place) return clip(place, BORROWED_LIMIT);
  }
  return guessName(el, own, (text, level) => isCaptionOf(el, text, level));
}

/**
 * A library hides a select and draws its own right after it, but the label stays with the hidden one.
 * @param {Element} el
 */
function nameOfReplacedSelect(el) {
  if (!FIELD_ROLES.has(roleOf(el))) return "";
  for (const at of innermostOf(el.closest("[role=combobox]"), 3)) {
    const select = at.previousElementSibling;
    if (!(select instanceof HTMLSelectElement)) continue;
    return select.ariaHidden === "true" || !isShown(select) ? nameOf(select, "combobox") : "";
  }
  return "";
}

/**
 * The name that earlier releases guessed, which their recordings have as a target. They took any text beside el.
 * @param {Element} el
 */
export function formerName(el) {
  const parts = isTextField(el) ? [] : iconParts(el).slice(0, 2);
  const known = parts.map((part) => part.getAttribute("class") ?? "").filter((names) => FORMER_ICON_SETS.test(names));
  const icon = known.map(iconOfClasses).find(Boolean) ?? "";
  return guessName(el, el.getAttribute("data-placeholder") ?? icon, () => true);
}

/**
 * @param {Element} el
 * @param {string} hint What el says of itself, which comes first.
 * @param {(text: string, level: number) => boolean} accepts A text that is beside el, or so many ancestors up.
 */
function guessName(el, hint, accepts) {
  if (hint) return clip(tidy(hint), BORROWED_LIMIT);
  if (getComputedStyle(el).cursor.endsWith("-resize")) return "resize handle";
  const role = roleOf(el);
  const fromMarkup = clip(markupHint(el), BORROWED_LIMIT);
  if (isNativeField(el)) return captionOf(el, role, 3, accepts) || fromMarkup;
  const hintedIcon = fromMarkup !== "" && !CAPTION_AFTER_ROLES.has(role);
  if (hintedIcon && isPartOfPicture(el)) return fromMarkup;
  return captionOf(el, role, hintedIcon ? 1 : 2, accepts) || fromMarkup;
}

/**
 * Whether a text beside el may say what el is, and is not one of the page's values.
 * @param {Element} el
 * @param {string} text
 * @param {number} level
 */
function isCaptionOf(el, text, level) {
  // The choices of a rating or a size are numbers.
  if (CAPTION_AFTER_ROLES.has(roleOf(el))) return level === 0 || !isValue(text);
  if (isValue(text) || namesMenuBeside(el, text)) return false;
  if (isNativeField(el) || FIELD_ROLES.has(roleOf(el))) return true;
  // The text in a row is the row's own, and is on the row's line.
  return (
    text.split(" ").length <= MOST_CAPTION_WORDS &&
    !innermostOf(parentOf(el), 4).some((at) => ROW_ROLES.has(roleOf(at)))
  );
}

/**
 * Whether text is that of the next menu in a bar of them.
 * @param {Element} el
 * @param {string} text
 */
function namesMenuBeside(el, text) {
  return [el.previousElementSibling, el.nextElementSibling].some(
    (other) => other?.hasAttribute("aria-expanded") && plainText(other, BORROWED_LIMIT) === text,
  );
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
 * @param {(text: string, level: number) => boolean} accepts
 */
function captionOf(el, role, levels, accepts) {
  const field = isNativeField(el);
  const after = CAPTION_AFTER_ROLES.has(role);
  /** @param {string} text */
  const isCaption = (text) => {
    if (!field && !after && text.length > CAPTION_LIMIT) return false;
    // The number beside a slider is its value.
    if (role === "slider" && /^[\d.,%]+$/.test(text)) return false;
    return text !== "";
  };
  for (const [level, at] of innermostOf(el, levels).entries()) {
    const heading = field && at instanceof HTMLTableCellElement ? columnHeading(at) : "";
    if (heading) return heading;
    if (after && at instanceof HTMLTableRowElement) break;
    const texts = [besideText(at, after), besideText(at, !after)];
    const caption = texts.find((text) => isCaption(text) && accepts(text, level));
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
function besideText(el, forward) {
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
  const icon =
    iconParts(el)
      .map((part) => iconOfClasses(part.getAttribute("class") ?? ""))
      .find(Boolean) ?? "";
  // Every select has an arrow.
  return roleOf(el) === "combobox" && /down|caret|chevron/.test(icon) ? "" : icon;
}

/**
 * el, and the first few elements in it that may be its icon.
 * @param {Element} el
 */
function iconParts(el) {
  return [el, ...[...el.querySelectorAll("i,svg,span")].slice(0, MOST_ICON_PARTS).filter(isShown)];
}

/**
 * The text of a tooltip that a script draws.
 * @param {Element} el
 */
export function tooltipOf(el) {
  return TOOLTIP_ATTRIBUTES.map((name) => el.getAttribute(name)).find((text) => text && !isValue(text)) ?? "";
}

/**
 * What the picture in a control is called: its sprite, its component, its ligature or its file.
 * @param {Element} el
 */
function pictureName(el) {
  const sprite = el.querySelector("use")?.href.baseVal;
  const svg = el.querySelector("svg");
  const id = sprite ?? svg?.getAttribute("data-icon") ?? svg?.getAttribute("data-testid");
  if (id) return iconOfID(id);
  const ligature = el.querySelector('[aria-hidden="true"]')?.textContent?.trim();
  return iconOfID(ligature || fileStem(el.querySelector("img")?.src ?? ""));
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
    const text = textsAround.get(at) ?? plainText(at, BORROWED_LIMIT);
    textsAround.set(at, text);
    const isItsLabel = at instanceof HTMLLabelElement && at.control === el;
    if (text && text !== itself && !isItsLabel) return roleAndName("group", text);
  }
  return "";
}
