// Targets that a person would write for an element, each checked to match it alone.

import { NAME_LIMIT } from "../aria/names.js";
import { attribute } from "../dom/tree.js";
import { allLines, baselineLines, baselineReader } from "../snapshot/baseline.js";
import { cssString, roleAndName } from "../text.js";
import { findPlace } from "./describe.js";
import { bestMatches } from "./find.js";
import { locatorOf } from "./locator.js";

/** @import { Line } from "../snapshot/lines.js" */
/** @import { Target } from "./find.js" */

const MOST_TARGETS = 5;
const MOST_SCOPES = 4;
/** Reading a page with more elements would slow every action, so only selectors are checked there. */
const MOST_ELEMENTS = 10_000;
const LONGEST_TEXT = 80;
const NAMING_ATTRIBUTES = ["name", "aria-label", "placeholder", "title", "for", "href"];
/** Attributes such as data-tab or data-action. Other data may be state, or a secret. */
const NAMING_DATA = /^data-(action|command|field|name|role|tab|target|type)(-[a-z]+)?$/;
/** Class names that say how something looks. */
const STYLE_CLASS = /^(tw|[whpmd]|[pm][xytblrse]|bg|text|font|flex|grid|gap|items|justify|border|rounded|col)(-|$)/;
/** Where the counts, ids and times in a row's name begin. */
const VOLATILE =
  /\S*\d|\b(now|yesterday|(an?|last) \w+ ago|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\.? \d)|…/i;
/** Class names that are made up by a build, or come and go with the element's state. */
const PASSING_CLASS =
  /\d\w|[-_]\d|[A-Z].*[A-Z].*[A-Z]|[^\w-]|active|selected|focus|hover|open|visible|disabled|checked|loading|^ng-|^is-/;

/**
 * Returns a function that gives an element's targets, the most readable first.
 * @param {Line[]} [baseline] Given if the page has just been read.
 */
export function uniqueNamer(baseline = baselineLines()) {
  const lines = affordableLines(baseline);
  return (/** @type {Element} */ el) => {
    /** @type {Set<string>} */
    const unique = new Set();
    for (const target of candidates(el, lines)) {
      const matches = bestMatches(target, lines);
      if (matches.length === 1 && matches[0] === el) unique.add(written(target));
      if (unique.size === MOST_TARGETS) break;
    }
    return [...unique];
  };
}

/**
 * Says of each target whether it matches anything in this document.
 * @param {Target[]} targets
 */
export function anyMatches(targets) {
  const lines = allLines();
  return targets.map((target) => bestMatches(target, lines).length > 0);
}

/** @param {Line[]} baseline */
function affordableLines(baseline) {
  if (!baselineReader()?.partial) return baseline;
  return document.getElementsByTagName("*").length > MOST_ELEMENTS ? [] : allLines();
}

/**
 * @param {Element} el
 * @param {Line[]} lines
 * @returns {Generator<Target>}
 */
function* candidates(el, lines) {
  const { line, above } = findPlace(el, lines);
  const locator = locatorOf(el);
  const named = line?.name && line.name.length <= NAME_LIMIT && line.kind !== "text";
  const byName = named ? [{ role: line.role, name: line.name }] : [];
  const within = (/** @type {string[]} */ contexts) =>
    byName.flatMap((target) => contexts.map((context) => ({ ...target, context })));
  const around = above.filter((outer) => outer.name).reverse();

  if (!line?.guessed) yield* byName;
  if (locator.test_id) yield { css: locator.test_id };
  yield* within(around.filter((outer) => outer.kind === "row").flatMap(contextsOf));
  if (!line?.guessed) yield* within(around.filter((outer) => outer.kind !== "row").flatMap(contextsOf));
  if (line?.kind === "text" && line.name.length <= LONGEST_TEXT) yield { text: line.name };
  const id = attribute(el, "id");
  if (id) yield { css: `#${CSS.escape(id)}` };
  const marks = marksOf(el);
  for (const css of marks) yield { css };
  if (line?.guessed) yield* byName;
  if (line?.context) yield* within([line.context]);
  const classes = classesOf(el);
  for (const css of classes) yield { css };
  for (const scope of scopesOf(el)) {
    for (const css of [el.localName, ...marks, ...classes]) yield { css: `${scope} ${css}` };
  }
  if (!locator.shadow.length) yield { css: locator.css };
}

/**
 * A line as a context: first by the words that will last, then in full.
 * @param {Line} line
 */
function contextsOf({ role, name }) {
  const lasting = name.slice(0, Math.max(name.search(VOLATILE), 0)).trim();
  const names = /\p{L}/u.test(lasting) ? [`${lasting} *`, name] : [name];
  return names.map((text) => roleAndName(role, text));
}

/**
 * Selectors by the attributes that say what an element is for.
 * @param {Element} el
 */
function marksOf(el) {
  const tag = CSS.escape(el.localName);
  const marks = [];
  const data = Element.prototype.getAttributeNames.call(el).filter((name) => NAMING_DATA.test(name));
  for (const name of [...NAMING_ATTRIBUTES, ...data]) {
    const value = attribute(el, name);
    // An address with parameters may hold a token.
    if (value && value.length <= LONGEST_TEXT && !/\?|^#$|^javascript:/.test(value)) {
      marks.push(`${tag}[${name}=${cssString(value)}]`);
    }
  }
  const choice = el.matches("input[type=radio],input[type=checkbox]") && attribute(el, "value");
  if (choice) marks.push(`${marks[0] ?? tag}[value=${cssString(choice)}]`);
  return marks;
}

/** @param {Element} el */
function classesOf(el) {
  const lasting = (attribute(el, "class") ?? "")
    .split(/\s+/)
    .filter((name) => name && !PASSING_CLASS.test(name) && !STYLE_CLASS.test(name));
  // The longer a name, the more it tends to say.
  lasting.sort((a, b) => b.length - a.length);
  return lasting.slice(0, 2).map((name) => `${CSS.escape(el.localName)}.${CSS.escape(name)}`);
}

/**
 * Selectors for what is around el, the nearest first, up to the first with an id.
 * @param {Element} el
 */
function scopesOf(el) {
  const scopes = [];
  for (let at = el.parentElement; at && scopes.length < MOST_SCOPES; at = at.parentElement) {
    const id = attribute(at, "id");
    if (id) return [...scopes, `#${CSS.escape(id)}`];
    scopes.push(...classesOf(at).slice(0, 1));
  }
  return scopes;
}

/** @param {Target} target */
function written({ css, text, role, name, context }) {
  if (text) return `text=${text.startsWith('"') ? JSON.stringify(text) : text}`;
  if (!role) return css ?? "";
  return roleAndName(role, name ?? "") + (context ? ` in ${context}` : "");
}
