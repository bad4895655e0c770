// Names and contexts for controls, from the text and markup around them.

import { parentOf } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { clip, tidy } from "../text.js";
import { nameOf, plainText } from "./names.js";
import { isControl, isTextField, roleOf } from "./roles.js";

/** What the markup says of something that shows no text: "red circle", "close". @param {Element} el */
function markupHint(el) {
  if (el instanceof SVGGeometryElement && el.localName !== "path")
    return tidy(`${el.getAttribute("fill")?.replace(/^(none|url.*)/, "") ?? ""} ${el.localName}`);
  const data = [...el.attributes].find(
    ({ name, value }) => name.startsWith("data-") && /^\p{L}[\p{L} _-]{1,29}$/u.test(value),
  );
  const classes = [...el.classList].filter((name) => /^[a-z]{3,}([-_]+[a-z]{2,})*$/i.test(name)).slice(0, 2);
  const file = el instanceof HTMLImageElement && /^(?!data:).*?([\w-]+)\.\w+(\?|$)/.exec(el.src)?.[1];
  return el.getAttribute("name") || el.getAttribute("id") || data?.value || file || classes.join(" ");
}

const CAPTION_LIMIT = 30;
/** How many nodes away the text that a control borrows may be. */
export const BESIDE_STEPS = 4;

/** A name for a control that has none, from the text beside it or its own hints. @param {Element} el */
export function borrowedName(el) {
  const field = isTextField(el) || el instanceof HTMLSelectElement || el instanceof HTMLInputElement;
  const hint = el.getAttribute("data-placeholder") ?? iconName(el);
  if (hint) return clip(tidy(hint), 60);
  if (getComputedStyle(el).cursor.endsWith("-resize")) return "resize handle";
  const role = roleOf(el);
  const after = /^(checkbox|radio|switch)$/.test(role);
  const marked = clip(markupHint(el), 60);
  const icon = !field && !after;
  // The text beside a shape, or beside an icon in something clickable, is not about it.
  const nested = () => getComputedStyle(parentOf(el) ?? el).cursor === "pointer";
  if (icon && marked && (el instanceof SVGGeometryElement || nested())) return marked;
  /** @type {Element | null} */
  let at = el;
  for (let level = 0; at && at !== document.body && level < 3; level++, at = parentOf(at)) {
    const heading = field && at instanceof HTMLTableCellElement ? columnHeading(at) : "";
    if (heading) return heading;
    if (at instanceof HTMLTableRowElement && after) break;
    const texts = [besideText(at, after), besideText(at, !after)];
    // A sentence is no icon's caption, and the number beside a slider is its value.
    const text = texts.find(
      (t) => t && !(icon && t.length > CAPTION_LIMIT) && !(role === "slider" && /^[\d.,%]+$/.test(t)),
    );
    if (text) return text;
    if (!field && (level > 0 || (icon && marked))) break;
  }
  return marked;
}

/** @param {HTMLTableCellElement} cell */
function columnHeading(cell) {
  const first = cell.closest("table")?.rows[0];
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  const heading = first !== row && first?.cells.length === row.cells?.length ? first?.cells[cell.cellIndex] : null;
  return heading?.localName === "th" ? plainText(heading, 60) : "";
}

/** @param {Element} el @param {boolean} forward */
export function besideText(el, forward) {
  /** @type {Node | null} */
  let node = el;
  for (let steps = 0; node && steps < BESIDE_STEPS; steps++) {
    node = forward ? node.nextSibling : node.previousSibling;
    if (node instanceof Element && (isControl(node) || node.querySelector("input,select,textarea,button"))) break;
    if (node instanceof HTMLLabelElement && node.control) break; // it names another field
    if (node instanceof Text && node.data.trim()) return clip(tidy(node.data), 60);
    const text = node instanceof Element && isShown(node) ? plainText(node, 60) : "";
    if (text) return text;
  }
  return "";
}

/** What an icon's class says it shows: "trash" for fa-trash. @param {Element} el */
function iconName(el) {
  if (isTextField(el)) return "";
  const pattern =
    /(?:^|\s)(?:fa|bi|mdi|ti|icon|lucide|glyphicon|codicon)-(?!solid|regular|fw|lg|sm|xs|\dx)([a-z][\w-]*)/;
  for (const icon of [el, [...el.querySelectorAll("i,svg,span")].find(isShown)]) {
    const match = pattern.exec(icon?.getAttribute("class") ?? "");
    if (match) return match[1].replaceAll("-", " ");
  }
  return "";
}

/** The nearest text around el, which tells it from others of its name. @param {Element} el */
export function surroundings(el) {
  const itself = plainText(el, 60);
  let at = parentOf(el);
  for (let level = 0; at && at !== document.body && level < 6; level++, at = parentOf(at)) {
    const role = roleOf(at);
    const name = role && nameOf(at, role);
    if (name) return `${role} ${JSON.stringify(name)}`;
    const text = plainText(at, 60);
    if (text && text !== itself && !(at instanceof HTMLLabelElement && at.control === el))
      return `group ${JSON.stringify(text)}`;
  }
  return "";
}
