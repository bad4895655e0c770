// What to tell the agent is in the way of an element.

import { plainText } from "../aria/plaintext.js";
import { roleOf } from "../aria/roles.js";
import { DIALOG_ROLES } from "../aria/vocabulary.js";
import { queryAll } from "../dom/mutations.js";
import { climb, parentOf, shadowOf, within } from "../dom/tree.js";
import { isShown } from "../dom/view.js";

/**
 * The dialog, bar or banner that hit is part of, where hit lies over el.
 * @param {Element} el
 * @param {Element} hit
 */
export function coverOf(el, hit) {
  const layer = climb(hit, isLayer);
  if (!layer || within(el, layer)) return hit;
  const isBackdrop = !layer.firstElementChild && !layer.textContent?.trim() && !shadowOf(layer);
  // A bare backdrop goes away with the dialog that lies on it.
  return isBackdrop ? (dialogOn(layer, el) ?? layer) : layer;
}

/** @param {Element} el */
function isLayer(el) {
  return DIALOG_ROLES.has(roleOf(el)) || /fixed|sticky/.test(getComputedStyle(el).position);
}

/**
 * @param {Element} backdrop
 * @param {Element} covered
 */
function dialogOn(backdrop, covered) {
  /** @param {Element} el */
  const couldCover = (el) => isShown(el) && !within(covered, el);
  const dialog = queryAll("dialog[open],[role=dialog],[role=alertdialog]").findLast(couldCover);
  if (dialog) return dialog;
  const siblings = [backdrop.nextElementSibling, backdrop.previousElementSibling];
  return siblings.find((el) => el && couldCover(el) && floatsWithText(el));
}

/** @param {Element} el */
function floatsWithText(el) {
  return /fixed|absolute/.test(getComputedStyle(el).position) && plainText(el, 2) !== "";
}

/**
 * Whether cover is a field's own decoration, such as a placeholder drawn over it, which does not stop typing.
 * @param {Element} el
 * @param {Element} cover
 */
export function isDecorationOf(el, cover) {
  const parent = parentOf(el) ?? el;
  return cover.getBoundingClientRect().height < 100 && within(cover, parentOf(parent) ?? el);
}
