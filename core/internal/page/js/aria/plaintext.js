// The text that an element shows, read at a bounded cost.

import { generatedWords, joining } from "../dom/generated.js";
import { childrenOf } from "../dom/tree.js";
import { clip, tidy } from "../text.js";
import { roleOf } from "./roles.js";
import { CONTROL_ROLES, UNRENDERED_TAGS } from "./vocabulary.js";

const MOST_TEXT_STEPS = 2000;
const MOST_TEXT_CHILDREN = 200;

/**
 * The visible text in el, leaving out that of controls other than links.
 * @param {Element} el
 * @param {number} most
 */
export function plainText(el, most) {
  let text = "";
  /**
   * A string is generated text, or the gap that follows an element.
   * @type {(Node | string)[]}
   */
  const stack = contentOf(el, Infinity).reverse();
  for (let steps = 0; stack.length && steps < MOST_TEXT_STEPS; steps++) {
    // Folding white space shortens the text, so more is gathered than is wanted.
    if (text.length >= most * 4) break;
    const node = stack.pop();
    if (typeof node === "string") text += node;
    if (node instanceof Text) text += node.data.replace(/\s+/g, " ");
    if (!(node instanceof Element) || UNRENDERED_TAGS.has(node.localName)) continue;
    const { display, visibility } = getComputedStyle(node);
    if (display === "none" || visibility !== "visible") continue;
    const role = roleOf(node);
    const joinsWords = display === "inline" && !role && node.localName !== "br";
    const gap = joinsWords ? "" : " ";
    text += gap;
    if (CONTROL_ROLES.has(role) && role !== "link") continue;
    stack.push(gap, ...contentOf(node, MOST_TEXT_CHILDREN).reverse());
  }
  return clip(tidy(text), most);
}

/**
 * @param {Element} el
 * @param {number} most How many children to take.
 * @returns {(Node | string)[]}
 */
function contentOf(el, most) {
  const children = childrenOf(el).slice(0, most);
  const { before, after } = generatedWords(el);
  return before || after ? [joining(before), ...children, joining(after)] : children;
}
