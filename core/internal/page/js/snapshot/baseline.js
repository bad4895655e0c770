// The lines that diffs are made from, kept up to date as the page changes.

import { hookState } from "../action/hook.js";
import { mutationListeners, observeRoot } from "../dom/mutations.js";
import { parentOf } from "../dom/tree.js";
import { words } from "../text.js";
import { blame } from "./blame.js";
import { tellApart } from "./context.js";
import { appended, suspectToast } from "./toasts.js";
import { Reader } from "./walk.js";

/** Attributes that change what everything below an element is. */
const DEEP_ATTRIBUTES = words("aria-hidden inert role aria-disabled disabled open contenteditable slot name");

/** The reader whose lines the Go side holds as the agent's baseline. @type {Reader | null} */
export let baseline = null;

/** @param {MutationRecord[]} records */
function invalidateChanged(records) {
  const memory = baseline?.memory;
  if (!memory) return;
  const { cause } = hookState();
  for (const record of records) {
    const { target, attributeName } = record;
    const el = target instanceof ShadowRoot ? target.host : target instanceof Element ? target : parentOf(target);
    if (!el) continue;
    blame.noteMutation(record, el, cause, memory);
    memory.invalidate(el, attributeName !== null && DEEP_ATTRIBUTES.has(attributeName));
    suspectToast(el);
    for (const node of record.addedNodes) {
      if (!(node instanceof Element)) continue;
      memory.added.add(node);
      if (target === document.body) appended.add(node);
      suspectToast(node);
    }
    if (!baseline?.partial) continue;
    for (const node of record.removedNodes) {
      if (node instanceof Element && !memory.seen.has(node) && !memory.added.has(node)) memory.removedUnread++;
    }
  }
}

mutationListeners.add(invalidateChanged);

/** The baseline's lines, each with its context. */
export function linesInContext() {
  const lines = baselineLines();
  tellApart(lines);
  return lines;
}

/** @param {boolean} [adopt] */
export function baselineLines(adopt = false) {
  const reader = baseline ?? restartBaseline(120);
  return document.documentElement ? reader.walk(document.documentElement, adopt) : [];
}

/** @param {number} allowance @param {boolean} [textCounts] */
export function restartBaseline(allowance, textCounts) {
  baseline = new Reader({ allowance, textCounts, remember: true });
  observeRoot(document);
  return baseline;
}

/** Every line of the page, as cheaply as they can be had. */
export function allLines() {
  const lines = baselineLines();
  return baseline?.partial ? new Reader({}).walk(document.documentElement) : lines;
}
