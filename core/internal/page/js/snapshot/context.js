// Telling apart controls that share a name.

import { pathOf } from "../dom/tree.js";
import { eachLine } from "./lines.js";
import { FINDERS } from "./titles.js";

/** @import { Source } from "./titles.js" */
/** @import { Line } from "./lines.js" */

/** Finding a context takes time, so one read finds no more than this. */
const MOST_CONTEXTS = 300;

/**
 * Where each control's context comes from. A control keeps it when its twins go, and in every kind of view.
 * @type {WeakMap<Element, Source>}
 */
const sources = new WeakMap();

/**
 * Gives a context to controls that share a name and have no row.
 * @param {Line[]} lines
 */
export function tellApart(lines) {
  let left = MOST_CONTEXTS;
  for (const twins of controlsByName(lines)) {
    if (left <= 0) return;
    const fresh = twins.filter((twin) => twin.context === undefined);
    if (!fresh.length) continue;
    for (const twin of fresh) twin.context = sources.get(twin.el)?.() ?? "";
    if (twins.length < 2 || twins.every((twin) => twin.context) || leadToOnePlace(twins)) continue;
    // The twins that were there before may have had no need of a context, and the new ones come first.
    const taken = [...new Set([...fresh, ...twins])].slice(0, left);
    left -= taken.length;
    giveContexts(taken, sharedAncestors(twins));
  }
}

/**
 * Whether el can be said to be in this context, although its line has none or another.
 * @param {Element} el
 * @param {string} context
 */
export function couldBeIn(el, context) {
  return FINDERS.some((find) => find(el, new Set())?.() === context);
}

/**
 * Gives each twin that lacks one the first context that no other has, or else the one that the fewest have.
 * @param {Line[]} twins
 * @param {Set<Element>} shared
 */
function giveContexts(twins, shared) {
  /** @type {Map<Line, {source: Source, context: string, sharers: number}>} */
  const best = new Map();
  const wanting = twins.filter((twin) => !twin.context);
  for (const find of FINDERS) {
    const found = twins.map((twin) => {
      const source = find(twin.el, shared);
      return { twin, source, context: source?.() ?? "" };
    });
    const byContext = Map.groupBy(found, ({ context }) => context);
    for (const { twin, source, context } of found) {
      const sharers = byContext.get(context)?.length ?? 0;
      // A context that all share tells nothing.
      if (source && context && sharers < (best.get(twin)?.sharers ?? twins.length)) {
        best.set(twin, { source, context, sharers });
      }
    }
    if (wanting.every((twin) => best.get(twin)?.sharers === 1)) break;
  }
  for (const twin of wanting) {
    const chosen = best.get(twin);
    if (!chosen) continue;
    twin.context = chosen.context;
    sources.set(twin.el, chosen.source);
  }
}

/**
 * The elements that hold more than one of the twins.
 * @param {Line[]} twins
 */
function sharedAncestors(twins) {
  /** @type {Set<Element>} */
  const once = new Set();
  /** @type {Set<Element>} */
  const shared = new Set();
  for (const { el } of twins) {
    for (const at of pathOf(el)) {
      if (shared.has(at)) break;
      if (once.has(at)) shared.add(at);
      once.add(at);
    }
  }
  return shared;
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
