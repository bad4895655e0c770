// Matching the value that an agent gives to what a field can take.

import { Refusal } from "../refusal.js";
import { comparable, quoteChoice, tidy } from "../text.js";

export const MOST_LISTED = 20;

const PICKER_FORMATS = new Map([
  ["date", "YYYY-MM-DD"],
  ["time", "HH:MM"],
  ["datetime-local", "YYYY-MM-DDTHH:MM"],
  ["month", "YYYY-MM"],
  ["week", "YYYY-Www"],
  ["color", "#rrggbb"],
]);

/**
 * Writes out the short forms that a picker would refuse: 9:30 and #f00.
 * @param {string} type
 * @param {string} value
 */
export function spellOut(type, value) {
  if (type === "time") return value.replace(/^\d:/, "0$&");
  if (type === "color") return value.replace(/^#(\w)(\w)(\w)$/, "#$1$1$2$2$3$3");
  return value;
}

/**
 * Whether a picker took a value.
 * @param {string} type
 * @param {string} given
 * @param {string} kept What it then holds.
 */
export function pickerTook(type, given, kept) {
  if (type === "range") return Number(kept) === Number(given);
  // This one rewrites the many forms that it takes.
  if (type === "datetime-local" && kept) return true;
  return kept.toLowerCase() === given.toLowerCase();
}

/**
 * Says what a picker takes.
 * @param {{type: string, min: string, max: string, step: string}} input
 */
export function pickerFormat({ type, min, max, step }) {
  return PICKER_FORMATS.get(type) ?? `a number from ${min || 0} to ${max || 100} in steps of ${step || 1}`;
}

/**
 * The option with this label, or else this value, or else this label in another case.
 * @template {{label: string, value: string}} T
 * @param {T[]} options
 * @param {string} wanted
 */
export function optionFor(options, wanted) {
  const label = tidy(wanted);
  const lower = label.toLowerCase();
  const match =
    options.find((option) => tidy(option.label) === label) ??
    options.find((option) => option.value === wanted) ??
    options.find((option) => comparable(option.label) === lower);
  if (match) return match;
  const labels = options.map((option) => option.label);
  const near = labels.filter((other) => other.toLowerCase().includes(lower));
  const offered = near.length ? near : labels;
  const more = offered.length > MOST_LISTED ? ` and ${offered.length - MOST_LISTED} more` : "";
  throw new Refusal("not_found", `has no option ${JSON.stringify(wanted)}, but ${listChoices(offered)}${more}`);
}

/** @param {string[]} labels */
export function listChoices(labels) {
  return labels.slice(0, MOST_LISTED).map(quoteChoice).join(", ");
}
