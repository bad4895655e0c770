// What an element is: its role.

import { attribute } from "../dom/tree.js";
import { words } from "../text.js";
import { CONTROL_ROLES, declaredRole, inputRole, TAG_ROLES } from "./vocabulary.js";

const TEXTLESS_INPUT_TYPES = words("button submit reset image file checkbox radio hidden");
// The roles of the widgets that a native button, a native field and any other control can be a part of.
const BUTTON_OWNERS = words("combobox spinbutton menuitem option tab");
const FIELD_OWNERS = words("combobox spinbutton slider checkbox radio switch radiogroup textbox");
const PART_OWNERS = words("combobox listbox radiogroup menu menubar tablist tree toolbar");

/**
 * What only Chrome knows of custom elements that use ElementInternals.
 * @type {WeakMap<Element, {role: string, name: string}>}
 */
export const internals = new WeakMap();

/**
 * @param {Element} el
 * @returns {string}
 */
export function roleOf(el) {
  const list = attribute(el, "role");
  const declared = list ? declaredRole(list) : "";
  if (declared && declared !== "none") return declared;
  const native = nativeRole(el);
  // ARIA ignores "none" on what can take the focus.
  return declared === "none" && !CONTROL_ROLES.has(native) ? "" : native;
}

/**
 * The role that el has without a role attribute.
 * @param {Element} el
 * @returns {string}
 */
export function nativeRole(el) {
  const tag = el.localName;
  if (tag === "a" || tag === "area") return el.hasAttribute("href") || el.hasAttribute("xlink:href") ? "link" : "";
  if (el instanceof HTMLInputElement) return inputRole(el.type, el.list !== null);
  if (el instanceof HTMLSelectElement) return el.multiple || el.size > 1 ? "listbox" : "combobox";
  if (isEditor(el)) return "textbox";
  if (tag === "object" && /** @type {HTMLObjectElement} */ (el).contentWindow) return "iframe";
  if (tag === "header" || tag === "footer") {
    if (el.parentElement?.closest("article,aside,main,nav,section")) return "";
    return tag === "header" ? "banner" : "contentinfo";
  }
  const role = TAG_ROLES.get(tag) ?? internals.get(el)?.role;
  if (role) return role;
  return isSmallLiveRegion(el) ? "status" : "";
}

/**
 * Some pages mark all of their content as live, which does not make it a message.
 * @param {Element} el
 */
function isSmallLiveRegion(el) {
  const live = el.getAttribute("aria-live");
  if (!live || live === "off") return false;
  return el.childElementCount < 10 && (el.textContent ?? "").length < 300;
}

/**
 * Whether el is the root of a rich text editor.
 * @param {Element} el
 */
export function isEditor(el) {
  if (attribute(el, "contenteditable") === null && el.localName !== "body") return false;
  if (!(el instanceof HTMLElement) || !el.isContentEditable) return false;
  return el.localName === "body" || !el.parentElement?.isContentEditable;
}

/** @param {Element} el */
export function isControl(el) {
  return CONTROL_ROLES.has(roleOf(el));
}

/**
 * @param {Element | null} el
 * @returns {el is HTMLInputElement | HTMLTextAreaElement}
 */
export function isTextField(el) {
  if (el instanceof HTMLTextAreaElement) return true;
  return el instanceof HTMLInputElement && !TEXTLESS_INPUT_TYPES.has(el.type);
}

/**
 * Whether el is an input, a select or a text area.
 * @param {Element} el
 */
export function isNativeField(el) {
  return el instanceof HTMLInputElement || el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement;
}

/**
 * Pages put aria-disabled on a list that cannot be sorted or a card that cannot be dragged, and the controls in
 * those go on working. So a control takes the state only from a widget that it is a part of.
 * @param {Element} el
 */
export function isDisabled(el) {
  if (el.matches(":disabled")) return true;
  const marked = el.closest('[aria-disabled="true"]');
  if (!marked || marked === el || !isControl(el)) return marked !== null;
  const role = roleOf(marked);
  if (el.matches("button,a[href]")) return BUTTON_OWNERS.has(role);
  return (isNativeField(el) ? FIELD_OWNERS : PART_OWNERS).has(role);
}
