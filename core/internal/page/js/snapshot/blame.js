// Which cause changed which line. Mutations leave marks on elements, and a read
// looks up the marks of the lines that differ from the last read's.

import { hookState } from "../action/hook.js";
import { strongerCause, UNKNOWN } from "../causes.js";
import { climb, parentOf } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { words } from "../text.js";
import { eachLine } from "./lines.js";
import { keyOf } from "./pack.js";

/** @import { Line } from "./lines.js" */
/** @import { Memory } from "./memory.js" */

/** Elements that are usually part of the text around them. */
const INLINE_TAGS = words("a abbr b bdi br cite code del em i ins kbd label mark q s small span strong sub sup time u");

/**
 * @typedef {object} Marks The causes of what has happened to an element.
 * @property {number} [placed] It was added, removed or revealed.
 * @property {number} [restyled] One of its attributes changed.
 * @property {number} [text] Text of its own changed, as opposed to that of a block inside it.
 * @property {number} [content] Nodes or text changed anywhere inside it.
 * @property {number} [restyledInside] An attribute changed anywhere inside it.
 */

/** The marks that were left between two reads. */
class Blame {
  constructor() {
    /** @type {WeakMap<Element, Marks>} */
    this.marks = new WeakMap();
    this.isEmpty = true;
    /**
     * The causes of all removals, which is how an element moves too.
     * @type {Set<number>}
     */
    this.removals = new Set();
  }

  /**
   * Leaves a mark, and says whether that changed anything.
   * @param {Element} el
   * @param {keyof Marks} kind
   * @param {number} cause
   */
  mark(el, kind, cause) {
    this.isEmpty = false;
    const marks = this.marks.get(el) ?? {};
    const before = marks[kind];
    marks[kind] = strongerCause(before, cause);
    this.marks.set(el, marks);
    return marks[kind] !== before;
  }

  /**
   * Marks el and its ancestors.
   * @param {Element} el
   * @param {keyof Marks} kind
   * @param {number} cause
   */
  markUpwards(el, kind, cause) {
    climb(el, (at) => !this.mark(at, kind, cause));
  }

  /**
   * @param {MutationRecord} record
   * @param {Element} el Its target.
   * @param {number} cause
   * @param {Memory} memory
   */
  noteMutation(record, el, cause, memory) {
    if (record.type === "attributes") {
      this.mark(el, memory.concealed.has(el) ? "placed" : "restyled", cause);
      this.markUpwards(el, "restyledInside", cause);
      return;
    }
    let changesText = record.type === "characterData";
    for (const nodes of [record.addedNodes, record.removedNodes]) {
      for (const node of nodes) {
        if (!(node instanceof Element) || INLINE_TAGS.has(node.localName)) changesText = true;
        if (!(node instanceof Element)) continue;
        this.mark(node, "placed", cause);
        if (nodes === record.removedNodes) this.removals.add(cause);
      }
    }
    this.markUpwards(el, "content", cause);
    const block = changesText ? climb(el, (at) => memory.blocks.has(at)) : null;
    if (block) this.mark(block, "text", cause);
  }

  /**
   * The strongest mark of a kind on el and its ancestors.
   * @param {Element} el
   * @param {keyof Marks} kind
   */
  inherited(el, kind) {
    /** @type {number | undefined} */
    let cause;
    for (let at = /** @type {Element | null} */ (el); at; at = parentOf(at)) {
      cause = strongerCause(cause, this.marks.get(at)?.[kind]);
    }
    return cause;
  }

  /**
   * The cause of a change in what a line itself says.
   * @param {Line} line
   */
  ownCause(line) {
    const marks = this.marks.get(line.el) ?? {};
    if (line.kind === "text") return marks.text;
    return line.kind === "control" ? strongerCause(marks.content, marks.restyled) : marks.content;
  }

  /**
   * @param {Line} line
   * @param {boolean} isNew
   */
  causeOfShown(line, isNew) {
    const direct = strongerCause(this.inherited(line.el, "placed"), this.ownCause(line));
    if (direct !== undefined) return direct;
    const inside = this.marks.get(line.el)?.restyledInside;
    // A class on an ancestor can reveal a line, but says nothing of a value that a script sets.
    return isNew ? (inside ?? this.inherited(line.el, "restyled")) : inside;
  }

  /** @param {Line} line */
  causeOfVanished(line) {
    const removed = this.inherited(line.el, "placed");
    if (removed !== undefined) return removed;
    const emptied = isShown(line.el) ? this.ownCause(line) : undefined;
    return emptied ?? this.inherited(line.el, "restyled");
  }

  /**
   * The cause of a message that el shows now.
   * @param {Element} el
   */
  causeOfMessage(el) {
    const marks = this.marks.get(el);
    return strongerCause(this.inherited(el, "placed"), marks?.content) ?? marks?.restyled ?? UNKNOWN;
  }

  /**
   * The causes, by key, of the lines that differ between two reads. Key 0 stands for changes that have no line: a
   * new order, and removals from a part that was not read.
   * @param {Line[]} before
   * @param {Line[]} after
   */
  causesOf(before, after) {
    /** @type {Record<number, number | undefined>} */
    const causes = {};
    if (this.isEmpty) return causes;
    /** @type {Map<number, Line>} */
    const earlier = new Map();
    eachLine(before, (line) => earlier.set(keyOf(line), line));
    eachLine(after, (line) => {
      const key = keyOf(line);
      const was = earlier.get(key);
      earlier.delete(key);
      if (was !== line) causes[key] = this.causeOfShown(line, was === undefined);
    });
    for (const [key, line] of earlier) causes[key] = this.causeOfVanished(line);
    if (this.removals.size === 1) causes[0] = [...this.removals][0];
    return causes;
  }
}

export let blame = new Blame();
/**
 * The lines of the last read.
 * @type {Line[]}
 */
let blamedLines = [];

export function forgetBlame() {
  blame = new Blame();
}

/**
 * The causes of what has changed since the last call.
 * @param {Line[]} lines
 */
export function takeCauses(lines) {
  const causes = blame.causesOf(blamedLines, lines);
  forgetBlame();
  blamedLines = lines;
  return causes;
}

/**
 * Typing and choosing change a field without a mutation.
 * @param {Event} event
 */
export function blameInput(event) {
  const [field] = event.composedPath();
  if (field instanceof Element) blame.mark(field, "content", hookState().cause);
}
