// The reads that the Go side asks for.

import { CONTROL_ROLES, CONTROL_SELECTOR, internals } from "../aria/roles.js";
import { byID } from "../dom/ids.js";
import { closedRoots, rootOf } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { tidy } from "../text.js";
import { baseline, baselineLines, restartBaseline } from "./baseline.js";
import { forgetBlame, takeCauses } from "./blame.js";
import { tellApart } from "./context.js";
import { doubtful } from "./doubtful.js";
import { eachLine, matching } from "./lines.js";
import { pack } from "./pack.js";
import { Sieve } from "./sieve.js";
import { takeToasts, toasts } from "./toasts.js";
import { Reader } from "./walk.js";

/** @import { Line } from "./lines.js" */

/** @type {WeakMap<Line, string | undefined>} */
let sentLines = new WeakMap();
let readVersion = 0;
/** A read that the Go side may have stopped waiting for, as when a dialog opens. @type {Unclaimed | undefined} */
let unclaimed;

/** @typedef {{version: number, removedUnread: number, causes: ReturnType<typeof takeCauses>, toasts: ReturnType<typeof takeToasts>}} Unclaimed */

function pageFacts() {
  return { url: location.href, title: document.title, width: innerWidth, height: innerHeight, doubtful: doubtful.size };
}

/**
 * Reads the lines that diffs are made from.
 * @param {{since: number, allowance?: number, textCounts?: boolean, adopt?: boolean}} request
 *   An allowance starts afresh. since is the version that the Go side holds.
 */
export function read({ since, allowance, textCounts, adopt }) {
  if (allowance) {
    restartBaseline(allowance, textCounts);
    forgetBlame();
  }
  if (since !== readVersion) sentLines = new WeakMap();
  const lines = baselineLines(adopt);
  tellApart(lines);
  const memory = baseline?.memory;
  const missed = unclaimed && since < unclaimed.version ? unclaimed : undefined;
  const removedUnread = (missed?.removedUnread ?? 0) + (memory?.removedUnread ?? 0);
  if (memory) memory.removedUnread = 0;
  unclaimed = undefined;
  return {
    ...pageFacts(),
    ...pack(lines, sentLines),
    version: ++readVersion,
    partial: baseline?.partial,
    unread: allowance && baseline?.partial ? countUnread(lines, baseline.hidden) : undefined,
    removedUnread,
    causes: { ...missed?.causes, ...takeCauses(lines) },
    toasts: [...(missed?.toasts ?? []), ...takeToasts()],
  };
}

/** A read whose news is told again if it does not arrive. @param {Parameters<typeof read>[0]} request */
export function readAhead(request) {
  const lines = read(request);
  unclaimed = lines;
  return lines;
}

/** Counts by selector what the budget left out. @param {Line[]} lines @param {Element[]} hidden */
function countUnread(lines, hidden) {
  let controls = document.querySelectorAll(CONTROL_SELECTOR).length;
  for (const el of hidden)
    controls -= el.querySelectorAll(CONTROL_SELECTOR).length + Number(el.matches(CONTROL_SELECTOR));
  eachLine(lines, (line) => {
    if (line.kind === "control" && line.el.matches(CONTROL_SELECTOR)) controls--;
  });
  return { controls: Math.max(controls, 0), rows: document.getElementsByTagName("tr").length };
}

/**
 * Reads a part of the page, or all of it, and leaves the baseline alone.
 * @param {{id?: number, query?: string, viewport?: boolean}} request
 */
export function look({ id, query, viewport }) {
  const root = id ? byID(id) : document.documentElement;
  const wanted = query?.toLowerCase().split(/\s+/).filter(Boolean);
  /** @param {Sieve} [sieve] */
  const search = (sieve) => {
    const all = root ? new Reader({ allowance: viewport ? 0 : Infinity, sieve }).walk(root) : [];
    return wanted?.length ? matching(all, wanted) : all;
  };
  const sieve = wanted?.length && !viewport ? new Sieve(wanted) : undefined;
  let lines = search(sieve);
  if (sieve?.spoils(lines)) lines = search();
  tellApart(lines);
  return { ...pageFacts(), ...pack(lines) };
}

/** @param {ShadowRoot} root */
export function adoptRoot(root) {
  closedRoots.set(root.host, root);
  baseline?.memory?.invalidate(root.host, true);
}

/** @param {{id: number, role: string, name: string}} found */
export function adoptInternals({ id, role, name }) {
  if (!CONTROL_ROLES.has(role)) return false;
  internals.set(byID(id), { role, name });
  baseline?.memory?.invalidate(byID(id), true);
  return true;
}

/** Whether the frame shows this text, in any case. @param {{text: string}} request */
export function showsText({ text }) {
  const wanted = tidy(text).toLowerCase();
  const has = (/** @type {string | undefined} */ shown) =>
    tidy(shown ?? "")
      .toLowerCase()
      .includes(wanted);
  if (document.body && isShown(document.body) && has(document.body.innerText)) return true;
  // innerText stops at shadow roots and leaves out the values of fields.
  let found = false;
  eachLine(baselineLines(), (line) => {
    if (line.kind === "control") found ||= has(line.value) || (rootOf(line.el) !== document && has(line.name));
    else if (line.kind !== "structure" && line.kind !== "frame") found ||= has(line.cells || line.name);
  });
  return found;
}
