// What has happened in this frame since the current action began.

import { UNKNOWN } from "../causes.js";
import { overhear } from "../dom/listeners.js";
import { flushMutations, onMutations } from "../dom/mutations.js";
import { tellHook } from "./hook.js";
import { forgetRejections } from "./validation.js";

/**
 * @typedef {object} Action
 * @property {number} began On the document's timeline.
 * @property {boolean} mutated The page has changed, or has taken input, a drop or a scroll.
 * @property {boolean} downloading
 * @property {AbortController} patience Is aborted when nothing more may be waited for.
 * @property {boolean | undefined} onlyTyped Text went into plain fields and nothing stirred, so a frame would show no
 *   more.
 */

/**
 * @param {number} began
 * @returns {Action}
 */
function newAction(began) {
  return { began, mutated: false, downloading: false, patience: new AbortController(), onlyTyped: undefined };
}

let action = newAction(0);

/** @returns {Readonly<Action>} */
export function currentAction() {
  return action;
}

/**
 * Makes what starts from now on this call's doing. A call that resumes an action also waits for what that has started.
 * @param {{call?: number, resumes?: boolean} | null} request
 */
export function begin(request) {
  action = newAction(Number(document.timeline.currentTime));
  forgetRejections();
  tellHook(request?.resumes ? "resume" : "begin", request?.call || UNKNOWN);
}

/** The next action is waiting, so this one settles no further. */
export function hurry() {
  action.patience.abort();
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

function noteChange() {
  action.mutated = true;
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
  Reflect.get(window, "navigation")?.addEventListener("navigate", noteNavigation);
}
