// Native and custom selects, and inputs that take their value from a picker.

import { fieldOf } from "../aria/fields.js";
import { roleOf } from "../aria/roles.js";
import { byID, idOf } from "../dom/ids.js";
import { within } from "../dom/tree.js";
import { Refusal } from "../refusal.js";
import { allLines, baselineLines } from "../snapshot/baseline.js";
import { eachLine } from "../snapshot/lines.js";
import { describe } from "../target/describe.js";
import { clip, tidy } from "../text.js";

/** @import { Line } from "../snapshot/lines.js" */

/** @param {Element} el */
function announceEdit(el) {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Sets an input whose picker no key or pointer can reach. @param {{id: number, value: string}} request */
export function setPicker({ id, value }) {
  const el = /** @type {HTMLInputElement} */ (byID(id));
  if (el.type === "time") value = value.replace(/^\d:/, "0$&");
  if (el.type === "color") value = value.replace(/^#(\w)(\w)(\w)$/, "#$1$1$2$2$3$3");
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.value = value;
  const fits =
    el.type === "range" ? Number(trial.value) === Number(value) : trial.value.toLowerCase() === value.toLowerCase();
  if (!fits && !(el.type === "datetime-local" && trial.value)) {
    const forms = new Map([
      ["date", "YYYY-MM-DD"],
      ["time", "HH:MM"],
      ["datetime-local", "YYYY-MM-DDTHH:MM"],
      ["month", "YYYY-MM"],
      ["week", "YYYY-Www"],
      ["color", "#rrggbb"],
    ]);
    const range = `a number from ${el.min || 0} to ${el.max || 100} in steps of ${el.step || 1}`;
    throw new Refusal("invalid_args", `takes ${forms.get(el.type) ?? range}, not ${JSON.stringify(value)}`);
  }
  el.focus();
  el.value = value;
  announceEdit(el);
  return trial.value;
}

/** @param {HTMLSelectElement} select @param {string} wanted */
function optionFor(select, wanted) {
  const options = [...select.options];
  const lower = tidy(wanted).toLowerCase();
  const option =
    options.find((o) => tidy(o.label) === tidy(wanted)) ??
    options.find((o) => o.value === wanted) ??
    options.find((o) => tidy(o.label).toLowerCase() === lower);
  if (option) return option;
  const near = options.filter((o) => o.label.toLowerCase().includes(lower));
  const listed = (near.length ? near : options).map((o) => JSON.stringify(clip(o.label, 40)));
  const more = listed.length > 20 ? ` and ${listed.length - 20} more` : "";
  throw new Refusal(
    "not_found",
    `has no option ${JSON.stringify(wanted)}, but ${listed.slice(0, 20).join(", ")}${more}`,
  );
}

/** Chooses options of a native select, named by values or by the element itself. @param {{id: number, values?: string[], toggle?: boolean}} request */
export function choose({ id, values, toggle }) {
  const el = byID(id);
  const select = /** @type {HTMLSelectElement} */ (el.closest("select"));
  let chosen = el instanceof HTMLOptionElement ? [el] : (values ?? []).map((value) => optionFor(select, value));
  if (toggle && select.multiple) chosen = [...select.options].filter((option) => option.selected !== (option === el));
  if (chosen.length !== 1 && !select.multiple) throw new Refusal("invalid_args", "takes exactly one option");
  const off = chosen.find((option) => option.matches(":disabled"));
  if (off) throw new Refusal("disabled", `has its option ${JSON.stringify(off.label)} disabled`);
  select.focus();
  for (const option of select.options) option.selected = chosen.includes(option);
  announceEdit(select);
  const labels = (/** @type {Iterable<HTMLOptionElement>} */ options) => [...options].map((o) => o.label);
  return { wanted: labels([...select.options].filter((o) => chosen.includes(o))), now: labels(select.selectedOptions) };
}

/** @param {{id: number, values: string[]}} request */
export function optionLabels({ id, values }) {
  const select = fieldOf(byID(id));
  return select instanceof HTMLSelectElement ? values.map((value) => optionFor(select, value).label) : values;
}

/** What was on the page before a custom select opened, and so is none of its options. @type {WeakSet<Element>} */
let shownBefore = new WeakSet();

export function beforeOpening() {
  shownBefore = new WeakSet();
  eachLine(baselineLines(), (line) => shownBefore.add(line.el));
}

/** The options that a custom select shows, by exact name or else in any case. @param {{id: number, name: string}} request */
export function shownOptions({ id, name }) {
  const el = byID(id);
  // Another list on the page may have an option of the same name.
  const list = roleOf(el) === "listbox" ? el : el.ariaControlsElements?.[0];
  /** @type {Line[]} */
  const options = [];
  /** Many a list has no roles, or is a menu. @type {Line[]} */
  const others = [];
  eachLine(allLines(), (line) => {
    if (line.el === el || (list && !within(line.el, list))) return;
    if (/^(option|menuitemradio|menuitemcheckbox)$/.test(line.role)) options.push(line);
    else if (/^(menuitem|treeitem|clickable)$/.test(line.role) && (list || !shownBefore.has(line.el)))
      others.push(line);
  });
  options.push(...others);
  const wanted = tidy(name);
  const match =
    options.find((line) => line.name === wanted) ??
    options.find((line) => line.name.toLowerCase() === wanted.toLowerCase()) ??
    options.find((line) => (line.el.getAttribute("data-value") ?? line.el.getAttribute("value")) === wanted);
  const chosen = /\b(selected|checked)\b/.test(match?.states ?? "") && match?.el.closest("[aria-multiselectable=true]");
  return {
    match: match ? describe(match.el) : null,
    chosen: Boolean(chosen),
    names: options.slice(0, 20).map((line) => line.name),
  };
}

/** The native select around an option, or 0. @param {{id: number}} request */
export function selectAround({ id }) {
  const select = byID(id).closest("select");
  return select ? idOf(select) : 0;
}
