// The buttons that Enter stands for where no form says.

import { takesText } from "../aria/fields.js";
import { roleOf } from "../aria/roles.js";
import { ROW_ROLES } from "../aria/vocabulary.js";
import { climb, parentOf, within } from "../dom/tree.js";
import { controlsIn } from "./identify.js";

/** How far, in pixels, a button can be from a field and still belong to it. */
const BESIDE_GAP = 120;

/**
 * The buttons that Enter may stand for in a box with no form, as in a chat.
 * @param {Element} field
 */
export function buttonsBeside(field) {
  const box = field.getBoundingClientRect();
  const belongs = (/** @type {Element} */ other) =>
    actsAsButton(other) && !isInOtherRow(other, field) && isBeside(other, field, box);
  /** @type {Element[]} */
  let found = [];
  let around = parentOf(field);
  for (let level = 0; around && level < 8; level++, around = parentOf(around)) {
    const controls = controlsIn(around);
    if (!controls) break;
    if (controls.some((other) => other !== field && takesText(other))) {
      // Among several fields, only the button that comes straight after this one is its own.
      const next = controls[controls.indexOf(field) + 1];
      return found.length || !next ? found : [next].filter(belongs);
    }
    found = controls.filter(belongs);
    // A toolbar has its search box beside buttons that have nothing to do with it.
    if (roleOf(field) === "searchbox" && found.length) return found.slice(0, 1);
  }
  return found;
}

/**
 * A link that leads nowhere is a button too.
 * @param {Element} el
 */
function actsAsButton(el) {
  return roleOf(el) === "button" || el.matches("a[href='#'],a[href^='javascript:']");
}

/**
 * @param {Element} button
 * @param {Element} field
 */
function isInOtherRow(button, field) {
  return climb(button, (at) => ROW_ROLES.has(roleOf(at)) && !within(field, at)) !== null;
}

/**
 * Whether the button is on the field's line, or just under it.
 * @param {Element} button
 * @param {Element} field
 * @param {DOMRect} box
 */
function isBeside(button, field, box) {
  const other = button.getBoundingClientRect();
  const isOnItsLine = other.top < box.bottom && other.bottom > box.top;
  const isJustUnder = other.top >= box.bottom && other.top - box.bottom < BESIDE_GAP;
  return !within(button, field) && (isOnItsLine || isJustUnder);
}
