// What a walk remembers, and how it learns what has changed since.

import { labelsOf } from "../aria/labels.js";
import { shownValue } from "../aria/states.js";
import { flushMutations } from "../dom/mutations.js";
import { attribute, climb } from "../dom/tree.js";
import { mayFloat } from "./toasts.js";

/** @import { Line } from "./lines.js" */

/** What a Reader keeps between walks. */
export class Memory {
  constructor() {
    /** The lines of each block, or null once they are out of date. @type {WeakMap<Element, Line[] | null>} */
    this.blocks = new WeakMap();
    /** @type {WeakSet<Element>} */
    this.seen = new WeakSet();
    /** @type {WeakSet<Element>} */
    this.concealed = new WeakSet();
    /** @type {WeakSet<Element>} */
    this.added = new WeakSet();
    /** Changed elements and their ancestors. @type {WeakSet<Element>} */
    this.touched = new WeakSet();
    /** @type {WeakSet<Element>} */
    this.stale = new WeakSet();
    /** Controls by the elements that name them. @type {WeakMap<Element, Set<Element>>} */
    this.named = new WeakMap();
    /** @type {Map<Element, {control: boolean, state: string}>} */
    this.watched = new Map();
    /** Blocks with unread parts. @type {Set<Element>} */
    this.incomplete = new Set();
    this.removedUnread = 0;
  }

  /** @param {Element} el */
  isFresh(el) {
    return this.added.has(el) || this.concealed.has(el);
  }

  /** @param {Element} el */
  see(el) {
    this.seen.add(el);
    this.concealed.delete(el);
    this.watch(el, false);
  }

  /** @param {Element} el */
  hide(el) {
    this.seen.add(el);
    this.concealed.add(el);
    this.watch(el, false);
  }

  /** @param {Element} el @param {Line[]} lines @param {boolean} incomplete */
  keep(el, lines, incomplete) {
    this.blocks.set(el, lines);
    if (incomplete) this.incomplete.add(el);
  }

  /** @param {Element} el */
  forget(el) {
    if (this.blocks.has(el)) this.blocks.set(el, null);
  }

  /** @param {Element} el @param {boolean} control */
  watch(el, control) {
    if (!control && this.watched.has(el)) return;
    this.watched.set(el, { control, state: quietState(el, control) });
  }

  /** Notes that el's name comes from within these. @param {Element} el @param {(Element | null | undefined)[]} sources */
  nameFrom(el, sources) {
    for (const source of sources) if (source) this.named.set(source, (this.named.get(source) ?? new Set()).add(el));
  }

  /** @param {Element} el @param {boolean} deep */
  invalidate(el, deep) {
    if (deep) this.stale.add(el);
    climb(el, (at) => {
      if (this.touched.has(at)) return true;
      this.touched.add(at);
      this.forget(at);
      for (const control of this.named.get(at) ?? []) this.invalidate(control, false);
      return false;
    });
  }

  /** Finds the changes that no mutation shows: :hover menus, values set by script. @param {boolean} adopt */
  refresh(adopt) {
    flushMutations();
    for (const [el, watch] of this.watched) {
      if (!el.isConnected) {
        this.watched.delete(el);
        this.invalidate(el, false); // it may have named a control
        continue;
      }
      const state = quietState(el, watch.control);
      if (state === watch.state) continue;
      this.invalidate(el, true);
      for (const label of labelsOf(el)) this.invalidate(label, false);
      watch.state = state;
    }
    if (!adopt) return;
    for (const el of this.incomplete) this.forget(el);
    this.incomplete.clear();
  }

  settle() {
    this.added = new WeakSet();
    this.touched = new WeakSet();
    this.stale = new WeakSet();
  }
}

/** What can change about el without a mutation. @param {Element} el @param {boolean} control */
export function quietState(el, control) {
  const live = !control && ((attribute(el, "role") ?? attribute(el, "aria-live")) !== null || mayFloat(el));
  const shown = el.checkVisibility({ visibilityProperty: true, opacityProperty: live });
  if (control && el instanceof HTMLInputElement) return `${shown}${el.checked}${el.indeterminate}${el.value}`;
  if (control && el instanceof HTMLSelectElement) return shown + shownValue(el, "");
  if (control && el instanceof HTMLTextAreaElement) return shown + el.value;
  if (shown && el.shadowRoot) return "host";
  return shown ? (el.localName.includes("-") && el.matches(":defined") ? "defined" : "shown") : "";
}
