// Native selects, and inputs that take their value from a picker.

import { byID, idOf } from "../dom/ids.js";
import { Refusal } from "../refusal.js";
import { announceEdit } from "./edit.js";
import { fieldMeantBy } from "./field.js";
import { optionFor, pickerFormat, pickerTook, spellOut } from "./values.js";

/**
 * Sets an input whose picker no key or pointer can reach.
 * @param {{id: number, value: string}} request
 */
export function setPicker({ id, value }) {
  const input = /** @type {HTMLInputElement} */ (byID(id));
  const wanted = spellOut(input.type, value);
  const trial = /** @type {HTMLInputElement} */ (input.cloneNode());
  trial.value = wanted;
  if (!pickerTook(input.type, wanted, trial.value)) {
    throw new Refusal("invalid_args", `takes ${pickerFormat(input)}, not ${JSON.stringify(wanted)}`);
  }
  input.focus();
  input.value = wanted;
  announceEdit(input);
  return trial.value;
}

/**
 * Chooses options of a native select, named by values or by the element itself.
 * @param {{id: number, values?: string[], toggle?: boolean}} request
 */
export function choose({ id, values, toggle }) {
  const el = byID(id);
  const select = /** @type {HTMLSelectElement} */ (el.closest("select"));
  let chosen = el instanceof HTMLOptionElement ? [el] : optionsFor(select, values ?? []);
  if (toggle && select.multiple) {
    chosen = [...select.options].filter((option) => (option === el ? !option.selected : option.selected));
  }
  if (chosen.length !== 1 && !select.multiple) throw new Refusal("invalid_args", "takes exactly one option");
  const disabled = chosen.find((option) => option.matches(":disabled"));
  if (disabled) throw new Refusal("disabled", `has its option ${JSON.stringify(disabled.label)} disabled`);
  select.focus();
  for (const option of select.options) option.selected = chosen.includes(option);
  announceEdit(select);
  const wanted = [...select.options].filter((option) => chosen.includes(option));
  return { wanted: labelsOfOptions(wanted), now: labelsOfOptions(select.selectedOptions) };
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} values
 */
function optionsFor(select, values) {
  const options = [...select.options];
  return values.map((value) => optionFor(options, value));
}

/** @param {Iterable<HTMLOptionElement>} options */
export function labelsOfOptions(options) {
  return [...options].map((option) => option.label);
}

/**
 * The labels of the options that values name, or null if the field is no native select.
 * @param {{id: number, values: string[]}} request
 */
export function optionLabels({ id, values }) {
  const select = fieldMeantBy(byID(id));
  return select instanceof HTMLSelectElement ? labelsOfOptions(optionsFor(select, values)) : null;
}

/**
 * The id of the native select around an option, or 0.
 * @param {{id: number}} request
 */
export function selectAround({ id }) {
  const select = byID(id).closest("select");
  return select ? idOf(select) : 0;
}
