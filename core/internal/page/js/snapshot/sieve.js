// What spares a search most of a long list: an item whose markup lacks a word of
// the query is not read. The words that lines get from elsewhere decide nothing.

import { labelsOf } from "../aria/labels.js";
import { BESIDE_STEPS, besideText } from "../aria/nearby.js";
import {
  CONTROL_ROLES,
  DIALOG_ROLES,
  LIVE_ROLES,
  OTHER_ROLES,
  ROW_ROLES,
  roleOf,
  STRUCTURE_ROLES,
} from "../aria/roles.js";
import { shownValue } from "../aria/states.js";
import { shadowRoots } from "../dom/mutations.js";
import { childrenOf, climb, parentOf, shadowOf, within } from "../dom/tree.js";
import { styleOf } from "../dom/view.js";
import { HOST_TAGS } from "./doubtful.js";
import { eachLine, holdsWords, onlyHoldsFrames } from "./lines.js";

/** @import { Line } from "./lines.js" */

/** Words of lines that no markup need hold, beside the roles. */
const STOCK_WORDS =
  "text clickable iframe canvas video audio mixed checked type value redacted secret pressed selected class " +
  "expanded collapsed current disabled readonly required invalid draggable options scrollable " +
  "submit reset choose files resize handle";
/** Elements whose lines come from outside their own markup. */
const OPAQUE = "iframe,frame,object,slot,img[usemap],[aria-labelledby]";
const CUSTOM_TAG = /<\w+-/;
/** A declaration of generated text, or of a variable that may hold some. */
const GENERATED = /[\s{;](content|--[\w-]+):[^;}"]*("(\\.|[^"\\])*"[^;}"]*)+/g;
/** Enough of a list for what is around it to be read as it would be with all. */
const ALWAYS_READ = 10;

export class Sieve {
  /** @param {string[]} query */
  constructor(query) {
    this.query = query;
    /** The lists that lost items. @type {Element[]} */
    this.thinned = [];
    this.suspects = [OPAQUE, "form,input,textarea,[id]", ...HOST_TAGS].join();
    /** @type {string | null} */
    this.stock = null;
  }

  /** The runs of letters or digits that an item of list must hold. @param {Element} list */
  needlesFor(list) {
    // These are named after all that they hold.
    const named = (/** @type {string} */ role) => [CONTROL_ROLES, ROW_ROLES].some((roles) => roles.has(role));
    if (climb(list, (at) => named(roleOf(at)) && roleOf(at) !== "listbox")) return [];
    const roles = [CONTROL_ROLES, ROW_ROLES, LIVE_ROLES, DIALOG_ROLES, STRUCTURE_ROLES, OTHER_ROLES].flatMap((set) => [
      ...set,
    ]);
    this.stock ??= `${STOCK_WORDS} ${roles.join(" ")} ${generatedTexts()}`;
    const captions = [list, parentOf(list) ?? list].flatMap((el) => [besideText(el, false), besideText(el, true)]);
    const stock = `${this.stock} ${captions} ${list.closest("table")?.rows[0]?.textContent}`.toLowerCase();
    return this.query.flatMap((word) => word.match(/\p{L}+|\p{N}+/gu) ?? []).filter((run) => !stock.includes(run));
  }

  /** The items of list that cannot have a line that matches. @param {Element} list @returns {Set<Node>} */
  rulesOut(list) {
    const needles = this.needlesFor(list);
    const out = new Set();
    if (!needles.length) return out;
    const nodes = [...childrenOf(list)];
    const held = nodes.map((node) => {
      const text = node instanceof Element ? this.wordsOf(node) : (node.nodeValue ?? "");
      const lower = text?.toLowerCase();
      return needles.map((needle) => lower?.includes(needle) ?? true);
    });
    let items = 0;
    nodes.forEach((node, at) => {
      if (!(node instanceof Element) || items++ < ALWAYS_READ) return;
      // A control without a name borrows one from the nodes beside it.
      const near = held.slice(Math.max(at - BESIDE_STEPS, 0), at + BESIDE_STEPS + 1);
      if (needles.every((_, i) => near.some((has) => has[i]))) return;
      // An inline item shares a line with its neighbours.
      if (!/^(inline|contents|none)/.test(styleOf(node).display)) out.add(node);
    });
    if (out.size) this.thinned.push(list);
    return out;
  }

  /** All that an item's lines can be made of, or null if only reading it can tell. @param {Element} item */
  wordsOf(item) {
    if (item instanceof HTMLFormElement) return null;
    const markup = item.outerHTML;
    if (CUSTOM_TAG.test(markup)) return null;
    let text = `${markup} ${item.textContent}`;
    for (const el of [item, ...item.querySelectorAll(this.suspects)]) {
      if (el instanceof HTMLFormElement || shadowOf(el) || el.matches(OPAQUE)) return null;
      for (const label of el.id ? labelsOf(el) : []) text += ` ${label.outerHTML} ${label.textContent}`;
      if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) text += ` ${shownValue(el, "")}`;
    }
    return text;
  }

  /**
   * Whether a result needs the items that were left out: "no line matches" must not
   * rest on a short cut, and a line that matches is shown with all that it holds.
   * @param {Line[]} found
   */
  spoils(found) {
    if (!this.thinned.length) return false;
    let cut = false;
    eachLine(found, (line) => {
      cut ||=
        line.kind !== "text" && holdsWords(line, this.query) && this.thinned.some((list) => within(list, line.el));
    });
    return cut || found.every(onlyHoldsFrames);
  }
}

/** What the style sheets may write before and after elements. Those of other origins cannot be read. */
function generatedTexts() {
  /** @param {CSSStyleSheet | null} sheet @returns {string[]} */
  const textsOf = (sheet) => {
    try {
      return [...(sheet?.cssRules ?? [])].flatMap((rule) =>
        rule instanceof CSSImportRule ? textsOf(rule.styleSheet) : (rule.cssText.match(GENERATED) ?? []),
      );
    } catch {
      return [];
    }
  };
  const sheets = [document, ...shadowRoots].flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]);
  return sheets.flatMap(textsOf).join(" ");
}
