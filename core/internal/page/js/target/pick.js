// What a pick or the gate needs to know of an element.

import { fieldOf, takesText } from "../aria/fields.js";
import { nameOf, plainText } from "../aria/names.js";
import { DIALOG_ROLES, isControl, ROW_ROLES, roleOf } from "../aria/roles.js";
import { secretKind } from "../aria/secrets.js";
import { byID, idOf } from "../dom/ids.js";
import { climb, parentOf, rootOf, within } from "../dom/tree.js";
import { quietState } from "../snapshot/memory.js";
import { adoptRoot } from "../snapshot/read.js";
import { clip, tidy } from "../text.js";

const HTML_LIMIT = 600;

/** The control that a picked node is part of, or else its element. @param {Node} node */
export function pickedElement(node) {
  const el = node instanceof Element ? node : (parentOf(node) ?? document.documentElement);
  return climb(el, isControl) ?? el.closest("svg") ?? el;
}

/** An element's markup without the values of secret fields. @param {{id: number}} request */
export function markupOf({ id }) {
  const el = byID(id);
  // A copy in a document of its own loads no image and runs no constructor.
  const copy = document.implementation.createHTMLDocument().importNode(el, true);
  const copies = [copy, ...copy.querySelectorAll("input")];
  [el, ...el.querySelectorAll("input")].forEach((field, i) => {
    const hidden = secretKind(field) || field.matches("input[type=hidden]");
    if (hidden && field.hasAttribute("value")) copies[i].setAttribute("value", "[redacted]");
  });
  return clip(tidy(copy.outerHTML), HTML_LIMIT);
}

/** What pressing an element, or Enter in it, would set off. @param {{id: number}} request */
export function stakesOf({ id }) {
  const target = byID(id);
  const el =
    target instanceof HTMLLabelElement
      ? (target.control ?? target)
      : (climb(target, isControl) ?? fieldOf(target) ?? target);
  const submits = "button:not([type]),[type=submit],[type=image]";
  const own = /** @type {HTMLInputElement} */ (el).form;
  const form = own instanceof HTMLFormElement ? own : el.closest("form");
  // A field's name can shadow any property of its form.
  const inForm = (/** @type {string} */ selector) =>
    form ? [...Element.prototype.querySelectorAll.call(form, selector)] : [];
  const button = el.matches(submits) ? el : (inForm(submits)[0] ?? (takesText(el) ? buttonBeside(el) : null));
  const action = button?.getAttribute("formaction") ?? (form && Element.prototype.getAttribute.call(form, "action"));
  const dialog = climb(el, (at) => DIALOG_ROLES.has(roleOf(at)));
  return {
    role: roleOf(el),
    name: nameOf(el, roleOf(el)),
    submits: form !== null && el.matches(submits),
    dialog: dialog ? `${nameOf(dialog, "dialog")} ${plainText(dialog, 300)}` : "",
    button: button ? nameOf(button, "button") : "",
    action: action?.split(/[?#]/)[0] ?? "",
    card: inForm("input").some((field) => secretKind(field) === "card"),
    filled: digestOf(inForm("input:not([type=hidden]),select,textarea").map((field) => quietState(field, true))),
  };
}

/** A number that changes with the texts and does not give them away. @param {string[]} texts */
function digestOf(texts) {
  let digest = 0;
  for (const c of JSON.stringify(texts)) digest = Math.imul(digest ^ (c.codePointAt(0) ?? 0), 0x01000193);
  return digest;
}

/** The button that Enter stands for in a box with no form, as in a chat. @param {Element} field */
function buttonBeside(field) {
  let around = parentOf(field);
  for (let level = 0; around && level < 3; level++, around = parentOf(around)) {
    const buttons = [...around.querySelectorAll("button,[role=button]")];
    if (buttons.length > 8 || around.querySelectorAll("input,textarea").length > 1) return null;
    const last = buttons.at(-1);
    if (last && !climb(last, (at) => ROW_ROLES.has(roleOf(at)) && !within(field, at))) return last;
  }
  return null;
}

/** The id of the element that Chrome's picker means by a node, or 0 if it is another frame's. @param {Node} node */
export function pickNode(node) {
  // An icon drawn by ::before is picked as a pseudo-element.
  const real = node instanceof Node ? node : Reflect.get(node, "element");
  if (real?.ownerDocument !== document) return 0;
  for (let root = rootOf(real); root instanceof ShadowRoot; root = rootOf(root.host)) {
    if (root.mode === "closed") adoptRoot(root);
  }
  return idOf(pickedElement(real));
}
