// The cause of the code that is running now. Timers, requests and messages carry it
// from the code that starts them to their callbacks.

import { BACKGROUND, LOAD, UNKNOWN } from "../../causes.js";
import { invoke } from "./natives.js";

/**
 * Timers that keep scheduling each other are a clock or a poll, whoever set the first. Work becomes the
 * background's after nine short timers in a row, or at the second long one.
 */
const MOST_DISTANCE = 9;
const SHORT_TIMER_DISTANCE = 1;
const LONG_TIMER_DISTANCE = 5;

/**
 * @typedef {object} Origin
 * @property {number} cause
 * @property {number} distance How far timers have carried the work from its cause.
 */

/** @type {Origin} */
export const BACKGROUND_ORIGIN = { cause: BACKGROUND, distance: 0 };

/**
 * It lasts to the end of the task, so that promise callbacks have it too.
 * @type {Origin | null}
 */
let running = null;
let expiryIsPosted = false;
/** The call that input comes from, while there is one. */
let actingCall = UNKNOWN;
/** Whether that call is running a script, whose task no event announces. */
let runsScript = false;

const tasks = Reflect.get(window, "scheduler");
const postTask = tasks?.postTask;

function expire() {
  expiryIsPosted = false;
  running = null;
}

/**
 * Makes origin that of the rest of this task.
 * @param {Origin} origin
 */
export function enterOrigin(origin) {
  running = origin;
  if (expiryIsPosted || !postTask) return;
  expiryIsPosted = true;
  // At this priority it runs before the page's next task, which may have any cause.
  invoke(postTask, tasks, [expire, { priority: "user-blocking" }]);
}

/** @returns {Origin} */
export function currentOrigin() {
  if (running) return running;
  if (runsScript) return { cause: actingCall, distance: 0 };
  const loading = document.readyState !== "complete" && (document.readyState === "loading" || document.currentScript);
  return { cause: loading ? LOAD : UNKNOWN, distance: 0 };
}

/**
 * The origin of a timer that the running code sets.
 * @param {boolean} long
 * @returns {Origin}
 */
export function timerOrigin(long) {
  const origin = currentOrigin();
  const distance = origin.distance + (long ? LONG_TIMER_DISTANCE : SHORT_TIMER_DISTANCE);
  return distance > MOST_DISTANCE ? BACKGROUND_ORIGIN : { cause: origin.cause, distance };
}

/**
 * Input is this call's from now on, or nobody's if it is UNKNOWN.
 * @param {number} call
 */
export function setActingCall(call) {
  actingCall = call;
  runsScript = false;
}

/**
 * An event from the mouse or the keyboard begins a task of its own.
 * @param {Event} event
 */
export function enterInput(event) {
  if (event.isTrusted) enterOrigin({ cause: actingCall, distance: 0 });
  else enterConsequence();
}

/** For events that scripts set off too, such as focusin: a script's cause comes first. */
export function enterConsequence() {
  if (!running) enterOrigin({ cause: actingCall, distance: 0 });
}

export function enterLoad() {
  enterOrigin({ cause: LOAD, distance: 0 });
}

/** Until the call ends, a task without another cause is taken for its script. */
export function expectScript() {
  runsScript = true;
  running = null;
}

/**
 * Calls a function from one that is named after the cause. Chrome reports the stack with each request, console
 * message and error, and so the monitor learns the cause.
 * @param {Function} native
 * @param {unknown} self
 * @param {unknown[]} args
 */
export function invokeNamingCause(native, self, args) {
  const { cause } = currentOrigin();
  if (cause === UNKNOWN) return invoke(native, self, args);
  const name = frameName(cause);
  const caller = { [name]: () => invoke(native, self, args) }[name];
  return caller();
}

/** @param {number} cause */
function frameName(cause) {
  if (cause === BACKGROUND) return "pitwall_background";
  return cause === LOAD ? "pitwall_load" : `pitwall_call_${cause}`;
}
