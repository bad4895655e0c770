// What the browser's own validation objected to. checkValidity() fires the same events and stops nothing, so a field
// counts only if its form was held back, or if the browser went to it to show its message.

import { nameOf } from "../aria/names.js";
import { roleOf } from "../aria/roles.js";
import { secretKind } from "../aria/secrets.js";
import { overhear } from "../dom/listeners.js";
import { pathOf, targetOf } from "../dom/tree.js";
import { nextTask } from "../dom/wait.js";
import { roleAndName } from "../text.js";

const MOST_REJECTIONS = 3;
const MOST_FIELDS = 100;

/**
 * The fields that were found invalid, each with its line for the reply.
 * @type {Map<HTMLInputElement, string>}
 */
const invalid = new Map();
/**
 * The event that asked for each form to be submitted.
 * @type {Map<HTMLFormElement, Event>}
 */
const attempts = new Map();
/**
 * The submit event of each form that got as far as that.
 * @type {Map<EventTarget | null, SubmitEvent>}
 */
const submissions = new Map();
/**
 * The fields that were found invalid in this task.
 * @type {Set<EventTarget | null>}
 */
const justFound = new Set();
/** The focus went to a field right after it was found invalid. */
let reported = false;

export function forgetRejections() {
  invalid.clear();
  attempts.clear();
  submissions.clear();
  reported = false;
}

export function takeRejections() {
  const rejected = [...invalid].filter(([field]) => reported || wasHeldBack(field));
  forgetRejections();
  return rejected.slice(0, MOST_REJECTIONS).map(([, line]) => line);
}

/** @param {HTMLInputElement} field */
function wasHeldBack({ form, validity }) {
  const submission = submissions.get(form);
  // A page that checks for itself does so in the submit event, and cancels it.
  if (submission)
    return submission.defaultPrevented && !validity.valid && !submission.submitter?.hasAttribute("formnovalidate");
  const attempt = form && attempts.get(form);
  return attempt ? !attempt.defaultPrevented : false;
}

/** @param {Event} event */
function noteInvalid(event) {
  const field = /** @type {HTMLInputElement} */ (event.target);
  if (!(field instanceof Element) || invalid.size >= MOST_FIELDS) return;
  if (!justFound.size) nextTask().then(() => justFound.clear());
  justFound.add(field);
  // The message of a field can quote its value.
  const why = secretKind(field) ? "not valid" : field.validationMessage;
  invalid.set(field, `${roleAndName(roleOf(field), nameOf(field, ""))}: ${why}`);
}

/** @param {Event} event */
function noteClick(event) {
  const button = /** @type {HTMLButtonElement | undefined} */ (pathOf(targetOf(event)).find(isSubmitButton));
  if (button?.form) attempts.set(button.form, event);
}

/** @param {Element} el */
function isSubmitButton(el) {
  const isButton = el instanceof HTMLButtonElement || el instanceof HTMLInputElement;
  return isButton && (el.type === "submit" || el.type === "image");
}

/** @param {KeyboardEvent} event */
function noteEnter(event) {
  const field = targetOf(event);
  if (event.key === "Enter" && field instanceof HTMLInputElement && field.form) attempts.set(field.form, event);
}

/** @param {SubmitEvent} event */
function noteSubmit(event) {
  const { target } = event;
  submissions.set(target, event);
  for (const field of invalid.keys()) {
    if (field.form === target) invalid.delete(field);
  }
}

/** @param {Event} event */
function noteFocus(event) {
  // Pitwall's own typing focuses fields too, but in a task of its own.
  if (justFound.has(targetOf(event))) reported = true;
}

export function listenForValidation() {
  overhear("invalid", noteInvalid);
  overhear("click", noteClick);
  overhear("keypress", noteEnter);
  overhear("submit", noteSubmit);
  overhear("focusin", noteFocus);
}
