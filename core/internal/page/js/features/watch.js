// Keeping a timed list of the changes to one element.

import { plainText } from "../aria/names.js";
import { secretKind } from "../aria/secrets.js";
import { byID } from "../dom/ids.js";
import { shadowRoots } from "../dom/mutations.js";
import { parentOf, within } from "../dom/tree.js";
import { clip, tidy } from "../text.js";
import { shownAttribute, tagOf } from "./inspect.js";

const WATCH_LIMIT = 200;
const SHORT_TEXT = 300;

/** @type {Map<number, () => {changes: {ms: number, what: string}[], total: number}>} */
const watches = new Map();
let lastWatch = 0;

/** @param {{id?: number}} request @returns {number} What stopWatch takes. */
export function startWatch({ id }) {
  const el = id ? byID(id) : (document.body ?? document.documentElement);
  const began = performance.now();
  /** @type {{ms: number, what: string}[]} */
  const changes = [];
  let total = 0;
  /** @param {string} what */
  const note = (what) => {
    // The first changes and the very last are kept.
    changes[Math.min(total++, WATCH_LIMIT - 1)] = { ms: Math.round(performance.now() - began), what };
  };
  /** @param {Node} node */
  const quoted = (node) => {
    const text = node instanceof Element && node.isConnected ? plainText(node, 100) : tidy(node.textContent ?? "");
    return JSON.stringify(clip(text, 100));
  };
  // A small element is followed by what it says; a large one node by node.
  const whole = () => (id && (el.textContent ?? "").length < SHORT_TEXT ? plainText(el, SHORT_TEXT) : undefined);
  const value = () => {
    if (el instanceof HTMLInputElement && /checkbox|radio/.test(el.type)) return String(el.checked);
    return "value" in el && !secretKind(el) ? clip(String(el.value), 100) : "";
  };
  let [lastText, lastValue, present] = [whole(), value(), true];

  /** @param {MutationRecord[]} records */
  const hear = (records) => {
    const text = whole();
    if (text !== lastText && text !== undefined) note(`text ${JSON.stringify(text)}`);
    const said = new Set();
    for (const { target, attributeName, oldValue, addedNodes, removedNodes, type } of records) {
      if (total > WATCH_LIMIT && records.length > 50) {
        total++; // a flood is counted, not described
      } else if (attributeName && target instanceof Element) {
        if (target.getAttribute(attributeName) === oldValue) continue;
        const now = shownAttribute(target, attributeName);
        said.add(`${tagOf(target)} ${attributeName}${now === null ? " removed" : `=${JSON.stringify(now)}`}`);
      } else if (
        text === undefined &&
        !target.parentElement?.closest("head") &&
        !/^(SCRIPT|STYLE|TEXTAREA)$/.test(target.nodeName)
      ) {
        const holder = target instanceof Element ? target : parentOf(target);
        const nodes = [...addedNodes, ...removedNodes];
        if (holder && (type === "characterData" || nodes.every((node) => node instanceof Text))) {
          said.add(`${tagOf(holder)} text ${quoted(holder)}`);
          continue;
        }
        for (const node of removedNodes)
          if (node instanceof Element) said.add(`removed ${tagOf(node)} ${quoted(node)}`);
        for (const node of addedNodes) if (node instanceof Element) said.add(`added ${tagOf(node)} ${quoted(node)}`);
      }
    }
    for (const what of said) note(what);
    if (value() !== lastValue) note(`value ${JSON.stringify(value())}`);
    if (present !== el.isConnected) note(present ? "it left the page" : "it came back");
    [lastText, lastValue, present] = [text, value(), el.isConnected];
  };

  const watcher = new MutationObserver(hear);
  for (const root of [el, ...[...shadowRoots].filter((root) => within(root.host, el))]) {
    watcher.observe(root, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
      attributeOldValue: true,
    });
  }
  // No mutation shows a value that a script sets, or the element's own removal.
  const timer = setInterval(() => hear(watcher.takeRecords()), 50);
  watches.set(++lastWatch, () => {
    hear(watcher.takeRecords());
    watcher.disconnect();
    clearInterval(timer);
    return { changes, total };
  });
  return lastWatch;
}

/** @param {{watch: number}} request */
export function stopWatch({ watch }) {
  const stop = watches.get(watch);
  watches.delete(watch);
  return stop?.();
}
