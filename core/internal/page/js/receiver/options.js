// The options that a key would choose.

import { takesText } from "../aria/fields.js";
import { roleOf } from "../aria/roles.js";
import { attribute, climb, rootOf, within } from "../dom/tree.js";
import { tidy } from "../text.js";
import { formOf } from "./forms.js";
import { identify } from "./identify.js";

/** Stands for a key that is not known yet. */
export const ANY_KEY = "Any";

/**
 * The item of a list or menu that el points to while it keeps the focus.
 * @param {Element} el
 * @param {boolean} isEnter
 */
export function highlightedIn(el, isEnter) {
  if (!isEnter && takesText(el)) return null;
  const list = attribute(el, "aria-expanded") === "true" ? el.ariaControlsElements?.[0] : null;
  return el.ariaActiveDescendantElement ?? list?.querySelector("[aria-selected=true]");
}

/**
 * The options that a key could choose in a select or a group of radios.
 * @param {Element} el
 * @param {string} key
 */
export function optionsReached(el, key) {
  if (el instanceof HTMLSelectElement) {
    return selectOptionsReached(el, key).map((option) => ({ role: "option", name: tidy(option.label) }));
  }
  const isArrow = key.startsWith("Arrow") || key === ANY_KEY;
  if (!isArrow || roleOf(el) !== "radio") return [];
  const radios = radiosWith(el);
  const step = /Up|Left/.test(key) ? -1 : 1;
  const next = radios.at((radios.indexOf(el) + step) % radios.length);
  if (key === ANY_KEY) return radios.map(identify);
  return next ? [identify(next)] : [];
}

/** @param {Element} radio */
function radiosWith(radio) {
  const group = climb(radio, (at) => roleOf(at) === "radiogroup");
  const isSibling = (/** @type {Element} */ other) =>
    radio instanceof HTMLInputElement
      ? attribute(other, "name") === radio.name && formOf(other) === radio.form
      : group && within(other, group);
  return [...rootOf(radio).querySelectorAll("input[type=radio]:enabled,[role=radio]")].filter(isSibling);
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} key
 */
function selectOptionsReached(select, key) {
  const all = [...select.options].filter((option) => !option.matches(":disabled") && !option.hidden);
  // The page is not told which option its open list has highlighted.
  const isOpen = select.matches(":open");
  if (key === ANY_KEY || (isOpen && /^(Enter|Tab|Escape| )$/.test(key))) return all;
  // With nothing chosen, a step back starts from the end.
  const before = all.filter((option) => option.index < select.selectedIndex || select.selectedIndex < 0);
  const after = all.filter((option) => option.index > select.selectedIndex);
  switch (key) {
    case "ArrowDown":
    case "ArrowRight":
      return after.slice(0, 1);
    case "ArrowUp":
    case "ArrowLeft":
      return before.slice(-1);
    case "PageDown":
      return after;
    case "PageUp":
      return before;
    case "Home":
      return before.slice(0, 1);
    case "End":
      return after.slice(-1);
  }
  // Letters that are typed in a row spell the start of a label.
  return [...key].length === 1 && key !== " " ? all.filter((option) => mayBeSpelt(select, option, key)) : [];
}

/**
 * @param {HTMLSelectElement} select
 * @param {HTMLOptionElement} option
 * @param {string} letter
 */
function mayBeSpelt(select, option, letter) {
  const label = tidy(option.label).toLowerCase();
  const chosen = tidy(select.selectedOptions[0]?.label ?? "").toLowerCase();
  let shared = 0;
  while (shared < chosen.length && label[shared] === chosen[shared]) shared++;
  return !option.selected && label.slice(0, shared + 1).includes(letter.toLowerCase());
}
