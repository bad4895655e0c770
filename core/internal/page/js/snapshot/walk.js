// The walk that turns a frame into lines. A Reader with a Memory keeps each block's
// lines, so walking again costs only what has changed since.

import { editorAround } from "../aria/editors.js";
import { NAME_LIMIT, nameOf } from "../aria/names.js";
import { borrowedName } from "../aria/nearby.js";
import { plainText } from "../aria/plaintext.js";
import { isControl, isNativeField, roleOf } from "../aria/roles.js";
import { shownValue, statesOf } from "../aria/states.js";
import { CONTROL_ROLES, UNRENDERED_TAGS } from "../aria/vocabulary.js";
import { generatedWords } from "../dom/generated.js";
import { rememberRoot } from "../dom/mutations.js";
import { isPanel } from "../dom/sight.js";
import { childrenOf, hidesItsMethods, shadowOf } from "../dom/tree.js";
import { isLit, isShown, keepsSpaces, styleOf } from "../dom/view.js";
import { clip } from "../text.js";
import { Budget, isOfMessage, offscreenTest } from "./budget.js";
import { concealment } from "./conceal.js";
import { containerLine } from "./containers.js";
import { noteIfDoubtful } from "./doubtful.js";
import { addGap, addLines, addText, endRun, newBlock } from "./lines.js";
import { Memory } from "./memory.js";
import { errorOverlayLine } from "./overlay.js";

/** @import { Block, Line } from "./lines.js" */
/** @import { Generated } from "../dom/generated.js" */

/** An element with more children than this is read in part, if the budget allows. */
const LONG_LIST = 200;
/** Deeper than this, the stack might run out. */
const MAX_DEPTH = 700;
const VALUE_LIMIT = 200;
const WHOLE_VALUE_LIMIT = 500000;
const SHOWN_TEXT_LIMIT = 1000;
/** White space that would be drawn differently if it were kept. */
const LAYOUT_SPACE = /[\n\t]|^ | {2}/;

/**
 * @typedef {object} Scope What an element inherits.
 * @property {number} depth
 * @property {CSSStyleDeclaration} [style] Of the element that passes it on.
 * @property {boolean} [verbatim] That style keeps white space. It is found out when a text needs it.
 * @property {boolean} [isPanel] That element is one.
 * @property {boolean} [muted] Text here is already a name or a value.
 * @property {boolean} [borrowed] Text here is a link's or a label's.
 * @property {boolean} [pointer] The cursor is a hand.
 * @property {boolean} [inControl]
 * @property {boolean} [invisible]
 * @property {boolean} [stale] Nothing remembered below here holds.
 * @property {boolean} [fresh] Added or revealed since the last walk.
 * @property {boolean} [unread] It was there at the last walk, which left it out.
 * @property {boolean} [offscreen] In a part of a long list that the viewport does not show.
 */

export class Reader {
  /**
   * @param {{allowance?: number, textCounts?: boolean, remember?: boolean, searching?: boolean}} options Budget explains the
   *   first two.
   */
  constructor({ allowance = Infinity, textCounts = false, remember = false, searching = false }) {
    this.allowance = allowance;
    this.textCounts = textCounts;
    this.searching = searching;
    this.memory = remember ? new Memory() : null;
    this.hasWalked = false;
    /** Some of the page has not been read. */
    this.partial = false;
    /** How many elements have been left out. */
    this.skips = 0;

    // The rest belongs to one walk.
    this.budget = new Budget(Infinity, textCounts);
    this.adopting = false;
    /** @type {Element[]} */
    this.hidden = [];
  }

  /**
   * @param {Element} root
   * @param {boolean} [adopt] Also read what has scrolled into view.
   */
  walk(root, adopt = false) {
    this.budget = new Budget(this.allowance, this.textCounts);
    this.adopting = adopt;
    this.hidden = [];
    this.memory?.beginWalk(adopt);
    const block = newBlock(root);
    this.visit(root, block, { depth: 0 }, false);
    endRun(block);
    this.memory?.endWalk();
    this.hasWalked = true;
    return block.lines;
  }

