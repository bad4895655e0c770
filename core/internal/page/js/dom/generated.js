// The text that ::before and ::after draw.

import { contentText, hasWords, words } from "../text.js";
import { mayGenerateText } from "./sheets.js";

/** @typedef {{text: string, inline: boolean}} Generated */

/** @type {{before?: Generated, after?: Generated}} */
const NOTHING = {};
const CHILDLESS_TAGS = words("img input br select textarea");

/** @type {WeakMap<Element, typeof NOTHING>} */
let asked = new WeakMap();

/** Call this whenever the page's scripts may have run. */
export function forgetGenerated() {
  asked = new WeakMap();
}

/**
 * The texts that a person sees before and after el's content.
 * @param {Element} el
 */
export function generatedAround(el) {
  if (!(el instanceof HTMLElement) || CHILDLESS_TAGS.has(el.localName) || !mayGenerateText(el)) return NOTHING;
  let around = asked.get(el);
  if (!around) {
    const before = generatedAt(el, "::before");
    const after = generatedAt(el, "::after");
    around = before || after ? { before, after } : NOTHING;
    asked.set(el, around);
  }
  return around;
}

/**
 * The same, less bullets, arrows and other signs.
 * @param {Element} el
 */
export function generatedWords(el) {
  const around = generatedAround(el);
  if (around === NOTHING) return around;
  const [before, after] = [around.before, around.after].map((part) => (part && hasWords(part.text) ? part : undefined));
  return { before, after };
}

/**
 * Generated text as it joins the text beside it.
 * @param {Generated | undefined} generated
 */
export function joining(generated) {
  if (!generated) return "";
  return generated.inline ? generated.text : ` ${generated.text} `;
}

/**
 * @param {Element} el
 * @param {string} pseudo
 * @returns {Generated | undefined}
 */
function generatedAt(el, pseudo) {
  const style = getComputedStyle(el, pseudo);
  const text = contentText(style.content);
  if (!text || isUnseen(style)) return undefined;
  // A copy of the element's own text that lies over it is a visual effect.
  if (style.position === "absolute" && text === el.textContent?.trim()) return undefined;
  return { text, inline: style.display === "inline" };
}

/** @param {CSSStyleDeclaration} style */
function isUnseen(style) {
  if (style.display === "none" || style.visibility !== "visible") return true;
  if (style.opacity === "0" || style.fontSize === "0px") return true;
  return style.overflow !== "visible" && (style.height === "0px" || style.width === "0px");
}
