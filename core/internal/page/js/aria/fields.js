// Which field an element stands for, and what it holds.

import { climb, shadowOf } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { nameOf } from "./names.js";
import { BORROWED_LIMIT, borrowedName } from "./nearby.js";
import { plainText } from "./plaintext.js";
import { isControl, isEditor, isNativeField, isTextField } from "./roles.js";
import { hasAria } from "./states.js";

/**
 * Whether typing in el puts text there.
 * @param {Element | null} el
 * @returns {el is HTMLElement}
 */
export function takesText(el) {
  if (isTextField(el)) return true;
  return el instanceof HTMLElement && (el.isContentEditable || Boolean(Reflect.get(el, "editContext")));
}

/**
 * The field that el is, labels or wraps.
 * @param {Element} el
 * @returns {HTMLElement | null}
 */
export function fieldOf(el) {
  if (isNativeField(el)) return el;
  if (takesText(el)) return /** @type {HTMLElement} */ (climb(el, isEditor) ?? el);
  return el.closest("label")?.control ?? onlyFieldIn(el);
}

/** @param {Element} el */
function onlyFieldIn(el) {
  const inner = (shadowOf(el) ?? el).querySelectorAll("input,textarea,select,[contenteditable],[role=textbox]");
  if (inner.length > 5) return null;
  const fields = [...inner].filter((field) => isShown(field) && !hasAria(field, "aria-hidden"));
  return fields.length === 1 ? /** @type {HTMLElement} */ (fields[0]) : null;
}

/**
 * The field without a label that borrows its name from el's text.
 * @param {Element} el
 */
export function fieldNamedBy(el) {
  if (isControl(el) || el.querySelector("input,select,textarea")) return null;
  const text = plainText(el, BORROWED_LIMIT);
  if (!text) return null;
  for (const sibling of [el.previousElementSibling, el.nextElementSibling]) {
    const field = sibling && fieldOf(sibling);
    if (field && !nameOf(field, "") && borrowedName(field) === text) return field;
  }
  return null;
}

/**
 * The text in a field. It is null for an editor that draws its own text and keeps none in its field.
 * @param {Element} el
 */
export function contentOf(el) {
  if (isTextField(el)) return el.value;
  if (el instanceof HTMLElement && el.isContentEditable) return el.innerText.replace(/\n+$/, "");
  return null;
}
