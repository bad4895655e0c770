// The walk that turns a frame into lines. A Reader remembers each block, so
// walking again costs only what changes.js has invalidated since.

import { labellersOf, labelsOf } from "../aria/labels.js";
import { NAME_LIMIT, nameOf, plainText, UNRENDERED_TAGS } from "../aria/names.js";
import { borrowedName } from "../aria/nearby.js";
import {
  CONTROL_ROLES,
  CONTROL_SELECTOR,
  DIALOG_ROLES,
  isControl,
  LIVE_ROLES,
  ROW_ROLES,
  roleOf,
  STRUCTURE_ROLES,
} from "../aria/roles.js";
import { shownValue, statesOf } from "../aria/states.js";
import { rememberRoot } from "../dom/mutations.js";
import { childrenOf, climb, hidesItsMethods, parentOf, shadowOf } from "../dom/tree.js";
import { focused, inViewport, isShown, scrolls, styleOf } from "../dom/view.js";
import { clip } from "../text.js";
import { clickableRole, isClickable } from "./clickable.js";
import { doubtful, HOST_TAGS, probed } from "./doubtful.js";
import { addText, endRun, isInView, newBlock, rowStates, rowText, withoutText } from "./lines.js";
import { Memory } from "./memory.js";
import { mayFloat } from "./toasts.js";

/** @import { Block, Line, Scope } from "./lines.js" */
/** @import { Sieve } from "./sieve.js" */

/** Pages with fewer elements than this are read whole. */
const SMALL_PAGE = 1500;
const LONG_LIST = 200;
const MAX_DEPTH = 700;

export class Reader {
  /** @param {{allowance?: number, textCounts?: boolean, remember?: boolean, sieve?: Sieve}} options */
  constructor({ allowance = Infinity, textCounts = false, remember = false, sieve }) {
    this.sieve = sieve;
    /** How many lines a walk may read outside the viewport. */
    this.budget = allowance;
    this.textCounts = textCounts;
    /** @type {Memory | null} */
    this.memory = remember ? new Memory() : null;
    this.walks = 0;
    /** Some of the page has not been read. */
    this.partial = false;
    this.allowance = 0;
    this.visits = 0;
    this.skips = 0;
    this.adopting = false;
    /** Ancestors of what may be on screen although they are not. @type {Set<Element> | null} */
    this.floating = null;
    /** @type {Element[]} */
    this.hidden = [];
  }

  /** @param {Element} root @param {boolean} [adopt] Also read what has scrolled into view. */
  walk(root, adopt = false) {
    const small = this.budget === Infinity || isSmallPage();
    this.allowance = small ? Infinity : this.budget;
    this.visits = 0;
    this.floating = null;
    this.hidden = [];
    this.adopting = adopt;
    this.memory?.refresh(adopt);
    const block = newBlock(root);
    this.visit(root, block, { depth: 0 }, false);
    endRun(block);
    this.memory?.settle();
    this.walks++;
    return block.lines;
  }

