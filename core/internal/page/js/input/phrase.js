// A word or phrase inside a longer text, as a place to aim at.

import { byID } from "../dom/ids.js";
import { childrenOf } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { comparable } from "../text.js";
import { centerOf } from "./geometry.js";

/**
 * @param {Element} el
 * @returns {Text[]}
 */
function textNodesIn(el) {
  return childrenOf(el).flatMap((child) => {
    if (child instanceof Text) return [child];
    return child instanceof Element && isShown(child) ? textNodesIn(child) : [];
  });
}

/**
 * Where el shows the phrase, in any letter case. A whole word beats a part of one.
 * @param {Element} el
 * @param {string} phrase
 */
export function rangeOf(el, phrase) {
  const nodes = textNodesIn(el);
  const text = nodes.map((node) => node.data).join("");
  const escaped = phrase.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const pattern = escaped.replace(/\s+/g, "\\s+");
  const asWord = new RegExp(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`, "iu");
  const match = asWord.exec(text) ?? new RegExp(pattern, "iu").exec(text);
  if (!match) return null;
  const start = match.index;
  const end = start + match[0].length;
  const range = document.createRange();
  let offset = 0;
  for (const node of nodes) {
    if (offset <= start && start < offset + node.length) range.setStart(node, start - offset);
    if (offset < end && end <= offset + node.length) range.setEnd(node, end - offset);
    offset += node.length;
  }
  return range;
}

/**
 * Whether an element shows a phrase and, if that is not all of its text, where the middle of it is in the element.
 * @param {{id: number, phrase: string}} request
 */
export function placeOfPhrase({ id, phrase }) {
  const el = byID(id);
  if (comparable(el.textContent) === comparable(phrase)) return { shown: true };
  const box = rangeOf(el, phrase)?.getClientRects()[0];
  if (!box) return { shown: false };
  const corner = el.getBoundingClientRect();
  const { x, y } = centerOf(box);
  return { shown: true, at: { x: Math.round(x - corner.x), y: Math.round(y - corner.y) } };
}

/**
 * Scrolls a range to the middle of each scroller around it. Its element may be taller than the screen.
 * @param {Range} range
 */
export function scrollToRange(range) {
  const root = document.scrollingElement;
  for (let at = range.startContainer.parentElement; at; at = at.parentElement) {
    const box = range.getBoundingClientRect();
    const view = at === root ? new DOMRect(0, 0, innerWidth, innerHeight) : at.getBoundingClientRect();
    const outside = box.left < view.left || box.right > view.right;
    const left = outside ? box.left - view.left - view.width / 2 : 0;
    at.scrollBy({ top: box.top - view.top - view.height / 2, left, behavior: "instant" });
  }
}

export function hasSelectedText() {
  return String(getSelection()) !== "";
}
