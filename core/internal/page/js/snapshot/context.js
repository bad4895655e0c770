// Telling apart controls that share a name.

import { nameOf } from "../aria/names.js";
import { BORROWED_LIMIT, surroundings } from "../aria/nearby.js";
import { plainText } from "../aria/plaintext.js";
import { roleOf } from "../aria/roles.js";
import { isWholePage, parentOf, pathOf } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { roleAndName } from "../text.js";
import { eachLine } from "./lines.js";

/** @import { Line } from "./lines.js" */

/** Finding a context takes time, so one read finds no more than this. */
const MOST_CONTEXTS = 300;
const MOST_SIBLINGS = 20;
const HEADING_SELECTOR = "h1,h2,h3,h4,h5,h6,[role=heading],legend,caption,figcaption,dt";

/**
 * Where each control's context comes from. A control keeps it when its twins go, and in every kind of view.
 * @type {WeakMap<Element, () => string>}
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
    if (twins.length < 2 || leadToOnePlace(twins)) {
      for (const twin of fresh) twin.context = contextOf(twin.el);
      continue;
    }
    // A control that was alone needs a context once a twin comes.
    const wanting = [...fresh, ...twins.filter((twin) => twin.context === "")].slice(0, left);
    left -= wanting.length;
    findSources(wanting, twins);
    for (const twin of wanting) twin.context = contextOf(twin.el);
    dropIfAllAlike(twins);
  }
}

/** @param {Element} el */
function contextOf(el) {
  return sources.get(el)?.() ?? "";
}

/**
 * A context that all share tells nothing.
 * @param {Line[]} twins
 */
function dropIfAllAlike(twins) {
  const contexts = twins.map((twin) => twin.context).filter((context) => context !== undefined);
  if (contexts.length < 2 || new Set(contexts).size > 1) return;
  for (const twin of twins) {
    twin.context = "";
    sources.delete(twin.el);
  }
}

/**
 * Whether el can be said to be in this context, although its line has none or another.
 * @param {Element} el
 * @param {string} context
 */
export function couldBeIn(el, context) {
  const source = titleSource(el, new Set());
  return source?.() === context || surroundings(el) === context;
}

/**
 * @param {Line[]} wanting
 * @param {Line[]} twins All of that name.
 */
function findSources(wanting, twins) {
  const shared = sharedAncestors(twins);
  for (const { el } of wanting) {
    if (!contextOf(el)) sources.set(el, titleSource(el, shared) ?? (() => surroundings(el)));
  }
  // Twins under one heading may have different text around them.
  const byContext = Map.groupBy(wanting, ({ el }) => contextOf(el));
  for (const alike of byContext.values()) {
    if (alike.length < 2 || new Set(alike.map(({ el }) => surroundings(el))).size < 2) continue;
    for (const { el } of alike) sources.set(el, () => surroundings(el));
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
 * The nearest label or heading that is el's alone.
 * @param {Element} el
 * @param {Set<Element>} shared
 */
function titleSource(el, shared) {
  let from = el;
  for (let at = parentOf(el); at; at = parentOf(at)) {
    const box = at;
    const isOwn = !shared.has(box) && !isWholePage(box);
    const role = isOwn ? roleOf(box) : "";
    if (role && nameOf(box, role)) return () => roleAndName(role, nameOf(box, role));
    const heading = headingBefore(from) ?? (isOwn ? headingIn(box, el) : undefined);
    if (heading) return () => (heading.isConnected ? roleAndName("group", plainText(heading, BORROWED_LIMIT)) : "");
    if (!isOwn) break;
    from = box;
  }
  return null;
}

/**
 * The nearest heading among the siblings before el.
 * @param {Element} el
 */
function headingBefore(el) {
  let at = el.previousElementSibling;
  for (let steps = 0; at && steps < MOST_SIBLINGS; steps++) {
    if (at.matches(HEADING_SELECTOR) && isTelling(at)) return at;
    at = at.previousElementSibling;
  }
  return undefined;
}

/**
 * The last heading in a box that comes before el, or else the first.
 * @param {Element} box
 * @param {Element} el
 */
function headingIn(box, el) {
  const headings = [...box.querySelectorAll(HEADING_SELECTOR)].slice(0, MOST_SIBLINGS).filter(isTelling);
  const before = headings.findLast((heading) => heading.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING);
  return before ?? headings[0];
}

/** @param {Element} heading */
function isTelling(heading) {
  return isShown(heading) && plainText(heading, BORROWED_LIMIT) !== "";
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
