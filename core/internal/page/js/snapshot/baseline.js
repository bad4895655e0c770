// The lines that diffs are made from, kept up to date as the page changes.

import { hookState } from "../action/hook.js";
import { internals } from "../aria/roles.js";
import { CONTROL_ROLES } from "../aria/vocabulary.js";
import { byID } from "../dom/ids.js";
import { overhear } from "../dom/listeners.js";
import { observeRoot, onMutations } from "../dom/mutations.js";
import { climb, closedRoots, parentOf } from "../dom/tree.js";
import { words } from "../text.js";
import { blame, blameInput } from "./blame.js";
import { tellApart } from "./context.js";
import { suspectToast } from "./toasts.js";
import { Reader } from "./walk.js";

/** Attributes that change what everything below an element is. */
const DEEP_ATTRIBUTES = words("aria-hidden inert role aria-disabled disabled open contenteditable slot name");
/** How many lines beyond the viewport are read if no view has said how many. */
const DEFAULT_ALLOWANCE = 120;

/**
 * The reader whose lines the Go side holds as the agent's baseline.
 * @type {Reader | null}
 */
let baseline = null;

/**
 * Starts afresh with a new budget.
 * @param {number} allowance
 * @param {boolean} [textCounts]
 */
export function restartBaseline(allowance, textCounts) {
  baseline = new Reader({ allowance, textCounts, remember: true });
  observeRoot(document);
  return baseline;
}

export function baselineReader() {
  return baseline ?? restartBaseline(DEFAULT_ALLOWANCE);
}

/** @param {boolean} [adopt] Also read what has scrolled into view. */
export function baselineLines(adopt = false) {
  const reader = baselineReader();
  return document.documentElement ? reader.walk(document.documentElement, adopt) : [];
}

/**
 * The baseline's lines, each with its context.
 * @param {boolean} [adopt]
 */
export function linesInContext(adopt = false) {
  const lines = baselineLines(adopt);
  tellApart(lines);
  return lines;
}

/** Every line of the page, as cheaply as they can be had. */
export function allLines() {
  const lines = baselineLines();
  return baselineReader().partial ? new Reader({}).walk(document.documentElement) : lines;
}

/** @param {MutationRecord[]} records */
function applyMutations(records) {
  const memory = baseline?.memory;
  if (!memory) return;
  const { cause } = hookState();
  for (const record of records) {
    const el = changedElement(record.target);
    if (!el) continue;
    blame.noteMutation(record, el, cause, memory);
    memory.invalidate(el, DEEP_ATTRIBUTES.has(record.attributeName ?? ""));
    if (record.attributeName) memory.noteRestyled(el);
    suspectToast(el, false);
    for (const node of record.addedNodes) {
      if (!(node instanceof Element)) continue;
      memory.added.add(node);
      suspectToast(node, record.target === document.body);
    }
    if (baseline?.partial) memory.removals.note(record, el, memory.seen);
  }
}

/**
 * The panels that the baseline found to be out of sight.
 * @returns {Element[]}
 */
export function unseenPanels() {
  const judged = [...(baseline?.memory?.judged ?? [])];
  return judged.filter(([, verdict]) => verdict === "unseen").map(([el]) => el);
}

/**
 * Whether el is in one of those.
 * @param {Element} el
 */
export function isUnseen(el) {
  const judged = baseline?.memory?.judged;
  return Boolean(judged?.size) && climb(el, (at) => judged?.get(at) === "unseen") !== null;
}

/**
 * Whether the last walk found that el is not drawn.
 * @param {Element} el
 */
export function wasHidden(el) {
  return baseline?.memory?.watched.get(el)?.state === "";
}

/** @param {Node} target Of a mutation. */
function changedElement(target) {
  if (target instanceof ShadowRoot) return target.host;
  return target instanceof Element ? target : parentOf(target);
}

/**
 * Takes in a closed shadow root that Chrome has revealed.
 * @param {ShadowRoot} root
 */
export function adoptRoot(root) {
  closedRoots.set(root.host, root);
  baseline?.memory?.invalidate(root.host, true);
}

/**
 * Takes in the role and name that Chrome has for a custom element, and says whether that makes it a control.
 * @param {{id: number, role: string, name: string}} found
 */
export function adoptInternals({ id, role, name }) {
  if (!CONTROL_ROLES.has(role)) return false;
  const el = byID(id);
  internals.set(el, { role, name });
  baseline?.memory?.invalidate(el, true);
  return true;
}

export function listenForChanges() {
  onMutations(applyMutations);
  overhear("input", blameInput);
}
