// Which events an element listens for.

import { TOKEN } from "../token.js";

/**
 * Asks probe.js whether el has a listener of its own or, for typing, one around it.
 * @param {Element} el @param {"press" | "pointer" | "click" | "down" | "keys" | "noTyping"} kind
 */
export function listensTo(el, kind) {
  const type = `${TOKEN}:${kind}`;
  const root = el.getRootNode();
  // To the probe, a target in a closed shadow root looks like its host. A submitter does not.
  if (root !== document && el instanceof HTMLElement)
    return !dispatchEvent(new SubmitEvent(type, { cancelable: true, submitter: el }));
  if (/** @type {ShadowRoot} */ (root).mode === "closed") return false;
  return !el.dispatchEvent(new Event(type, { cancelable: true, composed: true }));
}
