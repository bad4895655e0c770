// What an element is: its role.

import { attribute } from "../dom/tree.js";
import { words } from "../text.js";

export const CONTROL_ROLES = words(
  "button link textbox searchbox checkbox radio switch combobox listbox option menuitem menuitemcheckbox " +
    "menuitemradio tab treeitem slider spinbutton",
);
export const ROW_ROLES = words("row listitem");
export const LIVE_ROLES = words("alert status log");
export const DIALOG_ROLES = words("dialog alertdialog");
export const STRUCTURE_ROLES = words(
  "main navigation banner contentinfo complementary search form region article table grid treegrid tablist " +
    "tabpanel menu menubar toolbar tree radiogroup group tooltip progressbar meter",
);
export const OTHER_ROLES = words("heading img image cell gridcell columnheader rowheader list separator");

const TAG_ROLES = new Map(
  Object.entries({
    button: "button",
    summary: "button",
    textarea: "textbox",
    option: "option",
    img: "img",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    tr: "row",
    li: "listitem",
    dialog: "dialog",
    output: "status",
    main: "main",
    nav: "navigation",
    aside: "complementary",
    search: "search",
    form: "form",
    section: "region",
    article: "article",
    table: "table",
    fieldset: "group",
    progress: "progressbar",
    meter: "meter",
    iframe: "iframe",
    frame: "iframe",
    canvas: "canvas",
    video: "video",
    audio: "audio",
  }),
);

const INPUT_ROLES = new Map(
  Object.entries({
    button: "button",
    submit: "button",
    reset: "button",
    image: "button",
    file: "button",
    checkbox: "checkbox",
    radio: "radio",
    range: "slider",
    number: "spinbutton",
    search: "searchbox",
  }),
);

/** Inputs that take their value from a picker and ignore typed text. */
export const PICKER_TYPES = words("date time datetime-local month week color range");

/** What only Chrome knows of custom elements that use ElementInternals. @type {WeakMap<Element, {role: string, name: string}>} */
export const internals = new WeakMap();

/** @param {Element} el @returns {string} */
export function roleOf(el) {
  const given = attribute(el, "role");
  if (given) {
    for (const role of given.toLowerCase().split(/\s+/)) {
      if (role === "none" || role === "presentation") {
        // ARIA ignores these on what can take the focus.
        return CONTROL_ROLES.has(nativeRole(el)) ? nativeRole(el) : "";
      }
      const known = [CONTROL_ROLES, ROW_ROLES, LIVE_ROLES, DIALOG_ROLES, STRUCTURE_ROLES, OTHER_ROLES];
      if (known.some((roles) => roles.has(role))) return role === "image" ? "img" : role;
    }
  }
  return nativeRole(el);
}

/** @param {Element} el @returns {string} */
export function nativeRole(el) {
  const tag = el.localName;
  if (tag === "a" || tag === "area") return el.hasAttribute("href") || el.hasAttribute("xlink:href") ? "link" : "";
  if (el instanceof HTMLInputElement) {
    if (el.list && el.type !== "range" && el.type !== "color") return "combobox";
    return INPUT_ROLES.get(el.type) ?? "textbox";
  }
  if (el instanceof HTMLSelectElement) return el.multiple || el.size > 1 ? "listbox" : "combobox";
  if (isEditor(el)) return "textbox";
  if (tag === "object" && /** @type {HTMLObjectElement} */ (el).contentWindow) return "iframe";
  if (tag === "header" || tag === "footer") {
    if (el.parentElement?.closest("article,aside,main,nav,section")) return "";
    return tag === "header" ? "banner" : "contentinfo";
  }
  const role = TAG_ROLES.get(tag) ?? internals.get(el)?.role;
  if (role) return role;
  const live = el.getAttribute("aria-live");
  return live && live !== "off" && el.childElementCount < 10 && (el.textContent ?? "").length < 300 ? "status" : "";
}

/** Whether el is the root of a rich text editor. @param {Element} el */
export function isEditor(el) {
  if (attribute(el, "contenteditable") === null && el.localName !== "body") return false;
  if (!(el instanceof HTMLElement) || !el.isContentEditable) return false;
  return el.localName === "body" || !el.parentElement?.isContentEditable;
}

/** @param {Element} el */
export function isControl(el) {
  return CONTROL_ROLES.has(roleOf(el));
}

/** @param {Element | null} el @returns {el is HTMLInputElement | HTMLTextAreaElement} */
export function isTextField(el) {
  if (el instanceof HTMLTextAreaElement) return true;
  return el instanceof HTMLInputElement && !/^(button|submit|reset|image|file|checkbox|radio|hidden)$/.test(el.type);
}

/** @param {Element} el */
export function isDisabled(el) {
  return el.matches(":disabled") || el.closest('[aria-disabled="true"]') !== null;
}

export const CONTROL_SELECTOR =
  "a[href],button,input:not([type=hidden]),select,textarea,summary,[role=button],[role=link]";
