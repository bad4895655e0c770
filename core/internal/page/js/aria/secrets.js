// Which fields hold secrets.

import { isTextField } from "./roles.js";

/**
 * A password that the page has since revealed is still one.
 * @type {WeakSet<Element>}
 */
export const passwordFields = new WeakSet();

/**
 * The kind of secret that a field takes: password, code, card, a kind of key, or none.
 * @param {Element} el
 */
export function secretKind(el) {
  if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) || !isTextField(el)) return "";
  if (el.type === "password") passwordFields.add(el);
  if (passwordFields.has(el)) return "password";
  const label = labelOf(el);
  const key = keyKind(label || el.placeholder || el.name || el.id) || (label ? keyKind(el.name) : "");
  if (el instanceof HTMLTextAreaElement) return key;
  const hints = wordsOf(`${el.getAttribute("autocomplete")} ${el.name} ${el.id} ${label}`);
  if (/\b(password|passwd|passphrase|passcode)\b/.test(hints)) return "password";
  if (/\b(t?otp|2fa|mfa|(one time|verification|authentication|sms) code)\b/.test(hints)) return "code";
  return /\b(cc (number|num|csc)|card ?(number|num|no)|cv[vc]2?|security code)\b/.test(hints) ? "card" : key;
}

/** @param {HTMLInputElement | HTMLTextAreaElement} el */
function labelOf(el) {
  const labelledBy = el.ariaLabelledByElements?.map((label) => label.textContent).join(" ");
  const label = el.labels?.[0];
  // A label around a text area has that area's first value in its own text.
  const own = label?.textContent?.replace(label.contains(el) ? (el.textContent ?? "") : "", "");
  return labelledBy || el.getAttribute("aria-label") || own || el.title;
}

/** @param {string} text */
function wordsOf(text) {
  return text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\W_]+/g, " ")
    .toLowerCase()
    .trim();
}

// A bare "token" or "key" is as often a coin or a name in a table, so it needs a word before it.
const KEY =
  /\b((?:api|access|secret|private|signing|encryption) ?key|(?:api|access|auth|bearer|refresh|session|bot|secret) ?token|(?:client|api|app|consumer|webhook|signing|shared) ?secret|^secret$)\b(.*)/;
const ABOUT_A_KEY =
  /^ (names?|id|label|title|description|notes?|type|scopes?|url|path|file|header|prefix|expir\w+|lifetime)\b/;
const BEFORE_A_KEY = /^(search|filter|find|name|describe|description)\b/;

/** "api_key" for a field labelled "Your API key", but nothing for "API key name". @param {string} label */
export function keyKind(label) {
  const words = wordsOf(label);
  const [, kind = "", rest = ""] = KEY.exec(words) ?? [];
  return ABOUT_A_KEY.test(rest) || BEFORE_A_KEY.test(words) ? "" : kind.replace(" ", "_");
}
