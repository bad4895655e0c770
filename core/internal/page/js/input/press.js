// The guard that keeps a press from the wrong element. The page can change between
// aiming and pressing, and a press that would miss is stopped here.

import { takesText } from "../aria/fields.js";
import { isControl, roleOf } from "../aria/roles.js";
import { listensTo } from "../dom/listeners.js";
import { climb, parentOf, shadowOf, targetOf, within } from "../dom/tree.js";
import { elementAt, isShown } from "../dom/view.js";
import { tidy, words } from "../text.js";
import { reaches, refusesPresses } from "./hit.js";

const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const CLICKED_ROLES = words("button link checkbox radio switch");
const POPUP_ROLES = words("menu listbox tree grid dialog option menuitem menuitemradio menuitemcheckbox");
/** How many times as large as an icon its stand-in may be. */
const LARGEST_SWAP = 4;

/**
 * @typedef {object} Guard
 * @property {Element | null} el
 * @property {"" | "pressed" | "released" | "missed" | "slid"} verdict
 * @property {DOMRect | null} box Where el was at the press.
 * @property {boolean} [awaitsClick] el acts on a click, and has had none since the press.
 * @property {boolean} [blurred] The press took the focus from a field while el was still there.
 * @property {Element | null} [holder] What el was in when the press was aimed.
 * @property {DOMRect} [aimedBox] Where el was then.
 * @property {boolean} [hovered] The pointer came over el.
 * @property {boolean} [opened] The press itself opened something, which took the release.
 */

/** @type {Guard | null} */
let activeGuard = null;

/**
 * Guards the next press. Without an element, any press in this frame is wrong.
 * @param {Element | null} el
 */
export function arm(el) {
  listenForPresses(); // document.open() drops listeners
  activeGuard = { el, verdict: "", box: null, holder: el && parentOf(el), aimedBox: el?.getBoundingClientRect() };
}

/** Whether a press that is being held has landed. If so the guard ends, since the release belongs to the page. */
export function heldPressLanded() {
  const landed = activeGuard?.verdict === "pressed";
  if (landed) activeGuard = null;
  return landed;
}

/** Ends the guard and says what became of the press. */
export function disarm() {
  const guard = activeGuard;
  activeGuard = null;
  if (!guard) return "";
  const landed = guard.verdict === "pressed" || guard.verdict === "released";
  if (!landed || !guard.awaitsClick || guard.opened) return guard.verdict;
  // A form that is rendered again as its field is left takes the button from under the press.
  return guard.blurred && !guard.el?.isConnected ? "missed" : "unclicked";
}

/** @param {Event} event */
function checkPress(event) {
  const guard = activeGuard;
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  if (event.type === "pointerdown" && !guard.verdict) judgeDown(guard, event);
  if (event.type === "pointerup" && guard.verdict === "pressed") judgeUp(guard, event);
  if (event.type === "click" && guard.el && isClickOn(guard.el, event)) guard.awaitsClick = false;
  if (guard.verdict === "missed" || guard.verdict === "slid") {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/**
 * @param {Guard} guard
 * @param {MouseEvent} event
 */
function judgeDown(guard, event) {
  guard.el = swappedOnHover(guard, event) ?? guard.el;
  const { el } = guard;
  if (!el) {
    guard.verdict = "missed";
    return;
  }
  guard.verdict = isOver(el, event) && !refusesPresses(el) ? "pressed" : "missed";
  guard.box = el.getBoundingClientRect();
  guard.awaitsClick = event.button === 0 && !event.ctrlKey && actsOnClick(el);
}

/**
 * A menu that opens on the press may cover its button, but a button that slid away gets no click.
 * @param {Guard} guard
 * @param {MouseEvent} event
 */
function judgeUp(guard, event) {
  const { el, box } = guard;
  const slid = el !== null && box !== null && hasLeft(el, box) && !isOver(el, event);
  guard.verdict = slid ? "slid" : "released";
  guard.opened = el !== null && guard.awaitsClick && openedOver(el, event);
}

/**
 * Whether the release fell on something that el opened as the button went down. A listener further up may have done
 * that, so it shows only in what came, or in el having nothing to do with a click.
 * @param {Element} el
 * @param {MouseEvent} event
 */
function openedOver(el, event) {
  if (!el.isConnected || isOver(el, event) || refusesPresses(el)) return false;
  const hit = elementAt(event.x, event.y);
  const popup = climb(hit, (at) => POPUP_ROLES.has(roleOf(at)) && !within(el, at));
  const needsClick = listensTo(el, "click") || el.matches("a[href],input,form button:not([type=button])");
  if (popup && roleOf(popup) !== "dialog") return true;
  return !needsClick && !activeGuard?.blurred;
}

/**
 * What took the place of an icon as the pointer came over it, as a filled star takes that of an outline.
 * @param {Guard} guard
 * @param {MouseEvent} event
 */
function swappedOnHover({ el, holder, aimedBox, hovered }, event) {
  if (!el || !holder || !aimedBox || isOver(el, event)) return null;
  // A style rule may hide el before any event has come to it.
  if (!hovered && !el.isConnected) return null;
  const hit = elementAt(event.x, event.y);
  const isGone = !el.isConnected || !isShown(el) || getComputedStyle(el).opacity === "0";
  if (!isGone || tidy(el.textContent ?? "").length > 2 || !within(hit, holder)) return null;
  // Whatever a control draws in itself, a press there is for that control.
  const control = isControl(el) ? null : climb(holder, isControl);
  if (control) return control;
  const standIn = climb(hit, (at) => at === holder || parentOf(at) === holder);
  const box = standIn?.getBoundingClientRect();
  return box && box.width * box.height <= LARGEST_SWAP * aimedBox.width * aimedBox.height ? standIn : null;
}

/** @param {Event} event */
function noteHover(event) {
  const guard = activeGuard;
  if (guard?.el && !guard.hovered && within(targetOf(event), guard.el)) guard.hovered = true;
}

/**
 * Whether el is still drawn, but somewhere else.
 * @param {Element} el
 * @param {DOMRect} was
 */
function hasLeft(el, was) {
  const now = el.getBoundingClientRect();
  return now.height > 0 && (now.x !== was.x || now.y !== was.y);
}

/**
 * @param {Element} el
 * @param {MouseEvent} event
 */
function isOver(el, event) {
  return event.composedPath().includes(el) || reaches(el, elementAt(event.x, event.y));
}

/**
 * @param {Element} el
 * @param {MouseEvent} event
 */
function isClickOn(el, event) {
  if (event.composedPath().includes(el)) return true;
  // A label passes its click on, and a closed shadow root hides its part of the path.
  const hit = targetOf(event);
  return reaches(el, hit) || (shadowOf(hit) !== undefined && within(el, hit));
}

/**
 * Whether el waits for the click, unlike what opens or chooses as the button goes down.
 * @param {Element} el
 */
function actsOnClick(el) {
  if (el.matches("[aria-haspopup],[aria-expanded]") || listensTo(el, "down")) return false;
  return isControl(el) ? CLICKED_ROLES.has(roleOf(el)) : listensTo(el, "click");
}

/** @param {Event} event */
function noteBlur(event) {
  const guard = activeGuard;
  if (guard?.verdict !== "pressed" || !guard.el?.isConnected) return;
  if (takesText(targetOf(event))) guard.blurred = true;
}

export function listenForPresses() {
  for (const type of ["pointerover", "pointermove"]) addEventListener(type, noteHover, true);
  for (const type of ["change", "blur"]) addEventListener(type, noteBlur, true);
  for (const type of PRESS_EVENTS) addEventListener(type, checkPress, true);
}
