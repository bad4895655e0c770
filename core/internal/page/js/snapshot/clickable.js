// Which elements without a control's role can be operated all the same, and what to call them.

import { ROW_ROLES } from "../aria/roles.js";
import { listensTo } from "../dom/listeners.js";
import { inViewport, scrolls } from "../dom/view.js";
import { hasControl } from "./lines.js";

/** @import { Line, Scope } from "./lines.js" */

/** Whether el gets a ref. @param {Element} el @param {string} role @param {Line[]} kids @param {Scope} scope @param {Scope} outer @param {boolean} thrifty Ask only what is on screen about its listeners. */
export function isClickable(el, role, kids, scope, outer, thrifty) {
  if (el === document.body || el === document.documentElement) return false;
  if (el.getAttribute("draggable") === "true") return true;
  const holdsControls = hasControl(kids);
  if (scope.pointer && !outer.pointer)
    return holdsControls ? kids.some((kid) => kid.kind === "text") : !isBlank(el, kids);
  const row = ROW_ROLES.has(role);
  if (row && el.hasAttribute("aria-expanded")) return true;
  const tabindex = el.getAttribute("tabindex");
  if (tabindex !== null && !holdsControls) {
    if (Number(tabindex) >= 0 && role === "separator") return true;
    // In a grid one cell at a time is in the tab order.
    if (cellRole(el, role)) return true;
    if (Number(tabindex) >= 0 && !role && !scope.pointer) return !scrolls(el, getComputedStyle(el));
  }
  // A listener on something that holds many lines, or rows, is there for them.
  if (!(row && holdsControls) && (kids.length > 8 || kids.some((kid) => kid.kind === "row"))) return false;
  if (holdsControls && !row && !isCard(el, role, kids)) return false;
  // An icon in something clickable may have a job of its own.
  if (scope.pointer && (holdsControls || (el.firstElementChild && el.localName !== "svg"))) return false;
  if (thrifty && (scope.offscreen || !inViewport(el.getBoundingClientRect()))) return false;
  if (holdsControls && !row) return listensTo(el, "click") && !listensTo(el, "keys");
  if (listensTo(el, row ? "press" : "pointer")) return !isBlank(el, kids);
  const list = el.parentElement;
  if (holdsControls || scope.pointer || !list) return false;
  return (row || (isItem(el, list) && !isBlank(el, kids))) && listensTo(list, "press");
}

/** @param {Element} el @param {Line[]} kids */
function isBlank(el, kids) {
  if (kids.length || el.firstElementChild || el.localName === "img" || el.textContent?.trim()) return false;
  const box = el.getBoundingClientRect();
  return el instanceof HTMLElement && !(box.width && box.height);
}

/** Whether el is one of several alike that a listener on their parent would serve. @param {Element} el @param {Element} list */
function isItem(el, list) {
  const other = el.nextElementSibling ?? el.previousElementSibling;
  if (other?.localName !== el.localName || list === document.body || /^t[dh]$/.test(el.localName)) return false;
  const mark = (/** @type {Element} */ item) =>
    item.getAttributeNames().find((name) => name.startsWith("data-")) ?? item.classList[0];
  return mark(el) !== undefined && mark(el) === mark(other);
}

/** Whether el could be a card that opens on a click beside its buttons. @param {Element} el @param {string} role @param {Line[]} kids */
function isCard(el, role, kids) {
  if ((role && role !== "article") || !kids.some((kid) => kid.kind === "text" || kid.role === "heading")) return false;
  if (!kids.every((kid) => kid.kind !== "control" || kid.role === "button" || kid.role === "link")) return false;
  return el.hasAttribute("onclick") || (el.parentElement !== null && isItem(el, el.parentElement));
}

/** The role of a grid's cell or header, if el is one. @param {Element} el @param {string} role */
function cellRole(el, role) {
  if (role === "gridcell" || role === "columnheader") return role;
  return !role && el.localName === "td" && el.closest("table")?.matches("[role=grid],[role=treegrid]")
    ? "gridcell"
    : "";
}

/** The role that a snapshot gives something clickable. @param {Element} el @param {string} role */
export function clickableRole(el, role) {
  if (role === "heading" || role === "separator" || (role === "row" && el.hasAttribute("aria-expanded"))) return role;
  return cellRole(el, role) || "clickable";
}