  /** @param {Element} el @param {Block} parent @param {Scope} outer @param {boolean} offscreen Known to be so. */
  visit(el, parent, outer, offscreen) {
    const { memory } = this;
    const remembered = !outer.stale && memory?.blocks.get(el);
    if (remembered) {
      endRun(parent);
      for (const line of remembered) parent.lines.push(line);
      return;
    }
    const known = memory?.seen.has(el) ?? false;
    const fresh = outer.fresh || memory?.isFresh(el);
    const unread = this.walks > 0 && this.partial && !known && !fresh;
    if (!known && this.passesOver(el, unread && !outer.unread, offscreen)) {
      this.partial = true;
      this.skips++;
      return;
    }
    const tag = el.localName;
    if (UNRENDERED_TAGS.has(tag)) return;
    this.visits++;
    const style = styleOf(el);
    const { display } = style;
    if (tag === "form" && display !== "none" && hidesItsMethods(el)) {
      memory?.seen.add(el);
      endRun(parent);
      for (const node of childrenOf(el)) this.child(node, parent, { ...outer, stale: true }, false);
      return;
    }
    if (el instanceof HTMLAreaElement) {
      if (el.href && isShown(el)) this.control(el, "link", parent, { ...outer, muted: true });
      return;
    }
    const role = display === "none" ? "" : roleOf(el);
    if (display === "none" || isConcealed(el, role, style)) {
      this.hidden.push(el);
      memory?.hide(el);
      return;
    }
    const invisible = style.visibility !== "visible";
    if (invisible && !outer.invisible) memory?.hide(el);
    else memory?.see(el);
    const scope = {
      depth: outer.depth + 1,
      muted: outer.muted,
      borrowed: outer.borrowed,
      inControl: outer.inControl,
      invisible,
      pointer: style.cursor === "pointer",
      stale: outer.stale || fresh || memory?.stale.has(el),
      fresh,
      unread,
      offscreen: offscreen || outer.offscreen,
    };
    if (tag === "br") return addText(parent, " ", scope);
    const flows = display === "contents" || (display.startsWith("inline") && !(role && role !== "link"));
    if (flows && display !== "inline" && display !== "contents" && parent.run) parent.run.name += " ";
    if (flows || (display.startsWith("inline") && el.childElementCount === 0 && CONTROL_ROLES.has(role))) {
      return this.describe(el, invisible ? "" : role, style, parent, scope, outer);
    }
    endRun(parent);
    const block = newBlock(el);
    const skips = this.skips;
    this.describe(el, invisible ? "" : role, style, block, scope, outer);
    endRun(block);
    memory?.keep(el, block.lines, this.skips > skips);
    for (const line of block.lines) parent.lines.push(line);
  }

  /** Whether the budget leaves el unread. @param {Element} el @param {boolean} unread @param {boolean} offscreen */
  passesOver(el, unread, offscreen) {
    if (this.memory?.touched.has(el)) return false;
    if (unread && !this.adopting) return true;
    if (!unread && this.allowance === Infinity) return false;
    const spent = unread || this.allowance <= 0 || this.visits > SMALL_PAGE * 2;
    if (offscreen && spent) return true;
    if (!spent && scrollY === 0) return false;
    const box = el.getBoundingClientRect();
    if (box.height === 0 || inViewport(box) || (!spent && box.bottom >= 0)) return false;
    this.floating ??= floatingAncestors();
    return !this.floating.has(el);
  }

  /**
   * Adds el's line, if it has one, and what is inside it.
   * @param {Element} el @param {string} role @param {CSSStyleDeclaration} style
   * @param {Block} block @param {Scope} scope @param {Scope} outer
   */
  describe(el, role, style, block, scope, outer) {
    if (CONTROL_ROLES.has(role)) return this.control(el, role, block, scope);
    if (role === "iframe") return void block.lines.push(this.line(el, "frame", role, nameOf(el, role), scope));
    if (el instanceof HTMLLabelElement && el.control) {
      const { control } = el;
      if (isShown(control)) {
        scope.borrowed = true;
      } else if (control.matches("[type=checkbox],[type=radio],[type=file]") && !scope.invisible) {
        this.control(control, roleOf(control), block, { ...scope });
        scope.borrowed = true;
      }
      scope.inControl = scope.borrowed;
    }
    const start = block.lines.length;
    const ownText = block.own;
    if (role !== "canvas" || el.childElementCount) this.children(el, block, scope);
    if (scope.invisible) return;
    this.doubt(el, role);
    if (block.el === el) endRun(block);
    const line = this.container(el, role, style, block.lines.slice(start), scope, outer);
    if (!line) return;
    if (block.el === el) {
      block.lines.length = start;
    } else {
      // An inline element shares its parent's run of text, which stays in place.
      line.kids = line.kids.filter((kid) => kid !== block.run);
      block.lines = block.lines.filter((kept, i) => i < start || kept === block.run);
      block.own = ownText;
      block.links.push(line);
    }
    block.lines.push(line);
  }

