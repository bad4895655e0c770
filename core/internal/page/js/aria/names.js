// An element's accessible name, as Chrome computes it.

import { generatedAround, joining } from "../dom/generated.js";
import { childrenOf } from "../dom/tree.js";
import { isShown, styleOf } from "../dom/view.js";
import { clip, tidy, transformCase, words } from "../text.js";
import { labellersOf, labelsOf } from "./labels.js";
import { internals, roleOf } from "./roles.js";
import { hasAria, shownValue } from "./states.js";
import { UNRENDERED_TAGS } from "./vocabulary.js";

export const NAME_LIMIT = 160;
const MOST_NAME_DEPTH = 100;
const NAMED_BY_CONTENT = words(
  "button link checkbox radio switch option menuitem menuitemcheckbox menuitemradio tab treeitem heading " +
    "columnheader rowheader cell gridcell tooltip clickable",
);
/** Inside a label, these add their value to the name. */
const VALUE_ROLES = words("textbox searchbox combobox listbox slider spinbutton");
/** A tree item is not named after its branch, nor a menu item after its submenu. */
const BRANCH_ROLES = words("group menu tree");

/**
 * @typedef {object} Naming How far the computing of a name has got.
 * @property {Element} owner The element being named.
 * @property {boolean} [hidden] Hidden text counts, as under a hidden aria-labelledby target.
 * @property {boolean} [referenced] Already inside an aria-labelledby target.
 * @property {number} [depth]
 */

/**
 * @param {Element} el
 * @param {string} role
 */
export function nameOf(el, role) {
  const name =
    tidy(referencedName(el)) ||
    tidy(el.getAttribute("aria-label") ?? "") ||
    internals.get(el)?.name ||
    tidy(nativeName(el)) ||
    (NAMED_BY_CONTENT.has(role) ? tidy(spokenContent(el, { owner: el })) : "") ||
    tidy(el.getAttribute("title") ?? "") ||
    tidy(el.getAttribute("placeholder") ?? el.getAttribute("aria-placeholder") ?? "");
  return clip(name, NAME_LIMIT);
}

/**
 * The name that aria-labelledby gives.
 * @param {Element} el
 */
function referencedName(el) {
  const texts = labellersOf(el).map((label) =>
    spokenText(label, { owner: el, hidden: !isShown(label), referenced: true }),
  );
  return texts.join(" ");
}

/**
 * The name that HTML itself gives: a label, an alt text, a caption.
 * @param {Element} el
 * @returns {string}
 */
function nativeName(el) {
  const labels = labelsOf(el).map((label) => spokenText(label, { owner: el }));
  const labelled = labels.join(" ");
  if (labelled.trim()) return labelled;
  if (el instanceof HTMLInputElement) return buttonInputName(el);
  if (el instanceof HTMLOptionElement) return el.label;
  if (el.localName === "img" || el.localName === "area") return el.getAttribute("alt") ?? "";
  if (el instanceof SVGElement) return el.querySelector(":scope>title")?.textContent ?? "";
  if (el.localName !== "fieldset" && el.localName !== "table") return "";
  // A selector would search all of a table's rows.
  const caption = el instanceof HTMLTableElement ? el.caption : el.querySelector(":scope>legend");
  return caption ? spokenContent(caption, { owner: el }) : "";
}

/** @param {HTMLInputElement} input */
function buttonInputName(input) {
  switch (input.type) {
    case "image":
      return input.alt || input.value || input.title || "Submit";
    case "submit":
      return input.getAttribute("value") ?? "Submit";
    case "reset":
      return input.getAttribute("value") ?? "Reset";
    case "file":
      return input.title || (input.multiple ? "Choose Files" : "Choose File");
    case "button":
      return input.value;
    default:
      return "";
  }
}

/**
 * What el adds to a name.
 * @param {Element} el
 * @param {Naming} naming
 * @returns {string}
 */
function spokenText(el, naming) {
  const labellers = naming.referenced ? [] : labellersOf(el);
  if (labellers.length) return labellers.map((label) => spokenText(label, { ...naming, referenced: true })).join(" ");
  if (isDecorativeImage(el)) return "";
  const role = roleOf(el);
  if (el !== naming.owner && VALUE_ROLES.has(role)) return ` ${shownValue(el, role)} `;
  const given = el.getAttribute("aria-label")?.trim() || (labelsOf(el).length ? "" : nativeName(el));
  if (given) return ` ${given} `;
  if (el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement) return "";
  const content = spokenContent(el, naming);
  if (content.trim() || !role) return content;
  return ` ${el.getAttribute("title") ?? ""} `;
}

/** @param {Element} el */
function isDecorativeImage(el) {
  return el.localName === "img" && el.getAttribute("alt") === "" && !el.hasAttribute("aria-label");
}

/**
 * What the inside of el adds to a name.
 * @param {Element} el
 * @param {Naming} naming
 * @returns {string}
 */
function spokenContent(el, naming) {
  const depth = (naming.depth ?? 0) + 1;
  if (depth > MOST_NAME_DEPTH) return "";
  const { before, after } = generatedAround(el);
  let text = joining(before);
  for (const node of childrenOf(el)) {
    if (text.length > NAME_LIMIT * 8) break;
    if (node instanceof Text) text += asDrawn(node.data, el);
    else if (node instanceof Element) text += spokenChild(node, { ...naming, depth });
  }
  return text + joining(after);
}

/**
 * What a child adds to a name, with spaces around it if it is a block.
 * @param {Element} el
 * @param {Naming} naming
 */
function spokenChild(el, naming) {
  const tag = el.localName;
  if (el === naming.owner || UNRENDERED_TAGS.has(tag)) return "";
  const { display, visibility } = styleOf(el);
  const hidden = display === "none" || visibility !== "visible" || hasAria(el, "aria-hidden");
  if (hidden && !naming.hidden) return "";
  if (!naming.referenced && BRANCH_ROLES.has(el.getAttribute("role") ?? "")) return "";
  const text = spokenText(el, naming);
  const inline = display === "inline" || display === "contents";
  return inline && tag !== "br" && tag !== "wbr" ? text : ` ${text} `;
}

/**
 * Text in the case that its parent draws it in.
 * @param {string} text
 * @param {Element} parent
 */
function asDrawn(text, parent) {
  return /\S/.test(text) ? transformCase(text, styleOf(parent).textTransform) : text;
}
