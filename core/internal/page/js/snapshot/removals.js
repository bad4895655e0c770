// Counting what a page removes from the parts that a budget left unread.

import { UNRENDERED_TAGS } from "../aria/vocabulary.js";
import { climb } from "../dom/tree.js";
import { isShown } from "../dom/view.js";

/** An element is known by this much of its text. */
const KEY_LENGTH = 200;
const MOST_KEYS = 20000;

export class UnreadRemovals {
  constructor() {
    /**
     * The elements that a walk left out.
     * @type {WeakSet<Element>}
     */
    this.leftOut = new WeakSet();
    /**
     * By text, how many more elements have gone than have come, and where the last one was. So an element that is
     * moved, or rendered again, does not count.
     * @type {Map<string, {count: number, parent: Element}>}
     */
    this.balance = new Map();
    /**
     * Those that came since the count was last taken, and so were never there for the reader.
     * @type {WeakSet<Element>}
     */
    this.came = new WeakSet();
  }

  /**
   * @param {MutationRecord} record
   * @param {Element} parent Its target.
   * @param {WeakSet<Element>} seen The elements that have been read.
   */
  note(record, parent, seen) {
    for (const node of record.removedNodes) {
      if (!(node instanceof Element) || seen.has(node)) continue;
      const unread = this.came.has(node) || this.leftOut.has(node) || this.isUnread(parent, seen);
      if (unread) this.add(node, parent, 1);
    }
    for (const node of record.addedNodes) {
      if (!(node instanceof Element) || seen.has(node)) continue;
      this.came.add(node);
      this.add(node, parent, -1);
    }
  }

  /**
   * Whether el is in a part that was left out, and not in one that is hidden or that has no lines of its own.
   * @param {Element} el
   * @param {WeakSet<Element>} seen
   */
  isUnread(el, seen) {
    const nearest = climb(el, (at) => seen.has(at) || this.leftOut.has(at));
    return nearest !== null && !seen.has(nearest);
  }

  /**
   * @param {Element} el
   * @param {Element} parent
   * @param {number} change
   */
  add(el, parent, change) {
    const isHidden = el instanceof HTMLElement && (el.hidden || el.style.display === "none");
    if (isHidden || UNRENDERED_TAGS.has(el.localName)) return;
    const key = el.textContent?.trim().slice(0, KEY_LENGTH);
    if (!key || (this.balance.size >= MOST_KEYS && !this.balance.has(key))) return;
    const count = (this.balance.get(key)?.count ?? 0) + change;
    if (count === 0) this.balance.delete(key);
    else this.balance.set(key, { count, parent });
  }

  /** How many have gone since the last call. */
  take() {
    let gone = 0;
    for (const { count, parent } of this.balance.values()) {
      if (count > 0 && isShown(parent)) gone += count;
    }
    this.balance.clear();
    this.came = new WeakSet();
    return gone;
  }
}
