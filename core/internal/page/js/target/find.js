// Finding the elements that a target names.

import { nameOf } from "../aria/names.js";
import { formerName } from "../aria/nearby.js";

import { isControl, isEditor, isNativeField } from "../aria/roles.js";
import { queryAll } from "../dom/mutations.js";
import { childrenOf, climb, innerTextOf, within } from "../dom/tree.js";
import { elementAt, isShown } from "../dom/view.js";
import { Refusal } from "../refusal.js";
import { allLines, baselineLines, isUnseen } from "../snapshot/baseline.js";
import { couldBeIn, tellApart } from "../snapshot/context.js";
import { eachLine } from "../snapshot/lines.js";
import { comparable, roleAndName, withoutUndrawn, words } from "../text.js";
import { describe } from "./describe.js";
import { wildcard, wildName } from "./wildcard.js";

/** @import { Line } from "../snapshot/lines.js" */

/** @typedef {{css?: string, text?: string, role?: string, name?: string, context?: string}} Target */

const MOST_DESCRIBED = 5;
/** Roles whose lines may have a name from the text beside them. */
const BORROWING_ROLES = words("checkbox radio button link clickable");

/**
 * @param {Target} target
 * @returns {{rank: number, total: number, found: object[]}} The best matches. A lower rank is a better kind of match.
 */
export function find(target) {
  const ranks = matchesOf(target);
  const rank = ranks.findIndex((elements) => elements.length);
  const elements = [...new Set(ranks[rank] ?? [])];
  const ambiguous = elements.length > 1;
  const found = elements.slice(0, MOST_DESCRIBED).map((el) => describe(el, ambiguous));
  return { rank, total: elements.length, found };
}

/**
 * The elements that find would count, given the page's lines.
 * @param {Target} target
 * @param {Line[]} lines
 */
export function bestMatches(target, lines) {
  return [...new Set(matchesOf(target, lines).find((elements) => elements.length))];
}

/**
 * @param {Target} target
 * @param {Line[]} [lines]
 * @returns {Element[][]} The matches of each rank, the best first.
 */
function matchesOf(target, lines) {
  const { css, text, role } = target;
  if (css) return bySelector(css, lines);
  lines ??= allLines();
  if (!role) return byText(text ?? "", lines);
  const name = withoutUndrawn(target.name ?? "");
  const context = withoutUndrawn(target.context ?? "");
  const ranks = byRole(role, name, context, lines);
  return (name + context).includes("*") ? [...ranks, byPattern(role, name, context, lines)] : ranks;
}

/**
 * @param {string} role
 * @param {string} name
 * @param {string} context
 * @param {Line[]} lines
 */
function byPattern(role, name, context, lines) {
  const isName = wildName(name);
  const isContext = wildcard(context || "*");
  /** @type {Element[]} */
  const found = [];
  eachLine(lines, (line, above) => {
    if (line.role !== role || (line.name !== name && !isName(line.name))) return;
    const contexts = [line.context ?? "", ...above.map((outer) => roleAndName(outer.role, outer.name))];
    if (contexts.some(isContext)) found.push(line.el);
  });
  return found;
}

/**
 * @param {string} selector
 * @param {Line[]} [lines] Given if the page has just been read.
 */
function bySelector(selector, lines) {
  if (!lines) baselineLines(); // finds new shadow roots
  const all = queryAll(selector);
  return [all.filter((el) => isShown(el) && !isUnseen(el)), all];
}

/**
 * @param {string} role
 * @param {string} name
 * @param {string} context
 * @param {Line[]} lines
 */
function byRole(role, name, context, lines) {
  if (context) tellApart(lines);
  const lower = name.toLowerCase();
  /** @type {{line: Line, placed: boolean}[]} */
  const candidates = [];
  eachLine(lines, (line, above) => {
    if (line.role !== role || (line.name.toLowerCase() !== lower && !line.guessed)) return;
    candidates.push({ line, placed: !context || hasContext(line, above, context) });
  });
  const named = candidates.filter(({ line }) => line.name.toLowerCase() === lower);
  const placed = named.filter((candidate) => candidate.placed).map(({ line }) => line);
  const ranks = [placed.filter((line) => line.name === name), placed].map((found) => found.map((line) => line.el));
  if (placed.length) return ranks;
  // The options of a native select have no lines.
  ranks.push(role === "option" ? queryAll("option").filter((option) => nameOf(option, role) === name) : []);
  // A recording may have a guess or a context that is made differently today.
  const former = candidates.filter(({ line, placed }) => {
    if (line.name.toLowerCase() !== lower && formerName(line.el) !== name) return false;
    return placed || couldBeIn(line.el, context ?? "");
  });
  return [...ranks, former.map(({ line }) => line.el)];
}

/**
 * @param {Line} line
 * @param {Line[]} above
 * @param {string} context
 */
function hasContext(line, above, context) {
  return line.context === context || above.some((outer) => roleAndName(outer.role, outer.name) === context);
}