  /**
   * Adds el's lines to parent, from memory if it can.
   * @param {Element} el
   * @param {Block} parent
   * @param {Scope} outer
   * @param {boolean} offscreen Known to be so.
   */
  visit(el, parent, outer, offscreen) {
    const { memory } = this;
    const remembered = outer.stale ? null : memory?.blocks.get(el);
    if (remembered) {
      endRun(parent);
      addLines(parent, remembered);
      return;
    }
    const known = memory?.seen.has(el) ?? false;
    const fresh = outer.fresh || memory?.isFresh(el);
    const leftOutBefore = this.hasWalked && this.partial;
    const unread = leftOutBefore && !known && !fresh;
    const isPassedOver = !known && this.passesOver(el, unread && !outer.unread, offscreen);
    if (isPassedOver && !(fresh && !offscreen && isOfMessage(el))) {
      this.partial = true;
      this.skips++;
      memory?.removals.leftOut.add(el);
      return;
    }
    const tag = el.localName;
    if (UNRENDERED_TAGS.has(tag)) return;
    this.budget.visits++;
    const style = styleOf(el);
    const { display } = style;
    if (tag === "form" && display !== "none" && hidesItsMethods(el)) {
      this.readOnlyInside(el, parent, outer);
      return;
    }
    if (el instanceof HTMLAreaElement) {
      if (el.href && isShown(el)) this.readControl(el, "link", parent, { ...outer, muted: true });
      return;
    }
    const role = display === "none" ? "" : roleOf(el);
    const lit = display !== "none" && isLit(el);
    const box = display !== "none" && isPanel(el, display) ? el.getBoundingClientRect() : null;
    const verdict = display === "none" ? "marked" : concealment(el, role, style, lit, box);
    memory?.noteVerdict(el, verdict, box);
    if (verdict && verdict !== "moving") {
      this.hidden.push(el);
      memory?.hide(el);
      return;
    }
    const invisible = !lit && style.visibility !== "visible";
    if (invisible && !outer.invisible) memory?.hide(el);
    else memory?.see(el);
    const scope = {
      depth: outer.depth + 1,
      style,
      verbatim: undefined,
      isPanel: box !== null,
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
    if (tag === "br") {
      addText(parent, "\n", scope, keepsSpaces(style));
      return;
    }
    // An invisible element has no line, but its children may be visible.
    const shownRole = invisible ? "" : role;
    if (joinsRun(el, role, display, parent)) {
      this.readElement(el, shownRole, style, parent, scope, outer);
      return;
    }
    endRun(parent);
    const block = newBlock(el);
    const skipsBefore = this.skips;
    this.readElement(el, shownRole, style, block, scope, outer);
    endRun(block);
    memory?.keep(el, block.lines, this.skips > skipsBefore);
    addLines(parent, block.lines);
  }

  /**
   * Whether to leave el unread.
   * @param {Element} el
   * @param {boolean} unread The last walk did.
   * @param {boolean} offscreen
   */
  passesOver(el, unread, offscreen) {
    if (this.memory?.touched.has(el)) return false;
    if (unread && !this.adopting) return true;
    return this.budget.leavesOut(el, unread, offscreen);
  }

  /**
   * Reads the children of a form whose own methods cannot be called.
   * @param {Element} form
   * @param {Block} parent
   * @param {Scope} outer
   */
  readOnlyInside(form, parent, outer) {
    this.memory?.seen.add(form);
    endRun(parent);
    for (const node of childrenOf(form)) this.readNode(node, parent, { ...outer, stale: true }, false);
  }

  /**
   * Adds el's line, if it has one, and what is inside it.
   * @param {Element} el
   * @param {string} role
   * @param {CSSStyleDeclaration} style
   * @param {Block} block Its own, or its parent's if it is inline.
   * @param {Scope} scope
   * @param {Scope} outer
   */
  readElement(el, role, style, block, scope, outer) {
    if (CONTROL_ROLES.has(role)) {
      this.readControl(el, role, block, scope);
      return;
    }
    if (role === "iframe") {
      this.readFrame(el, style, block, scope);
      return;
    }
    if (el instanceof HTMLLabelElement && el.control) this.enterLabel(el.control, block, scope);
    const start = block.lines.length;
    const hadOwnText = block.hasOwnText;
    if (role !== "canvas" || el.childElementCount) this.readChildren(el, block, scope);
    if (scope.invisible) return;
    noteIfDoubtful(el, role, this.budget.visits);
    if (block.el === el) endRun(block);
    const kids = block.lines.slice(start);
    const line = containerLine({ el, role, style, kids, scope, outer, thrifty: this.budget.hasVisitedMany() });
    if (!line) return;
    this.count(line, scope);
    if (block.el === el) {
      block.lines.length = start;
    } else {
      // An inline element shares its parent's run of text, which stays in place.
      line.kids = line.kids.filter((kid) => kid !== block.run);
      block.lines = block.lines.filter((kept, i) => i < start || kept === block.run);
      block.hasOwnText = hadOwnText;
      block.links.push(line);
    }
    block.lines.push(line);
  }

  /**
   * @param {Element} el
   * @param {CSSStyleDeclaration} style
   * @param {Block} block
   * @param {Scope} scope
   */
  readFrame(el, style, block, scope) {
    const overlay = style.position === "fixed" ? errorOverlayLine(el, []) : null;
    // The frame's line has the element's number, so the alert takes that of a run of text.
    if (overlay) block.lines.push(this.count({ ...overlay, run: 0 }, scope));
    block.lines.push(this.count({ el, kind: "frame", role: "iframe", name: nameOf(el, "iframe"), kids: [] }, scope));
  }

  /**
   * Marks the text of a label as its control's. A hidden checkbox, radio or file input gets its line here.
   * @param {Element} control
   * @param {Block} block
   * @param {Scope} scope
   */
  enterLabel(control, block, scope) {
    if (isShown(control)) {
      scope.borrowed = true;
    } else if (control.matches("[type=checkbox],[type=radio],[type=file]") && !scope.invisible) {
      this.readControl(control, roleOf(control), block, { ...scope });
      scope.borrowed = true;
    }
    scope.inControl = scope.borrowed;
  }

  /**
   * @param {Element} el
   * @param {string} role
   * @param {Block} block
   * @param {Scope} scope
   */
  readControl(el, role, block, scope) {
    const name = nameOf(el, role);
    const value = shownValue(el, role);
    /** @type {Line} */
    const line = {
      el,
      kind: "control",
      role,
      name: name || borrowedName(el),
      guessed: name === "",
      kids: [],
      value: clip(value, VALUE_LIMIT),
      whole: value.length > VALUE_LIMIT ? clip(value, WHOLE_VALUE_LIMIT) : undefined,
      states: statesOf(el),
    };
    if (this.searching && isLabelledOver(el)) line.shows = plainText(el, SHOWN_TEXT_LIMIT);
    this.count(line, scope);
    this.memory?.watchControl(el, name !== "", role === "textbox" ? editorAround(el) : null);
    if (role === "link" && block.el !== el) {
      addText(block, name, { ...scope, borrowed: true });
      block.links.push(line);
    } else {
      addGap(block);
    }
    const nameIsCut = name.length >= NAME_LIMIT;
    const mayHoldMore = nameIsCut || el.firstElementChild || shadowOf(el);
    if (mayHoldMore && !isNativeField(el)) {
      const inControl = role !== "listbox";
      const muted = inControl && !nameIsCut;
      const inner = newBlock(el);
      this.readChildren(el, inner, { ...scope, muted, inControl });
      endRun(inner);
      line.kids = inner.lines;
    }
    block.lines.push(line);
  }

  /**
   * @param {Element} el
   * @param {Block} block
   * @param {Scope} scope
   */
  readChildren(el, block, scope) {
    if (scope.depth > MAX_DEPTH) {
      this.readFlat(el, block, scope);
      return;
    }
    const shadow = shadowOf(el);
    if (shadow) rememberRoot(shadow);
    const generated = scope.muted || scope.invisible ? null : generatedWords(el);
    if (generated) this.memory?.noteGenerated(el, generated);
    if (generated?.before) this.readGenerated(generated.before, block, scope);
    if (!shadow && el.childElementCount > LONG_LIST) this.readLongList(el, block, scope);
    else for (const node of childrenOf(el)) this.readNode(node, block, scope, false);
    if (generated?.after) this.readGenerated(generated.after, block, scope);
  }

  /**
   * @param {Generated} generated
   * @param {Block} block
   * @param {Scope} scope
   */
  readGenerated({ text, inline }, block, scope) {
    if (!inline) endRun(block);
    this.readText(text, block, scope);
    if (!inline) endRun(block);
  }

  /**
   * @param {Element} list
   * @param {Block} block
   * @param {Scope} scope
   */
  readLongList(list, block, scope) {
    const isOffscreen = offscreenTest(list);
    let index = 0;
    for (const node of childrenOf(list)) {
      this.readNode(node, block, scope, isOffscreen(index));
      if (node instanceof Element) index++;
    }
  }

  /**
   * Reads a subtree too deep to recurse into, without its nesting.
   * @param {Element} el
   * @param {Block} block
   * @param {Scope} scope
   */
  readFlat(el, block, scope) {
    const walker = document.createTreeWalker(el, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    /** @type {Node | null} */
    let lastRead = null;
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (!isReadWhole(node) || lastRead?.contains(node)) continue;
      lastRead = node;
      addText(block, " ", scope);
      this.readNode(node, block, { ...scope, depth: 0 }, false);
    }
  }

  /**
   * @param {Node} node
   * @param {Block} block
   * @param {Scope} scope
   * @param {boolean} offscreen
   */
  readNode(node, block, scope, offscreen) {
    if (node instanceof Element) {
      this.visit(node, block, scope, offscreen);
      return;
    }
    if (node instanceof Text && !scope.invisible && !scope.muted) this.readText(node.data, block, scope);
  }

  /**
   * @param {string} text
   * @param {Block} block
   * @param {Scope} scope
   */
  readText(text, block, scope) {
    if (scope.style && LAYOUT_SPACE.test(text)) scope.verbatim ??= keepsSpaces(scope.style);
    const hadRun = block.run !== null;
    addText(block, text, scope, scope.verbatim);
    if (!hadRun && block.run) this.count(block.run, scope);
  }

  /**
   * Charges a new line to the budget, and marks it if it is only new to the walk.
   * @param {Line} line
   * @param {Scope} scope
   */
  count(line, scope) {
    if (scope.unread) line.unread = this.memory?.touched.has(line.el) ? "touched" : "quiet";
    this.budget.charge(line);
    return line;
  }
}

/**
 * Whether el goes into its parent's run of text and is no block of its own. An inline box adds a gap to that run.
 * @param {Element} el
 * @param {string} role
 * @param {string} display
 * @param {Block} parent
 */
function joinsRun(el, role, display, parent) {
  if (display === "contents") return true;
  if (!display.startsWith("inline")) return false;
  if (role && role !== "link") return CONTROL_ROLES.has(role) && el.childElementCount === 0;
  if (display !== "inline") addGap(parent);
  return true;
}

/**
 * Whether a flat reading takes the node as one piece: a leaf, a control or visible text.
 * @param {Node} node
 */
function isReadWhole(node) {
  if (node instanceof Element) return !node.firstElementChild || isControl(node);
  return Boolean(node.nodeValue?.trim() && node.parentElement?.checkVisibility());
}

/**
 * Whether a label takes the place of the text that a control shows.
 * @param {Element} el
 */
function isLabelledOver(el) {
  return (el.hasAttribute("aria-label") || el.hasAttribute("aria-labelledby")) && !isNativeField(el);
}
