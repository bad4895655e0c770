// Which elements have a box and are hidden from a person all the same.

import { roleOf } from "../aria/roles.js";
import { hasAria } from "../aria/states.js";
import { CONTROL_ROLES, CONTROL_SELECTOR, DIALOG_ROLES, LIVE_ROLES } from "../aria/vocabulary.js";
import { isMoving } from "../dom/animations.js";
import { listensTo } from "../dom/listeners.js";
import { isOnTop, isOutOfSight, isPanel } from "../dom/sight.js";
import { inViewport, isLit } from "../dom/view.js";
import { mayBeToast } from "./toasts.js";

const MOST_CONTROLS_ASKED = 100;
const MOST_HIT_TESTS = 8;
const MESSAGE_LENGTH = 200;

/**
 * @typedef {"" | "marked" | "unspoken" | "unseen" | "moving"} Concealment
 * "marked" holds until an attribute changes. "unspoken" is aria-hidden and behind something, and "unseen" is
 * transparent or out of sight; both can end without a mutation of the element. "moving" is not concealed yet.
 */

/**
 * @param {Element} el
 * @param {string} role
 * @param {CSSStyleDeclaration} style
 * @param {boolean} lit As isLit says.
 * @param {DOMRect | null} box Its box, if it is a panel.
 * @returns {Concealment}
 */
export function concealment(el, role, style, lit, box) {
  if (el.hasAttribute("inert") || el.getAttribute("hidden") === "until-found") return "marked";
  if (hasAria(el, "aria-hidden") && !el.matches(":focus-within")) {
    if (!mayMatter(el, role, style)) return "marked";
    if (!isInFront(el, role, style)) return "unspoken";
  }
  if (!lit && style.opacity === "0" && isFadedOut(el, role, style)) return "unseen";
  // A live region is often hidden on purpose, and is there to be heard.
  const canClose = box !== null && !CONTROL_ROLES.has(role) && !(LIVE_ROLES.has(role) && box.width <= 1);
  if (!canClose || !isOutOfSight(el, style, box) || wrapsOneControl(el, box)) return "";
  // A panel that is sliding may be on its way in.
  return isMoving(el) ? "moving" : "unseen";
}

/**
 * concealment, for an element that is not being walked.
 * @param {Element} el
 */
export function concealmentNow(el) {
  const style = getComputedStyle(el);
  const box = isPanel(el, style.display) ? el.getBoundingClientRect() : null;
  return concealment(el, roleOf(el), style, isLit(el), box);
}

/**
 * Whether el only parks a control, such as a skip link, for those who use a keyboard.
 * @param {Element} el
 * @param {DOMRect} box
 */
function wrapsOneControl(el, box) {
  const control = el.firstElementChild;
  if (box.height <= 8 || box.height > 60 || el.childElementCount !== 1) return false;
  return control?.matches(CONTROL_SELECTOR) && control.textContent?.trim() === el.textContent?.trim();
}

/**
 * Whether an aria-hidden element has more to it than an icon or a copy of some text.
 * @param {Element} el
 * @param {string} role
 * @param {CSSStyleDeclaration} style
 */
function mayMatter(el, role, style) {
  if (el instanceof SVGElement) return false;
  return isMessage(el, role, style) || el.localName === "button" || el.querySelector(CONTROL_SELECTOR) !== null;
}

/**
 * @param {Element} el
 * @param {string} role
 * @param {CSSStyleDeclaration} style
 */
function isMessage(el, role, style) {
  const floats = DIALOG_ROLES.has(role) || LIVE_ROLES.has(role) || style.position === "fixed";
  return floats && /\S/.test(el.textContent ?? "");
}

/**
 * Whether a person can use what is marked aria-hidden. Pages forget to lift that mark, but they also put it on all
 * that a modal dialog covers.
 * @param {Element} el
 * @param {string} role
 * @param {CSSStyleDeclaration} style
 */
function isInFront(el, role, style) {
  const controls = el.localName === "button" ? [el] : [...el.querySelectorAll(CONTROL_SELECTOR)];
  const parts = controls.slice(0, MOST_CONTROLS_ASKED).filter(isMeantForUse);
  if (isMessage(el, role, style) && isLit(el)) parts.push(el);
  const boxes = parts.map((part) => part.getBoundingClientRect()).filter((box) => box.width > 2 && box.height > 2);
  const onScreen = boxes.filter(inViewport);
  if (onScreen.length) return onScreen.slice(0, MOST_HIT_TESTS).some((box) => isOnTop(el, box));
  // Further up or down the page nothing can be tested, and scrolling would show it.
  return boxes.some((box) => box.left >= 0 && box.left < innerWidth && box.bottom + scrollY > 0);
}

/**
 * A copy of a control, or the native one behind a custom one, is taken out of the tab order or has no text.
 * @param {Element} control
 */
function isMeantForUse(control) {
  if (control.getAttribute("tabindex") === "-1" || !isLit(control)) return false;
  return control.localName !== "a" || /\S/.test(control.textContent ?? "");
}

/**
 * Whether a transparent element waits to be shown. Many do not: the input behind a drawn checkbox, buttons that
 * show on hover, and content that fades in as the page scrolls.
 * @param {Element} el
 * @param {string} role
 * @param {CSSStyleDeclaration} style
 */
function isFadedOut(el, role, style) {
  if (LIVE_ROLES.has(role)) return true;
  if (CONTROL_ROLES.has(role)) return false;
  const holdsControls = el.querySelector(CONTROL_SELECTOR) !== null;
  if (mayBeToast(el) && style.position === "fixed" && !holdsControls) return true;
  const text = el.textContent?.trim() ?? "";
  if (!text || el.getAnimations().some((animation) => animation.playState === "running")) return false;
  const floats = style.position === "fixed" || style.position === "absolute";
  if (floats && style.pointerEvents === "none") return true;
  const isShortText = !holdsControls && !role && el.childElementCount < 2 && text.length <= MESSAGE_LENGTH;
  if (!isShortText || style.cursor === "pointer" || el.hasAttribute("tabindex")) return false;
  return inViewport(el.getBoundingClientRect()) && !listensTo(el, "press");
}