/**
 * @typedef {object} TextMatches
 * @property {Element[]} wholeControls
 * @property {Element[]} wholeTexts
 * @property {Element[]} partialControls
 * @property {Element[]} partialTexts
 * @property {Element[]} partialGuesses Controls whose guessed name holds the text.
 * @property {Element[]} borrowers Controls that have the text as their name only because it is beside them.
 */

/**
 * Whole matches beat partial ones, and controls beat other text.
 * @param {string} text
 * @param {Line[]} lines
 */
function byText(text, lines) {
  const wanted = comparable(text);
  /** @type {TextMatches} */
  const matches = {
    wholeControls: [],
    wholeTexts: [],
    partialControls: [],
    partialTexts: [],
    partialGuesses: [],
    borrowers: [],
  };
  eachLine(lines, (line) => {
    if (line.kind === "frame" || (line.kind === "structure" && line.role !== "img")) return;
    const shown = comparable(line.cells?.replaceAll(" | ", " ") || line.name);
    if (line.kind === "control") matchControl(line, shown, wanted, matches);
    else if (shown.includes(wanted)) matchText(line, shown, wanted, matches);
  });
  // The text that a checkbox or an icon borrows its name from is a target itself, if it has an element.
  const { borrowers } = matches;
  const wholeTexts = matches.wholeTexts.map((el) => borrowers.find((control) => within(control, el)) ?? el);
  const ranks = [
    matches.wholeControls,
    wholeTexts.length ? wholeTexts : borrowers,
    matches.partialControls,
    matches.partialTexts,
    matches.partialGuesses,
  ];
  if (ranks.some((found) => found.length)) return ranks;
  return [...ranks, byUnlistedText(wanted), byEditedText(wanted)];
}

/**
 * @param {Line} line
 * @param {string} shown
 * @param {string} wanted
 * @param {TextMatches} matches
 */
function matchControl(line, shown, wanted, matches) {
  const { el, role } = line;
  if (shown === wanted) {
    if (line.guessed && BORROWING_ROLES.has(role)) matches.borrowers.push(el);
    else matches.wholeControls.push(el);
  } else if (shown.includes(wanted)) {
    // One listener may serve many items, so the click goes to the words.
    if (line.guessed && role !== "clickable") matches.partialGuesses.push(el);
    else matches.partialControls.push(role === "clickable" ? innermostWith(el, wanted) : el);
  } else if (showsOnly(line, wanted)) {
    matches.wholeTexts.push(el);
  } else if (line.whole && el.firstElementChild && comparable(line.whole).includes(wanted)) {
    matches.partialTexts.push(innermostWith(el, wanted));
  }
}

/**
 * @param {Line} line
 * @param {string} shown
 * @param {string} wanted
 * @param {TextMatches} matches
 */
function matchText(line, shown, wanted, matches) {
  const el = innermostWith(line.el, wanted);
  if (shown === wanted || comparable(el.textContent) === wanted) matches.wholeTexts.push(el);
  else matches.partialTexts.push(el);
}

/**
 * Whether this is all the text on a control whose name is something else.
 * @param {Line} line
 * @param {string} wanted
 */
function showsOnly({ el, role, value }, wanted) {
  if (role === "combobox" && !isNativeField(el) && comparable(value) === wanted) return true;
  return el.childNodes.length < 5 && comparable(el.textContent) === wanted;
}

/**
 * What aria-hidden keeps out of a snapshot is on the screen all the same.
 * @param {string} wanted
 */
function byUnlistedText(wanted) {
  return queryAll('[aria-hidden="true"]')
    .filter((el) => comparable(el.textContent).includes(wanted) && isShown(el))
    .map((el) => innermostWith(el, wanted))
    .filter((el) => comparable(innerTextOf(el)).includes(wanted));
}

/**
 * An editor's text is its value, and has no lines.
 * @param {string} wanted
 */
function byEditedText(wanted) {
  return queryAll("[contenteditable]")
    .filter((el) => isEditor(el) && isShown(el) && comparable(el.textContent).includes(wanted))
    .map((el) => innermostWith(el, wanted));
}

/**
 * The smallest shown element in el that holds all of the text.
 * @param {Element} el
 * @param {string} wanted
 * @returns {Element}
 */
function innermostWith(el, wanted) {
  for (const child of childrenOf(el)) {
    if (!(child instanceof Element) || !isShown(child)) continue;
    if (comparable(child.textContent).includes(wanted)) return innermostWith(child, wanted);
  }
  return el;
}

/**
 * The element at a point, or the control that it is part of.
 * @param {{x: number, y: number}} point
 */
export function findAt({ x, y }) {
  const hit = elementAt(x, y);
  if (!hit) throw new Refusal("not_found", `is outside the ${innerWidth}×${innerHeight} viewport`);
  return describe(climb(hit, isControl) ?? hit);
}
