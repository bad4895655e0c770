// What the style sheets' selectors say. Asking each element for the style of its pseudo-elements is slow, so the
// rules are read once, and only the elements that they can reach are asked.

import { contentText } from "../text.js";
import { hasPiece, hostSelector, unnest } from "./css.js";
import { rootOf, shadowOf } from "./tree.js";

/**
 * @typedef {object} Digest What is kept of one sheet.
 * @property {number} count Of its rules. With `first`, it tells whether a script has changed the sheet.
 * @property {CSSRule | undefined} first
 * @property {string[]} selectors All of them.
 * @property {string[]} generating Selectors of the elements that it may give text to.
 * @property {CSSImportRule[]} imports
 */

/** Reading this many rules takes about as long as asking one element. */
const RULES_AN_ELEMENT = 3;
/** So few rules are read in no time. */
const FEW_RULES = 300;

/** No content, or one of the thousands of glyphs of an icon font. */
const GLYPH = /^("\p{Co}?")?$/u;

/** @type {WeakMap<CSSStyleSheet, Digest>} */
const digests = new WeakMap();
/**
 * The document's generating selectors as one. It is "*" if the sheets cannot be read, or are not worth it.
 * @type {string | undefined}
 */
let generating;

/** Call this whenever the page's scripts may have run. */
export function forgetSheets() {
  generating = undefined;
}

/**
 * Whether ::before or ::after may give el some text.
 * @param {Element} el
 */
export function mayGenerateText(el) {
  const selector = generatingSelector();
  if (selector === "*" || shadowOf(el) || el.assignedSlot || rootOf(el) !== document) return true;
  return selector !== "" && el.matches(selector);
}

/** The elements of the document that a rule may give text to now, or null if only asking them can tell. */
export function generatingElements() {
  const selector = generatingSelector();
  if (selector === "*") return null;
  return selector === "" ? [] : [...document.querySelectorAll(selector)];
}

/**
 * Whether a selector that can reach el may have this piece in it, such as ".done" or "[data-theme".
 * @param {Element} el
 * @param {string} piece
 */
export function isStyledBy(el, piece) {
  const roots = new Set([document, rootOf(el), shadowOf(el) ?? document]);
  const all = [...roots].flatMap(digestsOf);
  return all.some((digest) => !digest || digest.selectors.some((selector) => hasPiece(selector, piece)));
}

function generatingSelector() {
  if (generating !== undefined) return generating;
  const selectors = isWorthReading() ? digestsOf(document).flatMap((digest) => digest?.generating ?? "*") : ["*"];
  if (selectors.includes("*")) generating = "*";
  // :is() passes over a selector that matches() would refuse.
  else generating = selectors.length ? `:is(${[...new Set(selectors)].join()})` : "";
  return generating;
}

/** A small page with a large framework's sheet is quicker to ask. */
function isWorthReading() {
  let unread = 0;
  for (const sheet of document.styleSheets) {
    const rules = rulesOf(sheet);
    if (!rules) return false;
    if (digests.get(sheet)?.count !== rules.length) unread += rules.length;
  }
  return unread <= FEW_RULES || document.getElementsByTagName("*")[Math.floor(unread / RULES_AN_ELEMENT)] !== undefined;
}

/**
 * The rules of a sheet from another origin cannot be read.
 * @param {CSSStyleSheet} sheet
 */
function rulesOf(sheet) {
  try {
    return sheet.cssRules;
  } catch {
    return null;
  }
}

/** @param {Document | ShadowRoot} root */
function digestsOf(root) {
  return [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(withImports);
}

/**
 * The digests of a sheet and of those that it imports. One that cannot be read gives null.
 * @param {CSSStyleSheet | null} sheet
 * @returns {(Digest | null)[]}
 */
function withImports(sheet) {
  if (!sheet) return [];
  const rules = rulesOf(sheet);
  if (!rules) return [null];
  let digest = digests.get(sheet);
  if (!digest || digest.count !== rules.length || digest.first !== rules[0]) {
    digest = { count: rules.length, first: rules[0], selectors: [], generating: [], imports: [] };
    readRules(rules, "*", digest);
    digests.set(sheet, digest);
  }
  return [digest, ...digest.imports.flatMap((rule) => withImports(rule.styleSheet))];
}

/**
 * @param {CSSRuleList} rules
 * @param {string} outer The selector of the rule that they are nested in.
 * @param {Digest} digest
 */
function readRules(rules, outer, digest) {
  for (let i = 0, count = rules.length; i < count; i++) {
    const rule = rules[i];
    let selector = outer;
    if (rule instanceof CSSStyleRule) {
      selector = unnest(rule.selectorText, outer);
      digest.selectors.push(selector);
    } else if (rule instanceof CSSImportRule) {
      digest.imports.push(rule);
    }
    const { cssRules } = /** @type {CSSGroupingRule} */ (rule);
    if (cssRules?.length) readRules(cssRules, selector, digest);
    if (!/::(before|after)/.test(selector)) continue;
    const content = /** @type {CSSStyleRule} */ (rule).style?.content ?? "";
    if (GLYPH.test(content)) continue;
    if (/\b(attr|var)\(/.test(content) || contentText(content)) digest.generating.push(hostSelector(selector));
  }
}
