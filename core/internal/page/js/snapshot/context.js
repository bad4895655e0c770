// Telling apart controls that share a name.

import { surroundings } from "../aria/nearby.js";
import { eachLine } from "./lines.js";

/** @import { Line } from "./lines.js" */

/** Finding a context takes time, so one read finds no more than this. */
const MOST_CONTEXTS = 300;

/**
 * Gives a context to controls that share a name and have no row.
 * @param {Line[]} lines
 */
export function tellApart(lines) {
  let left = MOST_CONTEXTS;
  for (const twins of controlsByName(lines)) {
    if (twins.length < 2 || leadToOnePlace(twins)) continue;
    for (const twin of twins) {
      if (twin.context !== undefined || left === 0) continue;
      twin.context = surroundings(twin.el);
      left--;
    }
    // A context that all share tells nothing.
    if (twins.every((twin) => twin.context === twins[0].context)) {
      for (const twin of twins) twin.context = "";
    }
  }
}

/**
 * The controls outside rows, in groups of one role and name.
 * @param {Line[]} lines
 */
function controlsByName(lines) {
  /** @type {Map<string, Line[]>} */
  const groups = new Map();
  eachLine(lines, (line, ancestors) => {
    if (line.kind !== "control" || line.states === "scrollable") return;
    if (ancestors.some((above) => above.kind === "row")) return;
    const key = `${line.role} ${line.name}`;
    const group = groups.get(key);
    if (group) group.push(line);
    else groups.set(key, [line]);
  });
  return groups.values();
}

/** @param {Line[]} twins */
function leadToOnePlace(twins) {
  const href = twins[0].el.getAttribute("href");
  if (!href || href === "#") return false;
  return twins.every((twin) => twin.el.getAttribute("href") === href);
}
