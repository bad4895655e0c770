// The value and the states that a line shows after the name.

import { innerTextOf } from "../dom/tree.js";
import { quoteChoice, tidy } from "../text.js";
import { drawnText, editorAround, textOfEditor } from "./editors.js";
import { isDisabled, isTextField } from "./roles.js";
import { secretKind } from "./secrets.js";
import { PICKER_TYPES } from "./vocabulary.js";

const MOST_OPTIONS = 12;
const ARIA_STATE_SELECTOR = "[aria-selected],[aria-checked],[aria-pressed],[aria-current],[aria-expanded]";

/**
 * @param {Element} el
 * @param {string} role
 */
export function shownValue(el, role) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(", ");
  if (el instanceof HTMLInputElement && el.type === "file") {
    return [...(el.files ?? [])].map((file) => file.name).join(", ");
  }
  if (isTextField(el) && secretKind(el)) return "";
  const editor = role === "textbox" ? editorAround(el) : null;
  if (editor) return textOfEditor(editor);
  if (isTextField(el)) return el.value;
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return String(el.value);
  if (role === "textbox") return drawnText(el);
  if (role === "combobox") return textBesideList(el);
  return el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow") ?? "";
}

/**
 * What a custom select shows, without the open list that some hold.
 * @param {Element} select
 */
function textBesideList(select) {
  const text = tidy(innerTextOf(select));
  const list = select.querySelector("[role=listbox],[role=menu]");
  const options = list?.checkVisibility({ visibilityProperty: true }) ? tidy(innerTextOf(list)) : "";
  const at = text.lastIndexOf(options);
  return at < 0 ? text : tidy(text.slice(0, at) + text.slice(at + options.length));
}

/**
 * The states that a snapshot prints after the name.
 * @param {Element} el
 */
export function statesOf(el) {
  /** @type {string[]} */
  const states = [];
  /** @param {string} state */
  const add = (state) => {
    if (state) states.push(state);
  };
  add(checkedState(el));
  if (el instanceof HTMLInputElement) {
    if (hasSpecialType(el)) add(`type=${el.type}`);
    if (secretKind(el)) add(el.value ? "value=[redacted]" : "secret");
  }
  if (hasAria(el, "aria-pressed")) add("pressed");
  if (el instanceof HTMLOptionElement ? el.selected : hasAria(el, "aria-selected")) add("selected");
  if (!states.length) add(classState(el));
  add(expandedState(el));
  if ((el.getAttribute("aria-current") ?? "false") !== "false") add("current");
  const sort = el.getAttribute("aria-sort");
  if (sort === "ascending" || sort === "descending") add(sort);
  if (isDisabled(el)) add("disabled");
  if (isTextField(el) && el.readOnly) add("readonly");
  if (el.hasAttribute("required") || hasAria(el, "aria-required")) add("required");
  if (hasAria(el, "aria-invalid") || el.matches("input:user-invalid")) add("invalid");
  if (el.getAttribute("draggable") === "true") add("draggable");
  if (el instanceof HTMLSelectElement) add(optionsState(el));
  return states.join(" ");
}

/** @param {Element} el */
export function mediaStates(el) {
  if (!(el instanceof HTMLMediaElement)) return "";
  return [el.paused ? "" : "playing", el.muted ? "muted" : ""].filter(Boolean).join(" ");
}

/**
 * Whether an ARIA attribute is "true".
 * @param {Element} el
 * @param {string} name
 */
export function hasAria(el, name) {
  return el.getAttribute(name) === "true";
}

/**
 * Whether these states are those of a chosen option.
 * @param {string} states
 */
export function saysChosen(states) {
  return /\b(selected|checked)\b/.test(states);
}

/** @param {Element} el */
function checkedState(el) {
  if (el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio")) {
    if (el.indeterminate) return "mixed";
    return el.checked ? "checked" : "";
  }
  const checked = el.getAttribute("aria-checked");
  if (checked === "mixed") return "mixed";
  return checked === "true" ? "checked" : "";
}

/**
 * Whether the role alone does not say how the input takes its value.
 * @param {HTMLInputElement} input
 */
function hasSpecialType({ type }) {
  return type === "file" || (PICKER_TYPES.has(type) && type !== "range");
}

/**
 * Without ARIA, a class is all that says which tab or filter is on.
 * @param {Element} el
 */
function classState(el) {
  const marked = /(?:^|\s)(?:is-)?(active|selected|checked)(?:\s|$)/.exec(el.getAttribute("class") ?? "");
  if (!marked || isTextField(el) || el.matches(ARIA_STATE_SELECTOR)) return "";
  return `class=${marked[1]}`;
}

/** @param {Element} el */
function expandedState(el) {
  const details = el.localName === "summary" ? el.parentElement : null;
  if (details) return details.hasAttribute("open") ? "expanded" : "collapsed";
  const expanded = el.getAttribute("aria-expanded");
  if (expanded === "true") return "expanded";
  return expanded === "false" ? "collapsed" : "";
}

/** @param {HTMLSelectElement} select */
function optionsState(select) {
  const labels = [];
  const listed = Math.min(select.length, MOST_OPTIONS);
  for (let i = 0; i < listed; i++) labels.push(quoteChoice(select.options[i].label));
  if (select.length > listed) labels.push(`+${select.length - listed}`);
  return `options=[${labels.join(",")}]`;
}
