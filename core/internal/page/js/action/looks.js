// Changes that a person sees and no line shows: a tick that a class draws, a shape that has moved.

import { isControl } from "../aria/roles.js";
import { BACKGROUND, UNKNOWN } from "../causes.js";
import { isStyledBy } from "../dom/sheets.js";
import { climb, isWholePage } from "../dom/tree.js";
import { isLit, isShown } from "../dom/view.js";
import { isUnseen, wasHidden } from "../snapshot/baseline.js";
import { words } from "../text.js";
import { hookState } from "./hook.js";
import { classChanges, isPassing, propertyChange, styleChanges } from "./restyling.js";

const MOST_ELEMENTS = 100;
const DRAWN_ATTRIBUTES = words("hidden src srcset width height open value popover");
const PICTURE_SELECTOR = "svg,img,i,canvas,video,picture";

/**
 * @typedef {object} Look
 * @property {Element} el
 * @property {string[]} changes
 */

/** The net effect of the mutations since an input. */
export class Looks {
  /** @param {Element} target Of the input. */
  constructor(target) {
    this.target = target;
    this.animationsBefore = new Set(document.getAnimations());
    /**
     * The first value of each attribute that has changed.
     * @type {Map<Element, {values: Map<string, string | null>, wasShown: boolean}>}
     */
    this.attributes = new Map();
    /**
     * Where each element that has come, gone or moved was at first. A parent of null says that it is new.
     * @type {Map<Element, {parent: Node | null, previous: Node | null}>}
     */
    this.places = new Map();
  }

  /** @param {MutationRecord[]} records */
  note(records) {
    const { cause, hooked } = hookState();
    const isInputs = cause !== BACKGROUND && !(hooked && cause === UNKNOWN);
    for (const record of records) {
      if (this.attributes.size + this.places.size >= MOST_ELEMENTS) return;
      const { target, attributeName } = record;
      // A page that draws in a loop moves what was pressed in that loop too.
      if (!isInputs && !(attributeName && this.isAtTarget(target))) continue;
      if (attributeName && target instanceof Element) this.noteAttribute(target, attributeName, record.oldValue);
      for (const node of record.removedNodes) this.notePlace(node, target, record.previousSibling);
      for (const node of record.addedNodes) this.notePlace(node, null, null);
    }
  }

  /** @param {Node} node */
  isAtTarget(node) {
    return node instanceof Element && !isWholePage(node) && (node === this.target || node === this.target.parentNode);
  }

  /**
   * @param {Element} el
   * @param {string} name
   * @param {string | null} value
   */
  noteAttribute(el, name, value) {
    const first = this.attributes.get(el) ?? { values: new Map(), wasShown: !wasHidden(el) };
    this.attributes.set(el, first);
    if (!first.values.has(name)) first.values.set(name, value);
  }

  /**
   * @param {Node} node
   * @param {Node | null} parent
   * @param {Node | null} previous
   */
  notePlace(node, parent, previous) {
    if (node instanceof Element && !this.places.has(node)) this.places.set(node, { parent, previous });
  }

  /**
   * What looks different now. A change inside a control is the control's.
   * @returns {Look[]}
   */
  differences() {
    /** @type {Map<Element, Set<string>>} */
    const byElement = new Map();
    for (const { el, changes } of [...this.restyled(), ...this.cameAndWent(), ...this.animated()]) {
      if (!changes.length || isUnseen(el)) continue;
      const owner = climb(el, isControl) ?? el;
      byElement.set(owner, new Set([...(byElement.get(owner) ?? []), ...changes]));
    }
    return [...byElement].map(([el, changes]) => ({ el, changes: [...changes] }));
  }

  /** @returns {Look[]} */
  restyled() {
    const looks = [];
    for (const [el, { values, wasShown }] of this.attributes) {
      const hasJustGone = wasShown && el.parentElement !== null && isShown(el.parentElement);
      if (!el.isConnected || !(isShown(el) || hasJustGone) || this.isNew(el)) continue;
      looks.push({ el, changes: [...values].flatMap(([name, was]) => attributeChanges(el, name, was)) });
    }
    return looks;
  }

  /**
   * An animation that a script starts, and that keeps its last frame, changes no attribute.
   * @returns {Look[]}
   */
  animated() {
    return document.getAnimations().flatMap((animation) => {
      const { target } = /** @type {KeyframeEffect} */ (animation.effect);
      const isScripted = !(animation instanceof CSSAnimation || animation instanceof CSSTransition);
      const isKept = animation.playState === "finished" && !this.animationsBefore.has(animation);
      return target && isScripted && isKept && !isRipple(target, target) ? [{ el: target, changes: ["animated"] }] : [];
    });
  }

  /** @param {Element} el */
  isNew(el) {
    return climb(el, (at) => this.places.get(at)?.parent === null) !== null;
  }

  /**
   * An element that gives way to one with the same markup has not changed.
   * @returns {Look[]}
   */
  cameAndWent() {
    const looks = [];
    const gone = [...this.places].filter(([el, { parent }]) => parent && !el.isConnected);
    for (const [el, { parent, previous }] of this.places) {
      if (!el.isConnected) continue;
      if (parent) {
        const moved = el.parentNode !== parent || el.previousSibling !== previous;
        if (moved && isDrawn(el)) looks.push({ el, changes: ["moved"] });
        continue;
      }
      const twin = gone.findIndex(([other]) => other.isEqualNode(el));
      if (twin >= 0) gone.splice(twin, 1);
      else if (isDrawn(el) && !isRipple(el, el)) looks.push({ el, changes: ["appeared"] });
    }
    for (const [el, { parent }] of gone) {
      if (!(parent instanceof Element) || !isShown(parent) || wasHidden(el) || isRipple(el, parent)) continue;
      if (isPicture(el) || el.hasAttribute("class")) looks.push({ el: parent, changes: [`lost a <${el.localName}>`] });
    }
    return looks;
  }
}

/**
 * @param {Element} el
 * @param {string} name
 * @param {string | null} was
 */
function attributeChanges(el, name, was) {
  const now = el.getAttribute(name);
  if (now === was) return [];
  if (name === "style") return styleChanges(was ?? "", now ?? "");
  if (name === "class") {
    const styled = classChanges(was ?? "", now ?? "").filter((change) =>
      isStyledBy(el, `.${CSS.escape(change.slice(1))}`),
    );
    return styled.length ? [`class ${styled.join(" ")}`] : [];
  }
  // A field's value is on its line, and may be a secret.
  if (isPassing(name) || (name === "value" && "validity" in el) || /^(id|tabindex|aria-describedby)$/.test(name))
    return [];
  const isDrawnBySVG = el instanceof SVGElement && !/^(data|aria)-/.test(name);
  const matters = DRAWN_ATTRIBUTES.has(name) || isDrawnBySVG || isStyledBy(el, `[${name}`);
  return matters ? [propertyChange(name, now)] : [];
}

/** @param {Element} el */
function isDrawn(el) {
  const { width, height } = el.getBoundingClientRect();
  return isLit(el) && (el instanceof SVGElement ? width + height > 0 : width > 1 && height > 1);
}

/** @param {Element} el */
function isPicture(el) {
  return el instanceof SVGElement || el.matches(PICTURE_SELECTOR) || el.querySelector(PICTURE_SELECTOR) !== null;
}

/**
 * Whether el only shows that something was pressed.
 * @param {Element} el
 * @param {Element} place el, or where it was.
 */
function isRipple(el, place) {
  if (isPassing(el.getAttribute("class") ?? "")) return true;
  return climb(place, isControl) !== null && !isPicture(el) && !el.textContent?.trim();
}
