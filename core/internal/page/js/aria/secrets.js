// Which fields hold secrets.

import { isTextField } from "./roles.js";

/** A password that the page has since revealed is still one. @type {WeakSet<Element>} */
export const passwordFields = new WeakSet();

/** The kind of secret that a field takes: password, code, card or none. @param {Element} el */
export function secretKind(el) {
  if (!(el instanceof HTMLInputElement) || !isTextField(el)) return "";
  if (el.type === "password") passwordFields.add(el);
  if (passwordFields.has(el)) return "password";
  const label = el.getAttribute("aria-label") ?? el.labels?.[0]?.textContent ?? "";
  const hints = `${el.getAttribute("autocomplete")} ${el.name} ${el.id} ${label}`
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\W_]+/g, " ")
    .toLowerCase();
  if (/\b(password|passwd|passphrase|passcode)\b/.test(hints)) return "password";
  if (/\b(t?otp|2fa|mfa|(one time|verification|authentication|sms) code)\b/.test(hints)) return "code";
  return /\b(cc (number|num|csc)|card ?(number|num|no)|cv[vc]2?|security code)\b/.test(hints) ? "card" : "";
}
