// What a Reader keeps between walks, and how it learns what has changed since.

import { labellersOf, labelsOf } from "../aria/labels.js";
import { shownValue } from "../aria/states.js";
import { flushMutations } from "../dom/mutations.js";
import { attribute, isCustomElement, parentOf } from "../dom/tree.js";
import { mayBeToast } from "./toasts.js";

/** @import { Line } from "./lines.js" */

export class Memory {
  constructor() {
    /**
     * The lines of each block, or null once they are out of date.
     * @type {WeakMap<Element, Line[] | null>}
     */
    this.blocks = new WeakMap();
    /** @type {WeakSet<Element>} */
    this.seen = new WeakSet();
    /**
     * Hidden when last seen.
     * @type {WeakSet<Element>}
     */
    this.concealed = new WeakSet();
    /**
     * Controls by the elements that name them.
     * @type {WeakMap<Element, Set<Element>>}
     */
    this.named = new WeakMap();
    /**
     * The quietState of each element when it was last seen.
     * @type {Map<Element, {control: boolean, state: string}>}
     */
    this.watched = new Map();
    /**
     * Blocks with unread parts.
     * @type {Set<Element>}
     */
    this.incomplete = new Set();
    /** How many elements that were never read have been removed. */
    this.removedUnread = 0;

    // The rest is what has happened since the last walk.
    /** @type {WeakSet<Element>} */
    this.added = new WeakSet();
    /**
     * Changed elements and their ancestors.
     * @type {WeakSet<Element>}
     */
    this.touched = new WeakSet();
    /**
     * Elements below which nothing remembered holds.
     * @type {WeakSet<Element>}
     */
    this.stale = new WeakSet();
  }

  /** @param {Element} el */
  isFresh(el) {
    return this.added.has(el) || this.concealed.has(el);
  }

  /** @param {Element} el */
  see(el) {
    this.concealed.delete(el);
    this.watch(el);
  }

  /** @param {Element} el */
  hide(el) {
    this.concealed.add(el);
    this.watch(el);
  }

  /** @param {Element} el */
  watch(el) {
    this.seen.add(el);
    if (!this.watched.has(el)) this.watched.set(el, { control: false, state: quietState(el, false) });
  }

  /**
   * Watches a control's value too, and the elements that its name comes from.
   * @param {Element} el
   * @param {boolean} hasName If not, it borrows one from around it.
   */
  watchControl(el, hasName) {
    this.watched.set(el, { control: true, state: quietState(el, true) });
    const sources = [...labellersOf(el), ...labelsOf(el)];
    const parent = hasName ? null : parentOf(el);
    if (parent) sources.push(parent, parentOf(parent) ?? parent);
    for (const source of sources) {
      const controls = this.named.get(source) ?? new Set();
      this.named.set(source, controls.add(el));
    }
  }

  /**
   * @param {Element} el
   * @param {Line[]} lines
   * @param {boolean} incomplete
   */
  keep(el, lines, incomplete) {
    this.blocks.set(el, lines);
    if (incomplete) this.incomplete.add(el);
  }

  /** @param {Element} el */
  forget(el) {
    if (this.blocks.has(el)) this.blocks.set(el, null);
  }

  /**
   * Forgets the lines of el, of its ancestors and of the controls that they name.
   * @param {Element} el
   * @param {boolean} deep Those below el too.
   */
  invalidate(el, deep) {
    if (deep) this.stale.add(el);
    for (let at = /** @type {Element | null} */ (el); at && !this.touched.has(at); at = parentOf(at)) {
      this.touched.add(at);
      this.forget(at);
      for (const control of this.named.get(at) ?? []) this.invalidate(control, false);
    }
  }

  /** @param {boolean} adopt The walk will read what has scrolled into view. */
  beginWalk(adopt) {
    flushMutations();
    this.findQuietChanges();
    if (!adopt) return;
    for (const el of this.incomplete) this.forget(el);
    this.incomplete.clear();
  }

  /** Finds the changes that no mutation shows, such as :hover menus and values set by script. */
  findQuietChanges() {
    for (const [el, last] of this.watched) {
      if (!el.isConnected) {
        this.watched.delete(el);
        this.invalidate(el, false); // it may have named a control
        continue;
      }
      const state = quietState(el, last.control);
      if (state === last.state) continue;
      last.state = state;
      this.invalidate(el, true);
      for (const label of labelsOf(el)) this.invalidate(label, false);
    }
  }

  endWalk() {
    this.added = new WeakSet();
    this.touched = new WeakSet();
    this.stale = new WeakSet();
  }

  takeRemovedUnread() {
    const count = this.removedUnread;
    this.removedUnread = 0;
    return count;
  }
}

/**
 * A text that differs whenever el has changed without a mutation.
 * @param {Element} el
 * @param {boolean} control
 */
export function quietState(el, control) {
  const shown = el.checkVisibility({ visibilityProperty: true, opacityProperty: !control && mayFadeIn(el) });
  if (control && el instanceof HTMLInputElement) return `${shown}${el.checked}${el.indeterminate}${el.value}`;
  if (control && el instanceof HTMLSelectElement) return `${shown}${shownValue(el, "")}`;
  if (control && el instanceof HTMLTextAreaElement) return `${shown}${el.value}`;
  if (!shown) return "";
  if (el.shadowRoot) return "host";
  return isCustomElement(el) && el.matches(":defined") ? "defined" : "shown";
}

/**
 * Whether el may be a message, which counts as hidden while it is transparent.
 * @param {Element} el
 */
function mayFadeIn(el) {
  return attribute(el, "role") !== null || attribute(el, "aria-live") !== null || mayBeToast(el);
}
