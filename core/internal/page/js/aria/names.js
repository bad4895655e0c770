// What an element is called: its accessible name, and the text around it.

import { childrenOf } from "../dom/tree.js";
import { isShown, styleOf } from "../dom/view.js";
import { clip, tidy, words } from "../text.js";
import { labellersOf, labelsOf } from "./labels.js";
import { CONTROL_ROLES, internals, roleOf } from "./roles.js";
import { shownValue } from "./states.js";

export const NAME_LIMIT = 160;

const NAMED_BY_CONTENT = words(
  "button link checkbox radio switch option menuitem menuitemcheckbox menuitemradio tab treeitem heading " +
    "columnheader rowheader cell gridcell tooltip clickable",
);
export const UNRENDERED_TAGS = words("script style noscript template head meta link title desc metadata defs datalist");

/** The accessible name, as Chrome computes it. @param {Element} el @param {string} role */
export function nameOf(el, role) {
  const name =
    tidy(
      labellersOf(el)
        .map((label) => spokenText(label, { owner: el, hidden: !isShown(label), referenced: true }))
        .join(" "),
    ) ||
    tidy(el.getAttribute("aria-label") ?? "") ||
    internals.get(el)?.name ||
    tidy(nativeName(el)) ||
    (NAMED_BY_CONTENT.has(role) ? tidy(spokenContent(el, { owner: el })) : "") ||
    tidy(el.getAttribute("title") ?? "") ||
    tidy(el.getAttribute("placeholder") ?? el.getAttribute("aria-placeholder") ?? "");
  return clip(name, NAME_LIMIT);
}

/** @param {Element} el @returns {string} */
function nativeName(el) {
  const labelled = labelsOf(el)
    .map((label) => spokenText(label, { owner: el }))
    .join(" ");
  if (labelled.trim()) return labelled;
  if (el instanceof HTMLInputElement) {
    if (el.type === "image") return el.alt || el.value || el.title || "Submit";
    if (el.type === "submit") return el.getAttribute("value") ?? "Submit";
    if (el.type === "reset") return el.getAttribute("value") ?? "Reset";
    if (el.type === "file") return el.title || (el.multiple ? "Choose Files" : "Choose File");
    return el.type === "button" ? el.value : "";
  }
  if (el instanceof HTMLOptionElement) return el.label;
  if (el.localName === "img" || el.localName === "area") return el.getAttribute("alt") ?? "";
  if (el instanceof SVGElement) return el.querySelector(":scope>title")?.textContent ?? "";
  if (el.localName !== "fieldset" && el.localName !== "table") return "";
  // A selector would search all of a table's rows.
  const caption = el instanceof HTMLTableElement ? el.caption : el.querySelector(":scope>legend");
  return caption ? spokenContent(caption, { owner: el }) : "";
}

/**
 * @typedef {object} Naming
 * @property {Element} owner The element being named.
 * @property {boolean} [hidden] Hidden text counts, as under a hidden aria-labelledby target.
 * @property {boolean} [referenced] Already inside an aria-labelledby target.
 * @property {number} [depth]
 */

/** What el adds to a name. @param {Element} el @param {Naming} naming @returns {string} */
function spokenText(el, naming) {
  if (!naming.referenced) {
    const labellers = labellersOf(el);
    if (labellers.length) return labellers.map((l) => spokenText(l, { ...naming, referenced: true })).join(" ");
  }
  if (el.localName === "img" && el.getAttribute("alt") === "" && !el.hasAttribute("aria-label")) return "";
  const role = roleOf(el);
  if (el !== naming.owner && /^(textbox|searchbox|combobox|listbox|slider|spinbutton)$/.test(role)) {
    return ` ${shownValue(el, role)} `;
  }
  const given = el.getAttribute("aria-label")?.trim() || (labelsOf(el).length ? "" : nativeName(el));
  if (given) return ` ${given} `;
  if (el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement) return "";
  const content = spokenContent(el, naming);
  return content.trim() || !role ? content : ` ${el.getAttribute("title") ?? ""} `;
}

/** @param {Element} el @param {Naming} naming @returns {string} */
function spokenContent(el, naming) {
  const depth = (naming.depth ?? 0) + 1;
  if (depth > 100) return "";
  let text = generatedText(el, "::before");
  for (const node of childrenOf(el)) {
    if (text.length > NAME_LIMIT * 8) break;
    if (node instanceof Text) text += asDrawn(node.data, el);
    if (!(node instanceof Element) || node === naming.owner || UNRENDERED_TAGS.has(node.localName)) continue;
    const { display, visibility } = styleOf(node);
    const hidden = display === "none" || visibility !== "visible" || node.getAttribute("aria-hidden") === "true";
    if (hidden && !naming.hidden) continue;
    // A tree item is not named after its branch, nor a menu item after its submenu.
    if (!naming.referenced && /^(group|menu|tree)$/.test(node.getAttribute("role") ?? "")) continue;
    const part = spokenText(node, { ...naming, depth });
    text += (display === "inline" || display === "contents") && !/^w?br$/.test(node.localName) ? part : ` ${part} `;
  }
  return text + generatedText(el, "::after");
}

/** Text in the case that its parent draws it in. @param {string} text @param {Element} parent */
function asDrawn(text, parent) {
  const transform = /\S/.test(text) ? styleOf(parent).textTransform : "";
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize" ? text.replace(/(?<![\p{L}\p{N}'’_])\p{Ll}/gu, (c) => c.toUpperCase()) : text;
}

/** The text of a pseudo-element, less the private-use glyphs of icon fonts. @param {Element} el @param {string} pseudo */
function generatedText(el, pseudo) {
  const style = getComputedStyle(el, pseudo);
  const { content } = style;
  const quoted = content !== "none" && /"((?:[^"\\]|\\.)*)"$/.exec(content);
  if (!quoted || style.display === "none") return "";
  const text = quoted[1].replace(/\\[0-9a-f]{1,6} ?|[\ue000-\uf8ff]/g, "").replace(/\\(.)/g, "$1");
  return style.display === "inline" ? text : ` ${text} `;
}

/** The visible text in el that is not a control's, links apart. @param {Element} el @param {number} most */
export function plainText(el, most) {
  let text = "";
  /** @type {(Node | string)[]} */
  const stack = childrenOf(el).reverse();
  for (let steps = 0; stack.length && text.length < most * 4 && steps < 2000; steps++) {
    const node = stack.pop();
    if (typeof node === "string") text += node;
    if (node instanceof Text) text += node.data.replace(/\s+/g, " ");
    if (!(node instanceof Element) || UNRENDERED_TAGS.has(node.localName)) continue;
    const { display, visibility } = getComputedStyle(node);
    if (display === "none" || visibility !== "visible") continue;
    const role = roleOf(node);
    const gap = display === "inline" && !role && node.localName !== "br" ? "" : " ";
    text += gap;
    if (role === "link" || !CONTROL_ROLES.has(role)) {
      stack.push(gap);
      for (const child of childrenOf(node).slice(0, 200).reverse()) stack.push(child);
    }
  }
  return clip(tidy(text), most);
}
