// What the human can mark for a note besides a control: text, a region, a container.

import { nameOf } from "../aria/names.js";
import { isControl, roleOf } from "../aria/roles.js";
import { byID, liveElement } from "../dom/ids.js";
import { climb } from "../dom/tree.js";
import { elementAt, isShown } from "../dom/view.js";
import { tagOf } from "../features/markup.js";
import { eachLine } from "../snapshot/lines.js";
import { keyOf } from "../snapshot/pack.js";
import { Reader } from "../snapshot/walk.js";
import { describe } from "../target/describe.js";

/** White space and case are not the same in the tree as in the DOM. @param {string | null} text */
function bare(text) {
  return (text ?? "").replace(/\s+/g, "").toLowerCase();
}

/** A run of text has a key of its own, which leads to no element. @param {number} key */
function elementOfLine(key) {
  /** @type {Element | undefined} */
  let found = liveElement(key);
  if (found) return found;
  eachLine(new Reader({ allowance: Infinity }).walk(document.documentElement), (line) => {
    if (line.run !== undefined && keyOf(line) === key) found = line.el;
  });
  return found ?? byID(key);
}

/** @param {{id: number, text: string}} request */
export function describeHolder({ id, text }) {
  const wanted = bare(text);
  const holds = (/** @type {Element} */ el) => bare(el.textContent).includes(wanted);
  const start = elementOfLine(id);
  let holder = climb(start, holds) ?? start;
  for (;;) {
    const inner = [...holder.children].find((child) => holds(child) && isShown(child));
    if (!inner) return describe(holder);
    holder = inner;
  }
}

/** @param {{x: number, y: number, width: number, height: number}} region */
export function describeAround({ x, y, width, height }) {
  // A drag by hand is not exact.
  const slack = Math.min(8, width / 4, height / 4);
  const holder = climb(elementAt(x + width / 2, y + height / 2), (el) => {
    const box = el.getBoundingClientRect();
    const across = box.left <= x + slack && box.right >= x + width - slack;
    return across && box.top <= y + slack && box.bottom >= y + height - slack;
  });
  return describe(holder ?? document.body ?? document.documentElement);
}

/** @param {{id: number}} request */
export function containerOf({ id }) {
  const el = byID(id);
  const role = roleOf(el);
  const children = [...el.children].filter(isShown);
  if (!children.length || isControl(el) || (role && nameOf(el, role))) return "";
  const hasOwnText = [...el.childNodes].some((node) => node instanceof Text && node.data.trim());
  const hasBlocks = children.some((child) => !getComputedStyle(child).display.startsWith("inline"));
  const isRunningText = !hasBlocks && (hasOwnText || children.length === 1);
  return isRunningText ? "" : `${tagOf(el)} of ${children.length} element${children.length > 1 ? "s" : ""}`;
}
