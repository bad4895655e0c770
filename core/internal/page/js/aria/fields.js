// Which field an element stands for, and what it holds.

import { climb, shadowOf } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { nameOf, plainText } from "./names.js";
import { borrowedName } from "./nearby.js";
import { isControl, isEditor, isTextField } from "./roles.js";

/** @param {Element | null} el @returns {el is HTMLElement} */
export function takesText(el) {
  return (
    isTextField(el) || (el instanceof HTMLElement && (el.isContentEditable || Boolean(Reflect.get(el, "editContext"))))
  );
}

/** The field that el is, labels or wraps. @param {Element} el @returns {HTMLElement | null} */
export function fieldOf(el) {
  if (el instanceof HTMLInputElement || el instanceof HTMLSelectElement || takesText(el)) {
    return /** @type {HTMLElement} */ (el.matches("input,select,textarea") ? el : (climb(el, isEditor) ?? el));
  }
  const label = el.closest("label");
  if (label?.control) return label.control;
  const inner = [...(shadowOf(el) ?? el).querySelectorAll("input,textarea,select,[contenteditable],[role=textbox]")];
  if (inner.length > 5) return null;
  const fields = inner.filter((field) => isShown(field) && field.getAttribute("aria-hidden") !== "true");
  return fields.length === 1 ? /** @type {HTMLElement} */ (fields[0]) : null;
}

/** The field without a label that borrows its name from el's text. @param {Element} el */
export function fieldNamedBy(el) {
  if (isControl(el) || el.querySelector("input,select,textarea")) return null;
  const text = plainText(el, 60);
  const beside = [el.previousElementSibling, el.nextElementSibling].map((other) => other && fieldOf(other));
  return beside.find((field) => text && field && !nameOf(field, "") && borrowedName(field) === text) ?? null;
}

/** @param {Element} el */
export function contentOf(el) {
  if (isTextField(el)) return el.value;
  // An editor that draws its own text keeps none in its field.
  return el instanceof HTMLElement && el.isContentEditable ? el.innerText.replace(/\n+$/, "") : null;
}
