// Why a read has found no lines.

import { innerTextOf, isWholePage } from "../dom/tree.js";
import { isLit } from "../dom/view.js";
import { whyHidden } from "../features/hidden.js";
import { tagOf } from "../features/markup.js";

/**
 * @typedef {object} Blank
 * @property {"loading" | "hidden" | "pictures" | "unrendered" | "empty"} reason
 * @property {string} [detail]
 */

/**
 * @param {Element | null} root What was read.
 * @returns {Blank}
 */
export function whyBlank(root) {
  const el = root === document.documentElement ? (document.body ?? root) : root;
  if (!el || (isWholePage(el) && document.readyState === "loading")) return { reason: "loading" };
  const pictures = [el, ...el.querySelectorAll("img,svg,embed,object")].filter(isPicture);
  if (pictures.length) return { reason: "pictures" };
  const hiding = hidingOf(el);
  if (hiding) return { reason: "hidden", detail: hiding };
  if (!isWholePage(el)) return { reason: "empty" };
  if (document.readyState !== "complete") return { reason: "loading" };
  if (!document.scripts.length) return { reason: "empty" };
  const mount = el.querySelector("[id]:empty:not(script,style,link,template)");
  return { reason: "unrendered", detail: mount ? tagOf(mount) : "" };
}

/** @param {Element} el */
function isPicture(el) {
  return el.matches("img,svg,embed,object") && isLit(el) && el.getBoundingClientRect().width > 1;
}

/**
 * What hides the first text in el, or el itself.
 * @param {Element} el
 */
function hidingOf(el) {
  const holder = firstTextHolder(el);
  if (!holder) return isLit(el) ? "" : (whyHidden(el)?.reason ?? "");
  const marked = holder.closest('[inert],[aria-hidden="true"]');
  if (marked && innerTextOf(holder))
    return `${tagOf(marked)} is ${marked.hasAttribute("inert") ? "inert" : "aria-hidden"}`;
  return whyHidden(holder)?.reason ?? "";
}

/** @param {Element} el */
function firstTextHolder(el) {
  const walker = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const holder = node.parentElement;
    if (node.nodeValue?.trim() && !holder?.closest("script,style,noscript,title")) return holder;
  }
  return null;
}