  /** @param {Element} el @param {string} role @param {Block} block @param {Scope} scope */
  control(el, role, block, scope) {
    const name = nameOf(el, role);
    const line = this.line(el, "control", role, name || borrowedName(el), scope);
    line.value = clip(shownValue(el, role), 200);
    line.states = statesOf(el);
    this.memory?.watch(el, true);
    const parent = name ? null : parentOf(el);
    this.memory?.nameFrom(el, [...labellersOf(el), ...labelsOf(el), parent, parent && parentOf(parent)]);
    const leaf = el instanceof HTMLInputElement || el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement;
    const inner = newBlock(el);
    if (role === "link" && block.el !== el) {
      addText(block, name, { ...scope, borrowed: true });
      block.links.push(line);
    } else if (block.run) {
      block.run.name += " ";
    }
    if (!leaf && (el.firstElementChild || shadowOf(el) || name.length >= NAME_LIMIT)) {
      const muted = role !== "listbox" && name.length < NAME_LIMIT && (line.value?.length ?? 0) < 200;
      this.children(el, inner, { ...scope, muted, inControl: role !== "listbox" });
      endRun(inner);
      line.kids = inner.lines;
    }
    block.lines.push(line);
  }

  /**
   * The line that wraps kids, if el deserves one.
   * @param {Element} el @param {string} role @param {CSSStyleDeclaration} style
   * @param {Line[]} kids @param {Scope} scope @param {Scope} outer
   */
  container(el, role, style, kids, scope, outer) {
    /** @type {(kind: Line["kind"], role: string, name: string, kids: Line[]) => Line} */
    const wrap = (kind, role, name, kids) => this.count({ el, kind, role, name, kids }, scope);
    if (DIALOG_ROLES.has(role)) {
      const modal = el.matches(":modal") || el.getAttribute("aria-modal") === "true";
      return Object.assign(wrap("note", role, nameOf(el, role), kids), { modal });
    }
    if (LIVE_ROLES.has(role)) {
      const text = plainText(el, 300);
      return text ? wrap("note", role, text, text.length < 300 ? withoutText(kids) : kids) : null;
    }
    if (scope.muted) return null;
    if (role === "canvas" || role === "video" || role === "audio") return wrap("control", role, nameOf(el, role), kids);
    if (!scope.inControl && isClickable(el, role, kids, scope, outer, this.visits > SMALL_PAGE * 2)) {
      const name = nameOf(el, "clickable");
      const shown = clickableRole(el, role);
      const line = wrap(
        "control",
        shown,
        name || borrowedName(el),
        name.length < NAME_LIMIT ? withoutText(kids) : kids,
      );
      return Object.assign(line, { states: statesOf(el), value: shownValue(el, role), guessed: !name });
    }
    if (role === "heading") {
      const name = nameOf(el, role);
      return name ? wrap("note", role, name, withoutText(kids)) : null;
    }
    if (ROW_ROLES.has(role)) {
      const cells = rowText(kids);
      if (!cells.length) return null;
      const whole = cells.join(" | ");
      const line = wrap("row", role, clip(cells.join(" "), 80), whole.length > 400 ? kids : withoutText(kids));
      return Object.assign(line, { cells: whole.length > 400 ? "" : whole, states: rowStates(el) });
    }
    if (style.display !== "inline" && scrolls(el, style)) {
      return Object.assign(wrap("control", role || "region", nameOf(el, role), kids), { states: "scrollable" });
    }
    if (role !== "img" && !STRUCTURE_ROLES.has(role)) return null;
    const name = nameOf(el, role);
    if (!name && /^(img|region|group)$/.test(role)) return null;
    return Object.assign(wrap("structure", role, name, kids), { value: shownValue(el, role) });
  }

  /** Notes elements that only Chrome can see into. @param {Element} el @param {string} role */
  doubt(el, role) {
    if (doubtful.size >= 400 || probed.has(el)) return;
    if (el.localName.includes("-")) {
      if (!shadowOf(el) || !role) doubtful.add(el);
      return;
    }
    if (!HOST_TAGS.has(el.localName) || shadowOf(el)) return;
    // A closed root shows as a box with nothing in it, or as children that are not drawn.
    const child = el.firstElementChild;
    if (child ? !child.checkVisibility() : !el.textContent?.trim()) {
      if (el.getBoundingClientRect().height > 0) doubtful.add(el);
    } else if (this.visits < 150 && el.localName === "div") {
      doubtful.add(el);
    }
  }

