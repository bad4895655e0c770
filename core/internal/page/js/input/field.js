// How a field takes its value.

import { contentOf, fieldNamedBy, fieldOf, takesText } from "../aria/fields.js";
import { isControl, isDisabled, isTextField, roleOf } from "../aria/roles.js";
import { hasAria, statesOf } from "../aria/states.js";
import { PICKER_TYPES } from "../aria/vocabulary.js";
import { byID, idOf } from "../dom/ids.js";
import { listensTo } from "../dom/listeners.js";
import { isShown } from "../dom/view.js";
import { words } from "../text.js";
import { startsRow } from "./boxes.js";
import { radiosIn } from "./widget.js";

const TOGGLE_ROLES = words("checkbox radio switch menuitemcheckbox menuitemradio");
/** A field of fewer pixels than this is not what the user sees. */
const SMALLEST_FIELD = 6;

/** @param {{id: number}} request */
export function inspectField({ id }) {
  const target = byID(id);
  const el = fieldMeantBy(target);
  const role = roleOf(el);
  const states = statesOf(el);
  return {
    id: idOf(el),
    kind: fieldKind(el, role),
    role,
    checked: /\b(checked|pressed)\b/.test(states),
    mixed: /\bmixed\b/.test(states),
    suggests: el instanceof HTMLInputElement && el.list !== null,
    disabled: isDisabled(el),
    pops: el.hasAttribute("aria-haspopup"),
    expanded: hasAria(el, "aria-expanded") || hasAria(target, "aria-expanded"),
    readonly: isTextField(el) && el.readOnly,
    multiple: el.hasAttribute("multiple"),
    multiline: !(el instanceof HTMLInputElement),
    proxy: isProxyField(el),
    wantsKeys: wantsKeys(el, role),
    terminal: isTerminal(el),
    startsRow: startsRow(el),
    filters: mayFilterOptions(el, role),
  };
}

/**
 * The field that gets a value which is given to target.
 * @param {Element} target
 */
export function fieldMeantBy(target) {
  return selectShownBy(fieldOf(target) ?? fieldNamedBy(target) ?? target);
}

/**
 * The custom select whose choice el only displays, or else el.
 * @param {Element} el
 */
function selectShownBy(el) {
  const onlyDisplays = roleOf(el) === "textbox" && !takesText(el);
  return (onlyDisplays && el.closest("[role=combobox]")) || el;
}

/**
 * @param {Element} el
 * @param {string} role
 */
function fieldKind(el, role) {
  if (el instanceof HTMLSelectElement) return "select";
  if (el instanceof HTMLInputElement && PICKER_TYPES.has(el.type)) return "picker";
  if (el instanceof HTMLInputElement && el.type === "file") return "file";
  if (TOGGLE_ROLES.has(role)) return "toggle";
  if (role === "button" && el.hasAttribute("aria-pressed")) return "toggle";
  if (takesText(el)) return "text";
  if (role === "slider" || role === "spinbutton") return "stepper";
  if (isKeySurface(el)) return "surface";
  const mayGroupRadios = role === "radiogroup" || role === "group" || role === "";
  return mayGroupRadios && radiosIn(el).length ? "radios" : "other";
}

/**
 * Whether el may take keys itself, with no field.
 * @param {Element} el
 */
function isKeySurface(el) {
  if (el instanceof HTMLCanvasElement || el.getAttribute("role") === "application") return true;
  return el.hasAttribute("tabindex") && !isControl(el) && listensTo(el, "keys");
}

/**
 * Editors and custom selects take their keys in a field that cannot be aimed at.
 * @param {Element} el
 */
export function isProxyField(el) {
  if (!isShown(el)) return false;
  const { width, height } = el.getBoundingClientRect();
  if (width < SMALLEST_FIELD || height < SMALLEST_FIELD) return true;
  // Some editors keep a wide text area in a holder of a few pixels.
  const holder = el.parentElement?.getBoundingClientRect();
  const isTucked = holder && holder.width > 0 && holder.width < SMALLEST_FIELD && holder.height < SMALLEST_FIELD;
  return isTucked || contentOf(el) === null || getComputedStyle(el).opacity === "0";
}

/**
 * A terminal's field looks like an editor's. It is known by its name, or by the page hearing nothing but keys in it.
 * @param {Element} el
 */
function isTerminal(el) {
  if (!(el instanceof HTMLTextAreaElement) || !isProxyField(el)) return false;
  const names = `${el.ariaLabel} ${el.className} ${el.parentElement?.className}`;
  return /terminal|[xh]term/i.test(names) || (listensTo(el, "noEdits") && !listensTo(el, "noTyping"));
}

/**
 * Whether text must come key by key.
 * @param {Element} el
 * @param {string} role
 */
function wantsKeys(el, role) {
  if (role === "combobox" || el.hasAttribute("aria-autocomplete")) return true;
  return listensTo(el, "keys");
}

/**
 * Whether el's text may be only a filter for a list of options. A site's search box has a list too, but choosing
 * from that leaves the page.
 * @param {Element} el
 * @param {string} role
 */
function mayFilterOptions(el, role) {
  if (!(el instanceof HTMLInputElement) || el.list || el.closest("search,[role=search]")) return false;
  return role === "combobox" || el.matches("[aria-autocomplete=list],[aria-autocomplete=both],[role=combobox] *");
}
