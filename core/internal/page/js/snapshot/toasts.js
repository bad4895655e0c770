// Messages that come and go between two reads.

import { plainText } from "../aria/plaintext.js";
import { roleOf } from "../aria/roles.js";
import { forgetCaches } from "../dom/caches.js";
import { isShown } from "../dom/view.js";
import { nextFrame } from "../dom/wait.js";
import { blame } from "./blame.js";

const TOAST_CLASS = /toast|snack|notif|flash|alert|message/i;
const LIVE_SELECTOR = "[role=alert],[role=status],[aria-live]:not([aria-live=off])";
const TOAST_TEXT_LIMIT = 200;
const MOST_SUSPECTS = 30;
const MOST_TOASTS = 10;

/**
 * Changed elements to look at in the next frame.
 * @type {Set<Element>}
 */
const suspects = new Set();
/**
 * Added to the body itself, as only what floats above the page is.
 * @type {WeakSet<Element>}
 */
const addedToBody = new WeakSet();
/**
 * Messages seen since the last read, by text.
 * @type {Map<string, {el: Element, role: string, cause: number}>}
 */
const toasts = new Map();

/**
 * Whether el is where a toast without a role would be, or is called like one.
 * @param {Element} el
 */
export function mayBeToast(el) {
  return el.localName === "div" && (el.parentNode === document.body || TOAST_CLASS.test(el.className));
}

/**
 * @param {Element} el It has changed.
 * @param {boolean} appended It was added to the body.
 */
export function suspectToast(el, appended) {
  if (appended) addedToBody.add(el);
  if (suspects.size >= MOST_SUSPECTS || toasts.size >= MOST_TOASTS) return;
  // Looking needs layout, which a frame computes anyway.
  if (!suspects.size) nextFrame().then(lookForToasts);
  suspects.add(el);
}

function lookForToasts() {
  forgetCaches();
  for (const suspect of suspects) {
    const el = messageAt(suspect);
    if (!el || !isShown(el)) continue;
    const text = plainText(el, TOAST_TEXT_LIMIT);
    if (!text || text.length >= TOAST_TEXT_LIMIT) continue;
    const cause = toasts.get(text)?.cause ?? blame.causeOfMessage(el);
    toasts.set(text, { el, role: roleOf(el) || "text", cause });
  }
  suspects.clear();
}

/**
 * The message that el is, is in or holds.
 * @param {Element} el
 */
function messageAt(el) {
  if (!el.isConnected || el.childElementCount > 10 || el === document.body) return null;
  const live = el.closest(LIVE_SELECTOR) ?? el.querySelector(LIVE_SELECTOR);
  if (live) return live;
  const namedLikeOne = TOAST_CLASS.test(el.getAttribute("class") ?? "");
  return namedLikeOne || addedToBody.has(el) || getComputedStyle(el).position === "fixed" ? el : null;
}

/** The messages that came and went since the last call. */
export function takeToasts() {
  const gone = [];
  for (const [name, { el, role, cause }] of toasts) {
    const faded = !el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (faded || plainText(el, TOAST_TEXT_LIMIT) !== name) gone.push({ role, name, cause });
  }
  toasts.clear();
  return gone;
}
