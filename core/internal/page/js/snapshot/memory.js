// What a Reader keeps between walks, and how it learns what has changed since.

import { labellersOf, labelsOf } from "../aria/labels.js";
import { mediaStates, shownValue } from "../aria/states.js";
import { clipsEverything } from "../dom/css.js";
import { generatedWords } from "../dom/generated.js";
import { flushMutations } from "../dom/mutations.js";
import { generatingElements } from "../dom/sheets.js";
import { placement } from "../dom/sight.js";
import { isCustomElement, parentOf } from "../dom/tree.js";
import { isLit } from "../dom/view.js";
import { isSmallPage } from "./budget.js";
import { concealmentNow } from "./conceal.js";
import { UnreadRemovals } from "./removals.js";

/** @import { Concealment } from "./conceal.js" */
/** @import { Line } from "./lines.js" */

const MOST_RESTYLED = 10;
const MOST_NEAR = 60;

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
    /**
     * The placement of each panel that is shown.
     * @type {Map<Element, number>}
     */
    this.panels = new Map();
    /**
     * The verdict on each element that depends on what is around it, and so is judged again before each walk.
     * @type {Map<Element, Concealment>}
     */
    this.judged = new Map();
    /**
     * The words that style sheets put around each element.
     * @type {Map<Element, string>}
     */
    this.generated = new Map();
    this.removals = new UnreadRemovals();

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
    /**
     * The first few elements whose attributes or values have changed, which may have restyled what they hold.
     * @type {Set<Element>}
     */
    this.restyled = new Set();
  }

  /** @param {Element} el */
  noteRestyled(el) {
    if (this.restyled.size < MOST_RESTYLED) this.restyled.add(el);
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

  /**
   * @param {Element} el
   * @param {Concealment} verdict
   * @param {DOMRect | null} box Its box, if it is a panel.
   */
  noteVerdict(el, verdict, box) {
    const isShownDespiteMark = verdict === "" && el.getAttribute("aria-hidden") === "true";
    if ((verdict !== "" && verdict !== "marked") || isShownDespiteMark) this.judged.set(el, verdict);
    else this.judged.delete(el);
    if (box && !verdict) this.panels.set(el, placement(box));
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
   * @param {Element | null} editor What draws its value, if it does not do so itself.
   */
  watchControl(el, hasName, editor) {
    this.watched.set(el, { control: true, state: quietState(el, true) });
    const sources = [...labellersOf(el), ...labelsOf(el)];
    const parent = hasName ? null : parentOf(el);
    if (parent) sources.push(parent, parentOf(parent) ?? parent);
    if (editor) sources.push(editor);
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
    this.findMovedPanels();
    this.findGeneratedChanges();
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
      if (last.control) this.noteRestyled(el);
      this.invalidate(el, true);
      for (const label of labelsOf(el)) this.invalidate(label, false);
    }
  }

  /** Finds the panels that a change elsewhere, such as a class on the body, may have opened or closed. */
  findMovedPanels() {
    const restyled = [...this.restyled];
    for (const [el, last] of this.panels) {
      const isInPlace = el.isConnected && placement(el.getBoundingClientRect()) === last;
      // A clip path leaves the box as it is.
      const mayBeClipped = restyled.some((outer) => Node.prototype.contains.call(outer, el));
      if (isInPlace && !(mayBeClipped && clipsEverything(getComputedStyle(el).clipPath))) continue;
      this.panels.delete(el);
      this.invalidate(el, false);
    }
    for (const [el, last] of this.judged) {
      if (el.isConnected && concealmentNow(el) === last) continue;
      this.judged.delete(el);
      this.invalidate(el, false);
    }
  }

  /** Finds the generated text that a change elsewhere has brought or taken away. */
  findGeneratedChanges() {
    const reached = isSmallPage() ? generatingElements() : null;
    for (const el of new Set([...this.generated.keys(), ...(reached ?? this.nearChanges())])) {
      const before = this.generated.get(el);
      if (el.isConnected && !this.seen.has(el)) continue;
      this.noteGenerated(el, generatedWords(el));
      if (this.generated.get(el) !== before) this.invalidate(el, false);
    }
  }

  /** The elements in and beside those that were restyled, if they are few. */
  nearChanges() {
    return [...this.restyled].flatMap((el) => {
      const lists = [parentOf(el) ?? el, el].map((box) => Element.prototype.getElementsByTagName.call(box, "*"));
      return [...(lists.find((list) => !list[MOST_NEAR]) ?? [])];
    });
  }

  /**
   * @param {Element} el
   * @param {ReturnType<typeof generatedWords>} words
   */
  noteGenerated(el, words) {
    if (words.before || words.after) this.generated.set(el, JSON.stringify(words));
    else this.generated.delete(el);
  }

  endWalk() {
    this.restyled.clear();
    this.added = new WeakSet();
    this.touched = new WeakSet();
    this.stale = new WeakSet();
  }
}

/**
 * A text that differs whenever el has changed without a mutation.
 * @param {Element} el
 * @param {boolean} control
 */
export function quietState(el, control) {
  const lit = isLit(el);
  const shown = lit || el.checkVisibility({ visibilityProperty: true });
  if (control && el instanceof HTMLInputElement) return `${shown}${el.checked}${el.indeterminate}${el.value}`;
  if (control && el instanceof HTMLSelectElement) return `${shown}${shownValue(el, "")}`;
  if (control && el instanceof HTMLTextAreaElement) return `${shown}${el.value}`;
  if (!shown) return "";
  if (!lit && !control) return "transparent";
  if (el instanceof HTMLMediaElement) return `media ${mediaStates(el)}`;
  if (el.shadowRoot) return "host";
  return isCustomElement(el) && el.matches(":defined") ? "defined" : "shown";
}
