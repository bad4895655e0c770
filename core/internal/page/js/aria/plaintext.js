// The text that an element shows, read at a bounded cost.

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
   * A string is the gap that follows an element.
   * @type {(Node | string)[]}
   */
  const stack = childrenOf(el).reverse();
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
    const children = childrenOf(node).slice(0, MOST_TEXT_CHILDREN);
    stack.push(gap, ...children.reverse());
  }
  return clip(tidy(text), most);
}
