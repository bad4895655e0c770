// A value that is split over a row of boxes, as one-time codes, card numbers and dates are.

import { isTextField } from "../aria/roles.js";
import { passwordFields } from "../aria/secrets.js";
import { liveElement } from "../dom/ids.js";
import { parentOf } from "../dom/tree.js";
import { focused, isShown } from "../dom/view.js";
import { delay, nextFrame } from "../dom/wait.js";

/** How many elements up from a box its row may be. */
const DEEPEST_BOX = 4;
const FEWEST_CODE_BOXES = 4;
const WIDEST_CODE_BOX = 80;

/**
 * The boxes of a row, from this one on.
 * @param {Element} first
 * @returns {HTMLInputElement[]}
 */
function rowFrom(first) {
  if (!(first instanceof HTMLInputElement)) return [];
  const { top, bottom } = first.getBoundingClientRect();
  /** @param {HTMLInputElement} box */
  const isBeside = (box) => {
    const other = box.getBoundingClientRect();
    return isTextField(box) && isShown(box) && other.top < bottom && other.bottom > top;
  };
  let row = [first];
  let group = parentOf(first);
  for (let depth = 0; group && depth < DEEPEST_BOX; depth++) {
    const inputs = [...group.querySelectorAll("input")];
    if (inputs.length > 40) break;
    const rest = inputs.slice(inputs.indexOf(first) + 1).filter(isBeside);
    row = [first, ...rest];
    group = parentOf(group);
  }
  return row;
}

/**
 * Whether el may be the first of several boxes, so that its keys should come one at a time.
 * @param {Element} el
 */
export function startsRow(el) {
  if (!(el instanceof HTMLInputElement)) return false;
  if (el.maxLength === 1) return true;
  const isShort = el.maxLength > 0 && el.maxLength <= 5;
  if (isShort) return rowFrom(el).length > 1;
  return isNarrow(el) && rowFrom(el).filter(isNarrow).length >= FEWEST_CODE_BOXES;
}

/** @param {Element} box */
function isNarrow(box) {
  return box.getBoundingClientRect().width <= WIDEST_CODE_BOX;
}

/**
 * What a row holds from a box on, one entry a box.
 * @param {Element} first
 */
export function rowContents(first) {
  const row = rowFrom(first);
  return row.length > 1 ? row.map((box) => box.value) : undefined;
}

/**
 * Readies a row for its next key. The page gets a moment to move the focus on. If it leaves that to the user and a
 * one-character box is full, the focus is moved for it.
 * @param {{id: number, box: number}} request box is the place in the row of the box that took the last key.
 * @returns {Promise<number>} The place of the box that takes the next key, or -1 if the focus has left the row.
 */
export async function nextBox({ id, box }) {
  await nextFrame();
  await delay(0);
  const first = liveElement(id);
  // A row that is drawn again after each key keeps the focus in the right box.
  if (!first) return isTextField(focused()) ? box + 1 : -1;
  const row = rowFrom(first);
  const last = row[box];
  if (last && focused() === last && last.maxLength === 1 && last.value) {
    if (row[box + 1]?.maxLength !== 1) return -1;
    row[box + 1].focus();
  }
  const next = row.indexOf(/** @type {HTMLInputElement} */ (focused()));
  if (next > box) {
    row[next].select();
    if (passwordFields.has(first)) passwordFields.add(row[next]);
  }
  return next;
}
