// Keeping a timed list of the changes to one element.

import { plainText } from "../aria/plaintext.js";
import { secretKind } from "../aria/secrets.js";
import { forgetCaches } from "../dom/caches.js";
import { byID } from "../dom/ids.js";
import { shadowRoots } from "../dom/mutations.js";
import { parentOf, within } from "../dom/tree.js";
import { clip, tidy, words } from "../text.js";
import { shownAttribute, tagOf } from "./markup.js";

const WATCH_LIMIT = 200;
/** An element with less text than this is followed by what it says, and a larger one node by node. */
const SHORT_TEXT = 300;
const QUOTE_LIMIT = 100;
/** More mutations than this at once are counted and not described, when the list is full. */
const FLOOD = 50;
const UNSHOWN_TEXT_TAGS = words("SCRIPT STYLE TEXTAREA");

class Watch {
  /**
   * @param {Element} el
   * @param {boolean} wholePage
   */
  constructor(el, wholePage) {
    this.el = el;
    this.wholePage = wholePage;
    this.began = performance.now();
    /** @type {{ms: number, what: string}[]} */
    this.changes = [];
    this.total = 0;
    this.text = this.shortText();
    this.value = watchedValue(el);
    this.present = true;
    this.observer = new MutationObserver((records) => this.hear(records));
    const innerRoots = [...shadowRoots].filter((root) => within(root.host, el));
    const everything = {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
      attributeOldValue: true,
    };
    for (const root of [el, ...innerRoots]) this.observer.observe(root, everything);
    // No mutation shows a value that a script sets, or the element's own removal.
    this.timer = setInterval(() => this.hear(this.observer.takeRecords()), 50);
  }

  stop() {
    this.hear(this.observer.takeRecords());
    this.observer.disconnect();
    clearInterval(this.timer);
    return { changes: this.changes, total: this.total };
  }

  /** The element's text, or undefined if it is followed node by node. */
  shortText() {
    if (this.wholePage || (this.el.textContent ?? "").length >= SHORT_TEXT) return undefined;
    return plainText(this.el, SHORT_TEXT);
  }

  /**
   * The first changes and the very last are kept.
   * @param {string} what
   */
  note(what) {
    const ms = Math.round(performance.now() - this.began);
    this.changes[Math.min(this.total, WATCH_LIMIT - 1)] = { ms, what };
    this.total++;
  }

  /** @param {MutationRecord[]} records */
  hear(records) {
    forgetCaches();
    const text = this.shortText();
    if (text !== undefined && text !== this.text) this.note(`text ${JSON.stringify(text)}`);
    this.text = text;

    if (this.total > WATCH_LIMIT && records.length > FLOOD) {
      this.total += records.length;
    } else {
      const told = records.flatMap((record) => tellMutation(record, text === undefined));
      for (const what of new Set(told)) this.note(what);
    }

    const value = watchedValue(this.el);
    if (value !== this.value) this.note(`value ${JSON.stringify(value)}`);
    this.value = value;

    if (this.present !== this.el.isConnected) this.note(this.present ? "it left the page" : "it came back");
    this.present = this.el.isConnected;
  }
}

/** @param {Element} el */
function watchedValue(el) {
  if (el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio")) return String(el.checked);
  return "value" in el && !secretKind(el) ? clip(String(el.value), QUOTE_LIMIT) : "";
}

/**
 * @param {MutationRecord} record
 * @param {boolean} withNodes Tell of nodes and text too, and not only of attributes.
 * @returns {string[]}
 */
function tellMutation(record, withNodes) {
  const { target, attributeName } = record;
  if (attributeName && target instanceof Element) {
    if (target.getAttribute(attributeName) === record.oldValue) return [];
    const now = shownAttribute(target, attributeName);
    const change = now === null ? " removed" : `=${JSON.stringify(now)}`;
    return [`${tagOf(target)} ${attributeName}${change}`];
  }
  if (!withNodes || target.parentElement?.closest("head") || UNSHOWN_TEXT_TAGS.has(target.nodeName)) return [];
  const holder = target instanceof Element ? target : parentOf(target);
  const onlyText = [...record.addedNodes, ...record.removedNodes].every((node) => node instanceof Text);
  if (holder && onlyText) return [`${tagOf(holder)} text ${quotedText(holder)}`];
  return [...tellNodes("removed", record.removedNodes), ...tellNodes("added", record.addedNodes)];
}

/**
 * @param {string} verb
 * @param {NodeList} nodes
 */
function tellNodes(verb, nodes) {
  const elements = [...nodes].filter((node) => node instanceof Element);
  return elements.map((el) => `${verb} ${tagOf(el)} ${quotedText(el)}`);
}

/** @param {Element} el */
function quotedText(el) {
  const text = el.isConnected ? plainText(el, QUOTE_LIMIT) : tidy(el.textContent ?? "");
  return JSON.stringify(clip(text, QUOTE_LIMIT));
}

/** @type {Map<number, Watch>} */
const watches = new Map();
let lastWatch = 0;

/**
 * @param {{id?: number}} request
 * @returns {number} What stopWatch takes.
 */
export function startWatch({ id }) {
  const el = id ? byID(id) : (document.body ?? document.documentElement);
  lastWatch++;
  watches.set(lastWatch, new Watch(el, !id));
  return lastWatch;
}

/** @param {{watch: number}} request */
export function stopWatch({ watch }) {
  const result = watches.get(watch)?.stop();
  watches.delete(watch);
  return result;
}
