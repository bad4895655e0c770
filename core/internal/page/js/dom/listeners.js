// Listening for events, and asking which events an element listens for.

import { TOKEN } from "../token.js";

/**
 * Hears an event before the page's elements do, and never holds up scrolling.
 * @param {string} type
 * @param {(event: any) => void} listener
 */
export function overhear(type, listener) {
  addEventListener(type, listener, { capture: true, passive: true });
}

/**
 * Asks pageworld/probe.js whether el has a listener of its own or, for typing, one around it. The probe says yes
 * by cancelling the event.
 * @param {Element} el
 * @param {"press" | "pointer" | "click" | "down" | "keys" | "noTyping" | "noEdits"} kind
 */
export function listensTo(el, kind) {
  const type = `${TOKEN}:${kind}`;
  const root = el.getRootNode();
  if (root !== document && el instanceof HTMLElement) {
    // To the probe, a target in a closed shadow root looks like its host. A submitter does not.
    return !dispatchEvent(new SubmitEvent(type, { cancelable: true, submitter: el }));
  }
  if (/** @type {ShadowRoot} */ (root).mode === "closed") return false;
  return !el.dispatchEvent(new Event(type, { cancelable: true, composed: true }));
}
