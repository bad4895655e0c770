// Lines in the form that the Go side reads.

import { idOf, newID } from "../dom/ids.js";
import { isInView } from "./budget.js";
import { eachLine } from "./lines.js";

/** @import { Line } from "./lines.js" */

/**
 * The keys of each element's runs of text.
 * @type {WeakMap<Element, number[]>}
 */
const runKeys = new WeakMap();

/**
 * A line's number, which stays the same from walk to walk.
 * @param {Line} line
 */
export function keyOf({ el, run }) {
  if (run === undefined) return idOf(el);
  const keys = runKeys.get(el) ?? [];
  runKeys.set(el, keys);
  keys[run] ??= newID();
  return keys[run];
}

/**
 * Flattens lines. `order` has the key and depth of each, and `changed` those that the Go side lacks.
 * @param {Line[]} lines
 * @param {WeakMap<Line, string | undefined>} [sent] The lines that it has, each with the context that it had then.
 */
export function pack(lines, sent) {
  /** @type {number[]} */
  const order = [];
  /** @type {object[]} */
  const changed = [];
  eachLine(lines, (line, ancestors) => {
    const key = keyOf(line);
    order.push(key, ancestors.length);
    if (sent?.has(line) && sent.get(line) === line.context) return;
    sent?.set(line, line.context);
    changed.push(packLine(line, key));
  });
  return { order, changed };
}

/**
 * What is empty is undefined, so that JSON leaves it out.
 * @param {Line} line
 * @param {number} key
 */
function packLine(line, key) {
  return {
    key,
    kind: line.kind,
    role: line.role,
    name: line.name,
    value: line.value || undefined,
    whole: line.whole || undefined,
    guessed: (line.guessed && (line.name !== "" || line.kind === "note")) || undefined,
    states: line.states || undefined,
    context: line.context || undefined,
    cells: line.cells || undefined,
    inView: isInView(line) || undefined,
    inline: line.inline,
    modal: line.modal || undefined,
    unread: line.unread,
  };
}
