// Widgets made of ARIA roles, which take a value only through keys and clicks.

import { nameOf } from "../aria/names.js";
import { borrowedName } from "../aria/nearby.js";
import { roleOf } from "../aria/roles.js";
import { saysChosen, shownValue, statesOf } from "../aria/states.js";
import { byID, liveElement } from "../dom/ids.js";
import { innerTextOf, parentOf, within } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { Refusal } from "../refusal.js";
import { allLines, baselineLines } from "../snapshot/baseline.js";
import { eachLine } from "../snapshot/lines.js";
import { describe } from "../target/describe.js";
import { comparable, tidy, words } from "../text.js";
import { listChoices, MOST_LISTED } from "./values.js";

/** @import { Line } from "../snapshot/lines.js" */

const OPTION_ROLES = words("option menuitemradio menuitemcheckbox");
/** Many a list has no roles, or is a menu. */
const OPTION_LIKE_ROLES = words("menuitem treeitem clickable");

/**
 * What was on the page before a custom select opened, and so is none of its options.
 * @type {WeakSet<Element>}
 */
let shownBefore = new WeakSet();

/**
 * A slider's or spin button's numbers. JSON turns one that is missing into null.
 * @param {{id: number}} request
 */
export function readStepper({ id }) {
  const el = byID(id);
  /** @param {string} name */
  const number = (name) => Number.parseFloat(el.getAttribute(name) ?? "");
  return { now: number("aria-valuenow"), min: number("aria-valuemin"), max: number("aria-valuemax") };
}

/** @param {Element} group */
export function radiosIn(group) {
  return [...group.querySelectorAll("input[type=radio],[role=radio]")];
}

/**
 * The radio of a group that has this name or value.
 * @param {{id: number, name: string}} request
 */
export function radioNamed({ id, name }) {
  const radios = radiosIn(byID(id));
  const names = radios.map((radio) => nameOf(radio, "radio") || borrowedName(radio));
  const wanted = comparable(name);
  const match =
    radios.find((_, i) => names[i].toLowerCase() === wanted) ??
    radios.find((radio) => radio.getAttribute("value") === name);
  if (match) return describe(match);
  throw new Refusal("not_found", `has no choice ${JSON.stringify(name)}, but ${listChoices(names)}`);
}

export function beforeOpening() {
  shownBefore = new WeakSet();
  eachLine(baselineLines(), (line) => shownBefore.add(line.el));
}

/**
 * The options that a custom select shows, and the one with this name or value.
 * @param {{id: number, name: string}} request
 */
export function shownOptions({ id, name }) {
  const options = optionLines(byID(id));
  const wanted = tidy(name);
  const match =
    options.find((line) => line.name === wanted) ??
    options.find((line) => line.name.toLowerCase() === wanted.toLowerCase()) ??
    options.find(({ el }) => (el.getAttribute("data-value") ?? el.getAttribute("value")) === wanted);
  return {
    match: match ? describe(match.el) : null,
    chosen: match !== undefined && isOneOfSeveralChosen(match),
    isLink: Boolean(match?.el.closest("a[href]") ?? match?.el.querySelector("a[href]")),
    names: options.slice(0, MOST_LISTED).map((line) => line.name),
  };
}

/**
 * A click on such an option would take it out of the choice.
 * @param {Line} option
 */
function isOneOfSeveralChosen(option) {
  const states = option.states ?? "";
  if (!OPTION_ROLES.has(option.role) && /\bchecked\b/.test(states)) return true;
  return saysChosen(states) && option.el.closest("[aria-multiselectable=true]") !== null;
}

/**
 * The lines that may be a custom select's options, the likeliest first.
 * @param {Element} select
 */
function optionLines(select) {
  // Another list on the page may have an option of the same name.
  const list = roleOf(select) === "listbox" ? select : select.ariaControlsElements?.[0];
  /** @type {Line[]} */
  const options = [];
  /** @type {Line[]} */
  const others = [];
  eachLine(allLines(), (line) => {
    if (line.el === select || (list && !within(line.el, list))) return;
    const couldBeOurs = list || !shownBefore.has(line.el);
    if (OPTION_ROLES.has(line.role)) options.push(line);
    else if (OPTION_LIKE_ROLES.has(line.role) && couldBeOurs) others.push(line);
    else if (line.role === "link" && list) others.push(line);
  });
  return [...options, ...others];
}

/**
 * What a custom select and one of its options show. If a click leaves this as it was, nothing was chosen.
 * @param {{id: number, option: number}} request
 */
export function choiceState({ id, option }) {
  const select = liveElement(id);
  const item = liveElement(option);
  if (!select || !item) return "";
  if (!isShown(item) || saysChosen(statesOf(item))) return "";
  const around = innerTextOf(parentOf(select) ?? select);
  return JSON.stringify([shownValue(select, roleOf(select)), statesOf(select), item.outerHTML, around]);
}