  /** @param {Element} el @param {Block} block @param {Scope} scope */
  children(el, block, scope) {
    if (scope.depth > MAX_DEPTH) return this.flatten(el, block, scope);
    const shadow = shadowOf(el);
    if (shadow) rememberRoot(shadow);
    const count = shadow ? 0 : el.childElementCount;
    const long = count > LONG_LIST;
    const [from, to] = long ? visibleRange(el.children) : [0, Infinity];
    const ruledOut = long ? this.sieve?.rulesOut(el) : undefined;
    let index = 0;
    for (const node of childrenOf(el)) {
      // The last few children of a long list are often overlays.
      const offscreen = long && (index < from || index >= to) && index < count - 10;
      if (ruledOut?.has(node)) endRun(block);
      else this.child(node, block, scope, offscreen);
      if (long && node instanceof Element) index++;
    }
  }

  /** @param {Node} node @param {Block} block @param {Scope} scope @param {boolean} offscreen */
  child(node, block, scope, offscreen) {
    if (node instanceof Element) this.visit(node, block, scope, offscreen);
    else if (node instanceof Text && !scope.invisible && !scope.muted) this.text(node.data, block, scope);
  }

  /** Reads a subtree too deep to recurse into, without its nesting. @param {Element} el @param {Block} block @param {Scope} scope */
  flatten(el, block, scope) {
    const walker = document.createTreeWalker(el, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    /** @type {Node | null} */
    let read = null;
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const whole =
        node instanceof Element
          ? !node.firstElementChild || isControl(node)
          : node.nodeValue?.trim() && node.parentElement?.checkVisibility();
      if (!whole || read?.contains(node)) continue;
      read = node;
      addText(block, " ", scope);
      this.child(node, block, { ...scope, depth: 0 }, false);
    }
  }

  /** @param {string} data @param {Block} block @param {Scope} scope */
  text(data, block, scope) {
    const had = block.run;
    addText(block, data, scope);
    if (!had && block.run) this.count(block.run, scope);
  }

  /** @param {Element} el @param {Line["kind"]} kind @param {string} role @param {string} name @param {Scope} scope @returns {Line} */
  line(el, kind, role, name, scope) {
    return this.count({ el, kind, role, name, kids: [] }, scope);
  }

  /** @param {Line} line @param {Scope} scope */
  count(line, scope) {
    if (scope.unread) line.unread = this.memory?.touched.has(line.el) ? "touched" : "quiet";
    const counts = this.textCounts || (line.kind !== "text" && line.kind !== "structure");
    if (counts && this.allowance !== Infinity && !isInView(line)) this.allowance--;
    return line;
  }
}

export function isSmallPage() {
  return !document.getElementsByTagName("*")[SMALL_PAGE];
}

/** @param {Element} el @param {string} role @param {CSSStyleDeclaration} style */
function isConcealed(el, role, style) {
  if (el.getAttribute("aria-hidden") === "true" && !el.matches(":focus-within")) return true;
  if (el.hasAttribute("inert") || el.getAttribute("hidden") === "until-found") return true;
  // A toast often waits in place, transparent.
  if (LIVE_ROLES.has(role)) return style.opacity === "0";
  return mayFloat(el) && style.opacity === "0" && style.position === "fixed" && !el.querySelector(CONTROL_SELECTOR);
}

/** The indexes of a long list's children that the viewport shows, found by bisection. @param {HTMLCollection} children */
function visibleRange(children) {
  /** @param {(box: DOMRect) => boolean} reached */
  const first = (reached) => {
    let [low, high] = [0, children.length - 10];
    while (low < high) {
      const middle = (low + high) >> 1;
      const box = children[middle].getBoundingClientRect();
      if (box.height === 0) return -1;
      if (reached(box)) high = middle;
      else low = middle + 1;
    }
    return low;
  };
  const [from, to] = [first((box) => box.bottom >= 0), first((box) => box.top >= innerHeight)];
  return from < 0 || to < from ? [0, Infinity] : [from, to];
}

/** The ancestors of fixed bars and dialogs, which can be on screen while their parents are not. */
function floatingAncestors() {
  const found = [...document.querySelectorAll("dialog[open]"), focused()];
  for (const x of [0.05, 0.5, 0.9]) {
    for (const y of [0.02, 0.5, 0.96]) found.push(document.elementFromPoint(innerWidth * x, innerHeight * y));
  }
  /** @type {Set<Element>} */
  const ancestors = new Set();
  for (const el of found) climb(el, (at) => ancestors.has(at) || !ancestors.add(at));
  return ancestors;
}
