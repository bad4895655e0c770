// What spares a search most of a long list: an item whose markup lacks a word of
// the query is not read. The words that lines get from elsewhere decide nothing.

import { labelsOf } from "../aria/labels.js";
import { BESIDE_STEPS, besideText } from "../aria/nearby.js";
import { roleOf } from "../aria/roles.js";
import { shownValue } from "../aria/states.js";
import { CONTROL_ROLES, HOST_TAGS, ROW_ROLES } from "../aria/vocabulary.js";
import { allRoots } from "../dom/mutations.js";
import { childrenOf, climb, parentOf, shadowOf, within } from "../dom/tree.js";
import { styleOf } from "../dom/view.js";
import { eachLine } from "./lines.js";
import { holdsWords, mayMatch, needlesOf, onlyHoldsFrames } from "./query.js";

/** @import { Line } from "./lines.js" */

/** Elements whose lines come from outside their own markup. */
const OPAQUE = "iframe,frame,object,slot,img[usemap],[aria-labelledby]";
/** Elements that may have more to them than their markup says. */
const WORTH_A_LOOK = [OPAQUE, "form,input,textarea,[id]", ...HOST_TAGS].join();
const CUSTOM_TAG = /<\w+-/;
/** A declaration of generated text, or of a variable that may hold some. */
const GENERATED = /[\s{;](content|--[\w-]+):[^;}"]*("(\\.|[^"\\])*"[^;}"]*)+/g;
/** Enough of a list for what is around it to be read as it would be with all. */
const ALWAYS_READ = 10;

export class Sieve {
  /** @param {string[]} query */
  constructor(query) {
    this.query = query;
    /**
     * The lists that lost items.
     * @type {Element[]}
     */
    this.thinned = [];
    /**
     * The text that style sheets generate, once a list has needed it.
     * @type {string | null}
     */
    this.generated = null;
  }

  /**
   * The runs of letters or digits that an item of list must hold.
   * @param {Element} list
   */
  needlesFor(list) {
    if (climb(list, isNamedAfterAllItHolds)) return [];
    this.generated ??= generatedTexts();
    const captions = [list, parentOf(list) ?? list].flatMap((el) => [besideText(el, false), besideText(el, true)]);
    const headings = list.closest("table")?.rows[0]?.textContent ?? "";
    return needlesOf(this.query, `${this.generated} ${captions} ${headings}`);
  }

  /**
   * The items of list that cannot have a line that matches.
   * @param {Element} list
   */
  rulesOut(list) {
    /** @type {Set<Node>} */
    const ruledOut = new Set();
    const needles = this.needlesFor(list);
    if (!needles.length) return ruledOut;
    const nodes = childrenOf(list);
    const possible = mayMatch(nodes.map(sourceText), needles, BESIDE_STEPS);
    let items = 0;
    nodes.forEach((node, at) => {
      if (!(node instanceof Element)) return;
      items++;
      if (items <= ALWAYS_READ || possible[at]) return;
      // An inline item shares a line with its neighbours.
      if (!/^(inline|contents|none)/.test(styleOf(node).display)) ruledOut.add(node);
    });
    if (ruledOut.size) this.thinned.push(list);
    return ruledOut;
  }

  /**
   * Whether a result needs the items that were left out: "no line matches" must not rest on a short cut, and a
   * line that matches is shown with all that it holds.
   * @param {Line[]} found
   */
  leftOutTooMuch(found) {
    if (!this.thinned.length) return false;
    let incomplete = false;
    eachLine(found, (line) => {
      if (incomplete || line.kind === "text" || !holdsWords(line, this.query)) return;
      incomplete = this.thinned.some((list) => within(list, line.el));
    });
    return incomplete || found.every(onlyHoldsFrames);
  }
}

/** @param {Element} el */
function isNamedAfterAllItHolds(el) {
  const role = roleOf(el);
  return role !== "listbox" && (CONTROL_ROLES.has(role) || ROW_ROLES.has(role));
}

/**
 * All that an item's lines can be made of, or null if only reading it can tell.
 * @param {Node} item
 */
function sourceText(item) {
  if (!(item instanceof Element)) return item.nodeValue ?? "";
  if (item instanceof HTMLFormElement) return null;
  const markup = item.outerHTML;
  if (CUSTOM_TAG.test(markup)) return null;
  let text = `${markup} ${item.textContent}`;
  for (const el of [item, ...item.querySelectorAll(WORTH_A_LOOK)]) {
    if (el instanceof HTMLFormElement || shadowOf(el) || el.matches(OPAQUE)) return null;
    const labels = el.id ? labelsOf(el) : [];
    for (const label of labels) text += ` ${label.outerHTML} ${label.textContent}`;
    if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) text += ` ${shownValue(el, "")}`;
  }
  return text;
}

/** What the style sheets may write before and after elements. */
function generatedTexts() {
  const sheets = allRoots().flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]);
  return sheets.flatMap(generatedBy).join(" ");
}

/**
 * @param {CSSStyleSheet | null} sheet
 * @returns {string[]}
 */
function generatedBy(sheet) {
  try {
    return [...(sheet?.cssRules ?? [])].flatMap((rule) => {
      if (rule instanceof CSSImportRule) return generatedBy(rule.styleSheet);
      return rule.cssText.match(GENERATED) ?? [];
    });
  } catch {
    return []; // a sheet from another origin cannot be read
  }
}
