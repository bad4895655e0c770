// What has happened in this frame since the current action began.

import { nameOf } from "../aria/names.js";
import { roleOf } from "../aria/roles.js";
import { secretKind } from "../aria/secrets.js";
import { UNKNOWN } from "../causes.js";
import { overhear } from "../dom/listeners.js";
import { flushMutations, onMutations } from "../dom/mutations.js";
import { roleAndName } from "../text.js";
import { tellHook } from "./hook.js";

const MOST_REJECTIONS = 3;

/**
 * @typedef {object} Action
 * @property {number} began On the document's timeline.
 * @property {boolean} mutated The page has changed, or has taken input, a drop or a scroll.
 * @property {boolean} downloading
 * @property {boolean | undefined} onlyTyped Text went into plain fields and nothing stirred, so a frame would show no
 *   more.
 * @property {string[]} rejections What the browser's own validation objected to.
 */

/**
 * @param {number} began
 * @returns {Action}
 */
function newAction(began) {
  return { began, mutated: false, downloading: false, onlyTyped: undefined, rejections: [] };
}

let action = newAction(0);

/** @returns {Readonly<Action>} */
export function currentAction() {
  return action;
}

/**
 * Makes what starts from now on this call's doing.
 * @param {{call?: number} | null} request
 */
export function begin(request) {
  action = newAction(Number(document.timeline.currentTime));
  tellHook("begin", request?.call || UNKNOWN);
}

/** Text is going into a plain field. */
export function noteTyping() {
  action.onlyTyped ??= true;
}

/** The action does more than type, so settling must wait for a frame. */
export function noteMoreThanTyping() {
  action.onlyTyped = false;
}

/** Whether the page has changed or taken a drop since the action began. */
export function hasMutated() {
  flushMutations();
  return action.mutated;
}

export function takeRejections() {
  return action.rejections.splice(0);
}

function noteChange() {
  action.mutated = true;
}

/** @param {Event} event */
function noteRejection({ target }) {
  if (!(target instanceof Element) || action.rejections.length >= MOST_REJECTIONS) return;
  // The message of a field can quote its value.
  const why = secretKind(target) ? "not valid" : /** @type {HTMLInputElement} */ (target).validationMessage;
  action.rejections.push(`${roleAndName(roleOf(target), nameOf(target, ""))}: ${why}`);
}

/**
 * Chrome announces a download some time after the click. This event says that one is coming.
 * @param {any} event
 */
function noteNavigation(event) {
  if (event.downloadRequest !== null) action.downloading = true;
}

export function listenForActions() {
  onMutations(noteChange);
  onMutations(noteMoreThanTyping);
  for (const type of ["drop", "input", "scroll"]) overhear(type, noteChange);
  overhear("keydown", ({ key }) => {
    if (key === "Enter") noteMoreThanTyping();
  });
  overhear("invalid", noteRejection);
  Reflect.get(window, "navigation")?.addEventListener("navigate", noteNavigation);
}
