// The form that an input would send.

import { secretKind } from "../aria/secrets.js";
import { attribute, climb, rootOf } from "../dom/tree.js";

/** @param {Element | null} el */
export function isSubmitter(el) {
  return (el instanceof HTMLButtonElement || el instanceof HTMLInputElement) && /^(submit|image)$/.test(el.type);
}

/**
 * el's form, which a web component's inner field has only around its host.
 * @param {Element} el
 */
export function formOf(el) {
  const owner = /** @type {HTMLInputElement} */ (el).form;
  const form = owner instanceof HTMLFormElement ? owner : climb(el, (at) => at instanceof HTMLFormElement);
  return /** @type {HTMLFormElement | null} */ (form);
}

/**
 * A field's name can shadow any property of its form.
 * @param {HTMLFormElement | null} form
 * @param {string} selector
 */
export function inForm(form, selector) {
  return form ? [...Element.prototype.querySelectorAll.call(form, selector)] : [];
}

/**
 * The button that Enter presses, which may stand anywhere in the page.
 * @param {HTMLFormElement | null} form
 */
export function defaultButton(form) {
  if (!form) return null;
  const buttons = [...rootOf(form).querySelectorAll("button,input[type=submit],input[type=image]")];
  const native = buttons.find((button) => isSubmitter(button) && formOf(button) === form);
  return native ?? inForm(form, "[type=submit]")[0] ?? null;
}

/**
 * @param {HTMLFormElement | null} form
 * @param {Element | null} button
 */
export function submission(form, button) {
  if (!form) return { form: null, leads: [] };
  const action = button?.getAttribute("formaction") ?? attribute(form, "action");
  const card = inForm(form, "input").some((field) => secretKind(field) === "card");
  const override = button?.matches("[name=_method]") ? button : inForm(form, "input[name=_method]")[0];
  const method = override?.getAttribute("value") ?? "";
  const postsToItsPage = !action && attribute(form, "method")?.toLowerCase() === "post";
  const path = postsToItsPage ? location.pathname : (action?.split(/[?#]/)[0] ?? "");
  return { form: { action: path, card, method }, leads: resolved(action) };
}

/** @param {string | null | undefined} address */
export function resolved(address) {
  const url = address ? URL.parse(address, document.baseURI) : null;
  return url ? [url.href] : [];
}

/**
 * A number that changes with the texts and does not give them away.
 * @param {string[]} texts
 */
export function digestOf(texts) {
  let digest = 0;
  for (const c of JSON.stringify(texts)) digest = Math.imul(digest ^ (c.codePointAt(0) ?? 0), 0x01000193);
  return digest;
}
