// Finding the elements that a target names, and saying what they are.

import { nameOf } from "../aria/names.js";
import { isControl } from "../aria/roles.js";
import { queryAll } from "../dom/mutations.js";
import { childrenOf, climb, within } from "../dom/tree.js";
import { elementAt, isShown } from "../dom/view.js";
import { Refusal } from "../refusal.js";
import { allLines, baselineLines } from "../snapshot/baseline.js";
import { tellApart } from "../snapshot/context.js";
import { eachLine } from "../snapshot/lines.js";
import { tidy } from "../text.js";
import { describe, labelOf } from "./describe.js";

/**
 * @param {{css?: string, text?: string, role?: string, name?: string, context?: string}} target
 * @returns {{rank: number, total: number, found: object[]}} The best matches; a lower rank is a better kind of match.
 */
export function find({ css, text, role, name, context }) {
  const ranks = css ? bySelector(css) : role ? byRole(role, name ?? "", context) : byText(text ?? "");
  const rank = ranks.findIndex((elements) => elements.length);
  const elements = [...new Set(ranks[rank] ?? [])];
  return { rank, total: elements.length, found: elements.slice(0, 5).map((el) => describe(el, elements.length > 1)) };
}

/** @param {string} selector */
function bySelector(selector) {
  baselineLines(); // finds new shadow roots
  const all = queryAll(selector);
  return [all.filter(isShown), all];
}

/** @param {string} role @param {string} name @param {string} [context] */
function byRole(role, name, context) {
  /** @type {Element[][]} */
  const ranks = [[], []];
  const lower = name.toLowerCase();
  const lines = allLines();
  if (context) tellApart(lines);
  eachLine(lines, (line, above) => {
    if (line.role !== role || line.name.toLowerCase() !== lower) return;
    if (context && line.context !== context && !above.some((outer) => labelOf(outer) === context)) return;
    ranks[line.name === name ? 0 : 1].push(line.el);
  });
  if (role === "option") ranks.push(queryAll("option").filter((option) => nameOf(option, role) === name));
  return ranks;
}

/** Whole matches beat partial ones, and controls beat other text. @param {string} text */
function byText(text) {
  /** @type {Element[][]} */
  const ranks = [[], [], [], []];
  const wanted = tidy(text).toLowerCase();
  /** @type {Element[]} */
  const borrowers = [];
  eachLine(allLines(), (line) => {
    if (line.kind === "frame" || (line.kind === "structure" && line.role !== "img")) return;
    const shown = (line.cells?.replaceAll(" | ", " ") || line.name).toLowerCase();
    if (line.kind === "control") {
      // The text that a checkbox or an icon borrows its name from is a target itself, if it has an element.
      const borrows = () => /^(checkbox|radio|button|link)$/.test(line.role) && !nameOf(line.el, line.role);
      if (shown === wanted && (line.guessed || borrows())) borrowers.push(line.el);
      else if (shown === wanted) ranks[0].push(line.el);
      // One listener may serve many items, so the click goes to the words.
      else if (shown.includes(wanted)) ranks[2].push(line.role === "clickable" ? innermost(line.el, wanted) : line.el);
      else if (line.el.childNodes.length < 5 && tidy(line.el.textContent ?? "").toLowerCase() === wanted)
        ranks[1].push(line.el);
    } else if (shown.includes(wanted)) {
      const el = innermost(line.el, wanted);
      ranks[shown === wanted || tidy(el.textContent ?? "").toLowerCase() === wanted ? 1 : 3].push(el);
    }
  });
  ranks[1] = ranks[1].map((el) => borrowers.find((control) => within(control, el)) ?? el);
  if (borrowers.length && !ranks[1].length) ranks[1] = borrowers;
  if (ranks.some((found) => found.length)) return ranks;
  // What aria-hidden keeps out of a snapshot is on the screen all the same.
  const unlisted = queryAll('[aria-hidden="true"]').filter(
    (el) =>
      tidy(el.textContent ?? "")
        .toLowerCase()
        .includes(wanted) && isShown(el),
  );
  const says = (/** @type {Element} */ el) =>
    tidy(/** @type {HTMLElement} */ (el).innerText ?? "")
      .toLowerCase()
      .includes(wanted);
  return [...ranks, unlisted.map((el) => innermost(el, wanted)).filter(says)];
}

/** @param {Element} el @param {string} wanted @returns {Element} */
function innermost(el, wanted) {
  for (const child of childrenOf(el)) {
    if (!(child instanceof Element) || !isShown(child)) continue;
    if (
      tidy(child.textContent ?? "")
        .toLowerCase()
        .includes(wanted)
    )
      return innermost(child, wanted);
  }
  return el;
}

/** The element at a point, or the control that it is part of. @param {{x: number, y: number}} point */
export function findAt({ x, y }) {
  const hit = elementAt(x, y);
  if (!hit) throw new Refusal("not_found", `is outside the ${innerWidth}×${innerHeight} viewport`);
  return describe(climb(hit, isControl) ?? hit);
}
