// Lines in the form that the Go side reads.

import { idOf, newID } from "../dom/ids.js";
import { eachLine, isInView } from "./lines.js";

/** @import { Line } from "./lines.js" */

/** @type {WeakMap<Element, number[]>} */
const runKeys = new WeakMap();

/** A number that stays the same from walk to walk. @param {Line} line */
export function keyOf({ el, run }) {
  if (run === undefined) return idOf(el);
  const keys = runKeys.get(el) ?? [];
  runKeys.set(el, keys);
  keys[run] ??= newID();
  return keys[run];
}

/**
 * Flattens lines for the Go side. One that is in sent goes as its key alone.
 * @param {Line[]} lines @param {WeakMap<Line, string | undefined>} [sent] Each line with its context then.
 */
export function pack(lines, sent) {
  /** @type {number[]} Key and depth of each line. */
  const order = [];
  /** @type {object[]} */
  const changed = [];
  eachLine(lines, (line, ancestors) => {
    const key = keyOf(line);
    order.push(key, ancestors.length);
    if (sent?.has(line) && sent.get(line) === line.context) return;
    sent?.set(line, line.context);
    changed.push({
      key,
      kind: line.kind,
      role: line.role,
      name: line.name,
      value: line.value || undefined,
      states: line.states || undefined,
      context: line.context || undefined,
      cells: line.cells || undefined,
      inView: isInView(line) || undefined,
      inline: line.inline,
      modal: line.modal || undefined,
      unread: line.unread,
    });
  });
  return { order, changed };
}
