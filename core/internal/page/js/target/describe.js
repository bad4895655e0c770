// What the Go side is told about an element.

import { contentOf, fieldOf, takesText } from "../aria/fields.js";
import { NAME_LIMIT, nameOf } from "../aria/names.js";
import { surroundings } from "../aria/nearby.js";
import { plainText } from "../aria/plaintext.js";
import { isControl, roleOf } from "../aria/roles.js";
import { keyKind, secretKind } from "../aria/secrets.js";
import { ROW_ROLES } from "../aria/vocabulary.js";
import { idOf } from "../dom/ids.js";
import { climb, isWholePage } from "../dom/tree.js";
import { boxOf, focused, isShown } from "../dom/view.js";
import { isUnseen, linesInContext } from "../snapshot/baseline.js";
import { eachLine } from "../snapshot/lines.js";
import { Reader } from "../snapshot/walk.js";
import { clip, roleAndName } from "../text.js";
import { locatorOf } from "./locator.js";

/** @import { Line } from "../snapshot/lines.js" */

const SUBMIT_SELECTOR = "button:not([type]),[type=submit],[type=image]";

/** @typedef {{line?: Line, above: Line[]}} Place An element's line, if it has one, and the lines around it. */

/**
 * @param {Element} el
 * @param {boolean} [ambiguous] Others match the same target.
 * @param {Line[]} [lines]
 */
export function describe(el, ambiguous = false, lines = linesInContext()) {
  const place = placeOf(el, lines);
  const { line } = place;
  const role = line?.role ?? (roleOf(el) || el.localName);
  const name = line ? clip(line.name, NAME_LIMIT) : nameOf(el, role) || plainText(el, 80);
  const field = fieldOf(el);
  // The name may be borrowed from text nearby, which the field itself knows nothing of.
  const namedKey = takesText(el) && line ? keyKind(name) : "";
  const secret = field ? secretKind(field) || namedKey : "";
  return {
    id: idOf(el),
    role,
    name,
    context: contextOf(el, place, ambiguous),
    box: boxOf(el),
    shown: isShown(el) && !isUnseen(el),
    origin: self.origin,
    secret,
    entered: field && secret ? (contentOf(field) ?? "") : "",
    params: field ? [field.getAttribute("name"), field.getAttribute("id")].filter(Boolean) : [],
    submit: submitButtonName(field ?? el),
    inside: controlAround(el),
    locator: locatorOf(el),
  };
}

export function describeFocused() {
  const el = focused();
  return el && !isWholePage(el) ? { ...describe(el), caret: caretIn(el) } : null;
}

/**
 * What typing would do to the text in a field. A password is selected as dots, so only lengths are compared.
 * @param {Element} el
 */
function caretIn(el) {
  if (!takesText(el)) return "";
  const { length } = (contentOf(el) ?? "").trim();
  if (length === 0) return "empty";
  return String(getSelection()).trim().length >= length ? "selected" : "text";
}

/**
 * @param {Element} el
 * @param {Line[]} lines
 * @returns {Place}
 */
function placeOf(el, lines) {
  const known = findPlace(el, lines);
  if (known.line) return known;
  // The budget may have left el out, so its row is read now.
  const row = climb(el, (at) => ROW_ROLES.has(roleOf(at)));
  const around = new Reader({ allowance: 50 }).walk(row ?? el);
  const found = findPlace(el, around);
  if (found.line || !row || row === el) return found;
  return { above: around.filter((line) => line.el === row) };
}

/**
 * A line of text is el's only if it has no other.
 * @param {Element} el
 * @param {Line[]} lines
 */
export function findPlace(el, lines) {
  /** @type {Place} */
  let place = { above: [] };
  eachLine(lines, (line, ancestors) => {
    if (line.el !== el) return;
    if (!place.line || place.line.kind === "text") place = { line, above: [...ancestors] };
  });
  return place;
}

/**
 * What tells el from others like it: its row, the text around it, or its dialog or form.
 * @param {Element} el
 * @param {Place} place
 * @param {boolean} ambiguous
 */
function contextOf(el, { line, above }, ambiguous) {
  const row = above.findLast((outer) => outer.kind === "row" || outer.role === "clickable");
  if (row) return roleAndName(row.role, row.name);
  const nearby = line?.context || (ambiguous ? surroundings(el) : "");
  if (nearby) return nearby;
  const group = above.findLast((outer) => outer.name && /dialog|form|group|region/.test(outer.role));
  return group ? roleAndName(group.role, group.name) : "";
}

/** @param {Element} el */
function submitButtonName(el) {
  const { form } = /** @type {HTMLInputElement} */ (el);
  const button = form instanceof HTMLFormElement ? form.querySelector(SUBMIT_SELECTOR) : null;
  return button ? nameOf(button, "button") : "";
}

/**
 * The control that el is part of or labels.
 * @param {Element} el
 */
function controlAround(el) {
  const labelled = el instanceof HTMLLabelElement ? el.control : null;
  const control = climb(labelled ?? el, isControl);
  if (!control || control === el) return undefined;
  const role = roleOf(control);
  return { role, name: nameOf(control, role) };
}
