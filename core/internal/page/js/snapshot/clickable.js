// Which elements without a control's role can be operated all the same.

import { isBesideProxy } from "../aria/editors.js";
import { tooltipOf } from "../aria/nearby.js";
import { ROW_ROLES } from "../aria/vocabulary.js";
import { listensTo } from "../dom/listeners.js";
import { isWholePage } from "../dom/tree.js";
import { inViewport, scrolls } from "../dom/view.js";
import { hasControl } from "./lines.js";

/** @import { Container } from "./containers.js" */
/** @import { Line } from "./lines.js" */

/** A listener on something with more lines than this is there for them, and not for itself. */
const MOST_CLICKABLE_LINES = 8;

/**
 * Whether an element gets a ref. The listeners come last, since asking about them is slow.
 * @param {Container} container
 */
export function isClickable(container) {
  const { el, role, kids, scope, outer } = container;
  if (isWholePage(el)) return false;
  if (el.getAttribute("draggable") === "true") return true;
  const holdsControls = hasControl(kids);
  const setsHandCursor = scope.pointer && !outer.pointer;
  if (setsHandCursor) return holdsControls ? kids.some((kid) => kid.kind === "text") : !isBlank(el, kids);
  if (ROW_ROLES.has(role) && el.hasAttribute("aria-expanded")) return true;
  const tabindex = el.getAttribute("tabindex");
  if (tabindex !== null && !holdsControls) {
    // In a grid only one cell at a time is in the tab order.
    if (cellRole(el, role)) return true;
    const inTabOrder = Number(tabindex) >= 0;
    if (inTabOrder && role === "separator") return true;
    if (inTabOrder && !role && !scope.pointer) return !scrolls(el, getComputedStyle(el));
  }
  if (!couldHaveOwnListener(container, holdsControls) || !hasOwnListener(container, holdsControls)) return false;
  // An editor listens for presses to place its caret.
  return !isBesideProxy(el);
}

/**
 * Whether a listener on the element would be there for the element itself.
 * @param {Container} container
 * @param {boolean} holdsControls
 */
function couldHaveOwnListener({ el, role, kids, scope, thrifty }, holdsControls) {
  const isRowOfControls = holdsControls && ROW_ROLES.has(role);
  if (!isRowOfControls) {
    if (kids.length > MOST_CLICKABLE_LINES || kids.some((kid) => kid.kind === "row")) return false;
    if (holdsControls && !isCard(el, role, kids)) return false;
  }
  if (scope.pointer) {
    // Inside something clickable, only an icon may have a job of its own.
    const isLeaf = !el.firstElementChild || el.localName === "svg";
    if (holdsControls || !isLeaf) return false;
  }
  if (!thrifty) return true;
  return !scope.offscreen && inViewport(el.getBoundingClientRect());
}

/**
 * Whether the element listens for the pointer, or its list does so for it.
 * @param {Container} container
 * @param {boolean} holdsControls
 */
function hasOwnListener({ el, role, kids, scope }, holdsControls) {
  const isRow = ROW_ROLES.has(role);
  if (holdsControls && !isRow) return listensTo(el, "click") && !listensTo(el, "keys");
  if (listensTo(el, isRow || onlyHasTooltip(el) ? "press" : "pointer")) return !isBlank(el, kids);
  const list = el.parentElement;
  if (holdsControls || scope.pointer || !list) return false;
  const servedByList = isRow || (isItem(el, list) && !isBlank(el, kids));
  return servedByList && listensTo(list, "press");
}

/**
 * Whether hovering would do no more than explain a text, as it gives the date of "1 minute ago".
 * @param {Element} el
 */
function onlyHasTooltip(el) {
  return el.hasAttribute("datetime") || (tooltipOf(el) !== "" && /\S/.test(el.textContent ?? ""));
}

/**
 * Whether el has neither content nor a size.
 * @param {Element} el
 * @param {Line[]} kids
 */
function isBlank(el, kids) {
  if (kids.length || el.firstElementChild) return false;
  if (el.localName === "img" || el.textContent?.trim()) return false;
  const box = el.getBoundingClientRect();
  return el instanceof HTMLElement && (box.width === 0 || box.height === 0);
}

/**
 * Whether el is one of several alike that a listener on their parent would serve.
 * @param {Element} el
 * @param {Element} list
 */
function isItem(el, list) {
  const tag = el.localName;
  if (list === document.body || tag === "td" || tag === "th") return false;
  const other = el.nextElementSibling ?? el.previousElementSibling;
  if (other?.localName !== tag) return false;
  const mark = itemMark(el);
  return mark !== undefined && mark === itemMark(other);
}

/**
 * What a list's listener would know its items by: a data attribute, or a class.
 * @param {Element} item
 */
function itemMark(item) {
  return item.getAttributeNames().find((name) => name.startsWith("data-")) ?? item.classList[0];
}

/**
 * Whether el could be a card that opens on a click beside its buttons.
 * @param {Element} el
 * @param {string} role
 * @param {Line[]} kids
 */
function isCard(el, role, kids) {
  if (role && role !== "article") return false;
  const hasText = kids.some((kid) => kid.kind === "text" || kid.role === "heading");
  const hasFields = kids.some((kid) => kid.kind === "control" && kid.role !== "button" && kid.role !== "link");
  if (!hasText || hasFields) return false;
  return el.hasAttribute("onclick") || (el.parentElement !== null && isItem(el, el.parentElement));
}

/**
 * The role of a grid's cell or header, if el is one.
 * @param {Element} el
 * @param {string} role
 */
function cellRole(el, role) {
  if (role === "gridcell" || role === "columnheader") return role;
  if (role || el.localName !== "td") return "";
  return el.closest("table")?.matches("[role=grid],[role=treegrid]") ? "gridcell" : "";
}

/**
 * The role that a snapshot gives something clickable.
 * @param {Element} el
 * @param {string} role
 */
export function clickableRole(el, role) {
  if (role === "heading" || role === "separator") return role;
  if (role === "row" && el.hasAttribute("aria-expanded")) return role;
  return cellRole(el, role) || "clickable";
}
