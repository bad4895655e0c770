// What a Yes or an OK would agree to.

import { nameOf } from "../aria/names.js";
import { plainText } from "../aria/plaintext.js";
import { roleOf } from "../aria/roles.js";
import { DIALOG_ROLES } from "../aria/vocabulary.js";
import { climb } from "../dom/tree.js";
import { isShown, styleOf } from "../dom/view.js";
import { controlsIn } from "./identify.js";

/** A layer with more controls than this is a part of the page, such as a sidebar. */
const MOST_IN_A_QUESTION = 5;
/** How many levels above its answer a question is looked for, and among how many nodes of each. */
const LEVELS = 4;
const MOST_NODES = 100;

/**
 * The text of the dialog that el is in, or else of the questions that stand before it.
 * @param {Element} el
 */
export function questionOf(el) {
  const dialog = dialogAround(el);
  if (dialog) return `${nameOf(dialog, "dialog")} ${plainText(dialog, 300)}`;
  let around = el.parentElement;
  for (let level = 0; around && level < LEVELS; level++, around = around.parentElement) {
    const questions = questionsBefore(el, around);
    if (questions.length) return questions.join(" ");
  }
  return "";
}

/**
 * Many a question has no dialog role: it is only a layer over the page, with a few buttons.
 * @param {Element} el
 */
function dialogAround(el) {
  const dialog = climb(el, (at) => DIALOG_ROLES.has(roleOf(at)));
  if (dialog) return dialog;
  const layer = climb(el, (at) => styleOf(at).position === "fixed");
  const controls = layer && controlsIn(layer);
  return controls && controls.length <= MOST_IN_A_QUESTION ? layer : null;
}

/**
 * A link such as "Forgot your password?" asks nothing, nor does a field's label.
 * @param {Element} el
 * @param {Element} around
 */
function questionsBefore(el, around) {
  const walker = document.createTreeWalker(around, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  const questions = [];
  for (let seen = 0; seen < MOST_NODES && walker.nextNode() && walker.currentNode !== el; seen++) {
    const node = walker.currentNode;
    const holder = node instanceof Text && /[?？؟](\s|$)/.test(node.data) ? node.parentElement : null;
    if (holder && !holder.closest("a,button,label") && isShown(holder)) questions.push(plainText(holder, 300));
  }
  return questions;
}
