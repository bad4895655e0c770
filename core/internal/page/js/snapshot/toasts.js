// Messages that come and go between two reads.

import { plainText } from "../aria/names.js";
import { roleOf } from "../aria/roles.js";
import { isShown } from "../dom/view.js";
import { nextFrame } from "../dom/wait.js";
import { blame } from "./blame.js";

const TOAST = /toast|snack|notif|flash|alert|message/i;

/** @type {Set<Element>} */
const toastSuspects = new Set();
/** Added to the body itself, as only what floats above the page is. @type {WeakSet<Element>} */
export const appended = new WeakSet();
/** Messages seen since the last read, by text. @type {Map<string, {el: Element, role: string, cause: number}>} */
export const toasts = new Map();

/** Whether el is where a toast without a role would be, or is called like one. @param {Element} el */
export function mayFloat(el) {
  return el.localName === "div" && (el.parentNode === document.body || TOAST.test(el.className));
}

/** @param {Element} el */
export function suspectToast(el) {
  if (toastSuspects.size >= 30 || toasts.size >= 10) return;
  // Looking needs layout, which a frame computes anyway.
  if (!toastSuspects.size) nextFrame().then(lookForToasts);
  toastSuspects.add(el);
}

function lookForToasts() {
  const live = "[role=alert],[role=status],[aria-live]:not([aria-live=off])";
  for (const suspect of toastSuspects) {
    if (!suspect.isConnected || suspect.childElementCount > 10 || suspect === document.body) continue;
    const floats = () =>
      TOAST.test(suspect.getAttribute("class") ?? "") ||
      appended.has(suspect) ||
      getComputedStyle(suspect).position === "fixed";
    const el = suspect.closest(live) ?? suspect.querySelector(live) ?? (floats() ? suspect : null);
    const text = el && isShown(el) ? plainText(el, 200) : "";
    if (el && text && text.length < 200)
      toasts.set(text, { el, role: roleOf(el) || "text", cause: toasts.get(text)?.cause ?? blame.causeOfMessage(el) });
  }
  toastSuspects.clear();
}

/** The messages that came and went since the last call. */
export function takeToasts() {
  const gone = [];
  for (const [name, { el, role, cause }] of toasts) {
    const faded = !el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (faded || plainText(el, 200) !== name) gone.push({ role, name, cause });
  }
  toasts.clear();
  return gone;
}
