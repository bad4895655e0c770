// Tells pageworld/hook/prompts.js whether the browser's prompts are held back, and the Go side of each that was.

import { TOKEN } from "../token.js";

const PROMPT_BINDING = "pitwallPrompt";

let heldUntil = 0;

/** @param {Event} event */
function answerPrompt(event) {
  if (Date.now() >= heldUntil) return;
  event.preventDefault();
  const kind = /** @type {CustomEvent} */ (event).detail;
  if (kind) Reflect.get(globalThis, PROMPT_BINDING)?.(String(kind));
}

/**
 * The hold ends by itself, so that a tab that the agent has left is its user's again.
 * @param {{until: number}} request In ms since 1970.
 */
export function holdPrompts({ until }) {
  heldUntil = until;
  performance.addEventListener(`${TOKEN}:prompt`, answerPrompt);
}
