// The guard that keeps a press from the wrong element.

import { takesText } from "../aria/fields.js";
import { isControl, roleOf } from "../aria/roles.js";
import { listensTo } from "../dom/listeners.js";
import { shadowOf, within } from "../dom/tree.js";
import { elementAt } from "../dom/view.js";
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

/**
 * @typedef {object} Guard
 * @property {Element | null} el
 * @property {string} verdict
 * @property {DOMRect | null} box Where el was at the press.
 * @property {boolean} [owed] el acts on a click, and has had none since the press.
 * @property {boolean} [blurred] The press took the focus from a field while el was still there.
 */

/** @type {Guard | null} */
let guard = null;

/** @param {Event} event */
function checkPress(event) {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  const { el } = guard;
  const onTarget = () => el !== null && (event.composedPath().includes(el) || reaches(el, elementAt(event.x, event.y)));
  if (event.type === "pointerdown" && !guard.verdict) {
    guard.verdict = el && onTarget() && !refusesPresses(el) ? "pressed" : "missed";
    guard.box = el?.getBoundingClientRect() ?? null;
    guard.owed = el !== null && event.button === 0 && !event.ctrlKey && actsOnClick(el);
  } else if (event.type === "click" && el) {
    // A label passes its click on, and a closed shadow root hides its part of the path.
    const [hit] = /** @type {Element[]} */ (event.composedPath());
    if (event.composedPath().includes(el) || reaches(el, hit) || (shadowOf(hit) && within(el, hit))) guard.owed = false;
  } else if (event.type === "pointerup" && guard.verdict === "pressed") {
    // A menu that opens on the press may cover its button; a button that slid away got no click.
    const box = el?.getBoundingClientRect();
    const slid = box?.height && (box.x !== guard.box?.x || box.y !== guard.box?.y);
    guard.verdict = slid && !onTarget() ? "slid" : "released";
  }
  if (guard.verdict === "missed" || guard.verdict === "slid") {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** Whether el waits for the click, unlike what opens or chooses as the button goes down. @param {Element} el */
function actsOnClick(el) {
  if (el.matches("[aria-haspopup],[aria-expanded]") || listensTo(el, "down")) return false;
  return /^(button|link|checkbox|radio|switch)$/.test(roleOf(el)) || (!isControl(el) && listensTo(el, "click"));
}

/** @param {Event} event */
function noteBlur(event) {
  if (
    guard?.verdict === "pressed" &&
    guard.el?.isConnected &&
    takesText(/** @type {Element} */ (event.composedPath()[0]))
  )
    guard.blurred = true;
}

export function listenForPresses() {
  for (const type of ["change", "blur"]) addEventListener(type, noteBlur, true);
  for (const type of PRESS_EVENTS) addEventListener(type, checkPress, true);
}

/** Guards the next press. Without an element, any press in this frame is wrong. @param {Element | null} el */
export function arm(el) {
  listenForPresses(); // document.open() drops listeners
  guard = { el, verdict: "", box: null };
}

/** Ends the guard and says what became of the press. */
export function disarm() {
  const ended = guard;
  guard = null;
  if (!ended?.owed || !/^(pressed|released)$/.test(ended.verdict)) return ended?.verdict ?? "";
  // A form that is rendered again as its field is left takes the button from under the press.
  return ended.blurred && !ended.el?.isConnected ? "missed" : "unclicked";
}
