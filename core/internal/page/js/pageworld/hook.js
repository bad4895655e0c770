// The hook runs first in a page's own world, and follows the timers, frames, requests
// and messages that an action starts. So settling waits for those and never for
// background work, and each change has a cause. action/hook.js is its other end.

import { UNKNOWN } from "../causes.js";
import { TOKEN } from "../token.js";
import { followMessages } from "./hook/messages.js";
import { listen, signal, wrap } from "./hook/natives.js";
import {
  currentOrigin,
  enterConsequence,
  enterInput,
  enterLoad,
  expectScript,
  invokeNamingCause,
  setActingCall,
} from "./hook/origin.js";
import { holdPrompts } from "./hook/prompts.js";
import { followRequests } from "./hook/requests.js";
import { followTimers, forgetLateTimers, soonestLateTimer } from "./hook/timers.js";
import { beginAction, busyCount, restartChain } from "./hook/work.js";

/** Events that the mouse and the keyboard send. */
const INPUT_EVENTS = ["pointermove", "pointerdown", "pointerup", "click", "keydown", "keyup", "wheel", "drop"];
/** Events that follow from input, or from a script. */
const CONSEQUENT_EVENTS = ["input", "change", "focusin", "scroll", "popstate"];

/**
 * @param {string} type
 * @param {(event: any) => void} listener
 */
function onWindow(type, listener) {
  Reflect.set(listener, TOKEN, true); // tells probe.js that the listener is not the page's
  listen(window, type, listener, { capture: true, passive: true });
}

/**
 * Makes each of these events the start of a chain.
 * @param {string[]} types
 * @param {(event: Event) => void} enter
 */
function startChainsAt(types, enter) {
  for (const type of types) {
    onWindow(type, (event) => {
      restartChain();
      enter(event);
    });
  }
}

followTimers();
followRequests();
followMessages();
holdPrompts();
// The other methods stay as they are, since DevTools shows a wrapped call as coming from the hook.
wrap(console, "error", invokeNamingCause);
wrap(console, "warn", invokeNamingCause);
wrap(console, "assert", invokeNamingCause);

startChainsAt(INPUT_EVENTS, enterInput);
startChainsAt(CONSEQUENT_EVENTS, enterConsequence);
startChainsAt(["DOMContentLoaded"], enterLoad);
onWindow("load", enterLoad);
onWindow("hashchange", enterConsequence);

onWindow(`${TOKEN}:begin`, (event) => {
  beginAction();
  forgetLateTimers();
  setActingCall(+event.detail);
});
onWindow(`${TOKEN}:resume`, (event) => setActingCall(+event.detail));
onWindow(`${TOKEN}:script`, expectScript);
onWindow(`${TOKEN}:end`, () => setActingCall(UNKNOWN));
onWindow(`${TOKEN}:ask`, () => signal("answer", `${busyCount()} ${soonestLateTimer()} ${currentOrigin().cause}`));
