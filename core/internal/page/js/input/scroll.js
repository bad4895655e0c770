// Scrolling: which element scrolls, and how far it got.

import { byID, idOf } from "../dom/ids.js";
import { queryAll } from "../dom/mutations.js";
import { climb, shadowOf, within } from "../dom/tree.js";
import { isShown, scrolls } from "../dom/view.js";
import { nextFrame } from "../dom/wait.js";
import { Refusal } from "../refusal.js";

/** @param {Element} el @param {boolean} vertical */
export function hasRoom(el, vertical) {
  return vertical ? el.scrollHeight > el.clientHeight + 1 : el.scrollWidth > el.clientWidth + 1;
}

/** @param {Element[]} elements */
function largest(elements) {
  return elements.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0];
}

/** The scroller in, at or around el; without el, the one that moves most of the screen. @param {Element | null} el @param {boolean} vertical */
function scrollerOf(el, vertical) {
  const page = document.scrollingElement ?? document.documentElement;
  const fits = (/** @type {Element} */ at) => hasRoom(at, vertical) && scrolls(at, getComputedStyle(at));
  if (el && fits(el)) return el;
  const modal = document.querySelector(":modal") ?? queryAll("[aria-modal=true]").find(isShown);
  const scope = el ?? modal;
  if (!scope && hasRoom(page, vertical)) return page;
  const inner = scope ? [...(shadowOf(scope) ?? scope).querySelectorAll("*")] : queryAll("*");
  return largest(inner.filter(fits)) ?? climb(scope ?? null, fits) ?? page;
}

/** @param {{id?: number, direction: string, amount?: number}} request */
export async function scrollSome({ id, direction, amount }) {
  const vertical = direction !== "left" && direction !== "right";
  const scroller = scrollerOf(id ? byID(id) : null, vertical);
  const position = () => Math.round(vertical ? scroller.scrollTop : scroller.scrollLeft);
  const size = vertical ? scroller.clientHeight : scroller.clientWidth;
  const before = position();
  const whole = direction === "top" || direction === "bottom";
  const distance = whole ? scroller.scrollHeight : amount || Math.round(size * 0.8);
  const signed = /up|left|top/.test(direction) ? -distance : distance;
  scroller.scrollBy({ [vertical ? "top" : "left"]: signed, behavior: "instant" });
  const moved = Math.abs(position() - before);
  if (moved) await nextFrame(); // scroll listeners and observers run in the next frame
  const end = Math.max((vertical ? scroller.scrollHeight : scroller.scrollWidth) - size, 0);
  const around = Boolean(id) && !within(scroller, byID(id ?? 0));
  const frames = id || end ? [] : queryAll("iframe,frame").filter(isShown);
  return { moved, position: Math.abs(position()), end, around, frame: frames.length && idOf(largest(frames)) };
}

/** @param {{id: number}} request */
export function reveal({ id }) {
  const el = byID(id);
  if (!isShown(el)) throw new Refusal("not_found", "is hidden, so it cannot be brought into view");
  el.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}
