// The value and the states that a line shows after the name.

import { clip, tidy } from "../text.js";
import { isDisabled, isTextField, PICKER_TYPES } from "./roles.js";
import { secretKind } from "./secrets.js";

/** @param {Element} el @param {string} role */
export function shownValue(el, role) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(", ");
  if (el instanceof HTMLInputElement && el.type === "file") return [...(el.files ?? [])].map((f) => f.name).join(", ");
  if (isTextField(el)) return secretKind(el) ? "" : el.value;
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return String(el.value);
  if (Reflect.get(el, "editContext") && !el.textContent) return drawnBeside(el);
  if (role === "textbox" || role === "combobox") return tidy(/** @type {HTMLElement} */ (el).innerText ?? "");
  return el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow") ?? "";
}

/** The text of an editor that draws it next to its field: the longest there, to leave out a gutter. @param {Element} el */
function drawnBeside(el) {
  const texts = [...(el.parentElement?.children ?? [])].map((part) =>
    tidy(/** @type {HTMLElement} */ (part).innerText ?? ""),
  );
  return texts.sort((a, b) => b.length - a.length)[0] ?? "";
}

/** The states that a snapshot prints after the name. @param {Element} el */
export function statesOf(el) {
  const states = [];
  const checked = el.getAttribute("aria-checked");
  if (el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio")) {
    if (el.indeterminate) states.push("mixed");
    else if (el.checked) states.push("checked");
  } else if (checked === "true" || checked === "mixed") {
    states.push(checked === "true" ? "checked" : "mixed");
  }
  if (el instanceof HTMLInputElement) {
    if (el.type === "file" || (PICKER_TYPES.has(el.type) && el.type !== "range")) states.push(`type=${el.type}`);
    if (secretKind(el)) states.push(el.value ? "value=[redacted]" : "secret");
  }
  if (el.getAttribute("aria-pressed") === "true") states.push("pressed");
  if (el instanceof HTMLOptionElement ? el.selected : el.getAttribute("aria-selected") === "true") {
    states.push("selected");
  }
  // Without ARIA, a class is all that says which tab or filter is on.
  const marked = /(?:^|\s)(?:is-)?(active|selected)(?:\s|$)/.exec(el.getAttribute("class") ?? "");
  if (
    marked &&
    !states.length &&
    !isTextField(el) &&
    !el.matches("[aria-selected],[aria-checked],[aria-pressed],[aria-current],[aria-expanded]")
  )
    states.push(`class=${marked[1]}`);
  const details = el.localName === "summary" && el.parentElement;
  const expanded = details ? String(details.hasAttribute("open")) : el.getAttribute("aria-expanded");
  if (expanded === "true" || expanded === "false") states.push(expanded === "true" ? "expanded" : "collapsed");
  if ((el.getAttribute("aria-current") ?? "false") !== "false") states.push("current");
  if (/^(a|de)scending$/.test(el.getAttribute("aria-sort") ?? "")) states.push(el.getAttribute("aria-sort"));
  if (isDisabled(el)) states.push("disabled");
  if (isTextField(el) && el.readOnly) states.push("readonly");
  if (el.hasAttribute("required") || el.getAttribute("aria-required") === "true") states.push("required");
  if (el.getAttribute("aria-invalid") === "true" || el.matches("input:user-invalid")) states.push("invalid");
  if (el.getAttribute("draggable") === "true") states.push("draggable");
  if (el instanceof HTMLSelectElement) states.push(optionsOf(el));
  return states.join(" ");
}

/** @param {HTMLSelectElement} select */
function optionsOf(select) {
  const most = 12;
  const labels = [];
  for (let i = 0; i < Math.min(select.length, most); i++)
    labels.push(JSON.stringify(clip(select.options[i].label, 40)));
  if (select.length > most) labels.push(`+${select.length - most}`);
  return `options=[${labels.join(",")}]`;
}
