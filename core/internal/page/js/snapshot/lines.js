// Runs of text, and lists of lines on their way to the Go side.

import { inViewport } from "../dom/view.js";
import { tidy } from "../text.js";

/**
 * @typedef {object} Line
 * @property {Element} el
 * @property {number} [run] Which of el's runs of text it is.
 * @property {"control" | "text" | "note" | "row" | "structure" | "frame"} kind
 * @property {string} role
 * @property {string} name
 * @property {Line[]} kids
 * @property {boolean} [inView] Measured only when a budget or the Go side needs it.
 * @property {string} [value]
 * @property {string} [states]
 * @property {string} [context]
 * @property {string} [cells] A row's whole text.
 * @property {boolean} [inline] Its name is part of a text line.
 * @property {boolean} [guessed] It has no name of its own.
 * @property {boolean} [modal]
 * @property {"" | "quiet" | "touched"} [unread] It was there before, in a part that had not been read.
 *
 * @typedef {object} Block Gathers the lines and runs of text of one block.
 * @property {Element} el
 * @property {Line[]} lines
 * @property {number} runs
 * @property {Line | null} run
 * @property {boolean} own The run has text that is no control's name.
 * @property {Line[]} links
 *
 * @typedef {object} Scope What an element inherits.
 * @property {number} depth
 * @property {boolean} [muted] Text here is already a name or a value.
 * @property {boolean} [borrowed] Text here is a link's or a label's.
 * @property {boolean} [pointer]
 * @property {boolean} [inControl]
 * @property {boolean} [invisible]
 * @property {boolean} [stale] Nothing remembered below here holds.
 * @property {boolean} [fresh] Added or revealed since the last walk.
 * @property {boolean} [unread]
 * @property {boolean} [offscreen] In a part of a long list that the viewport does not show.
 */

/** @param {Element} el @returns {Block} */
export function newBlock(el) {
  return { el, lines: [], runs: 0, run: null, own: false, links: [] };
}

/** @param {Block} block @param {string} text @param {Scope} scope */
export function addText(block, text, scope) {
  const blank = !/\S/.test(text);
  if (!block.run) {
    if (blank || scope.muted) return;
    block.run = { el: block.el, kind: "text", role: "text", name: "", kids: [], run: block.runs++ };
    if (scope.unread) block.run.unread = "quiet";
    block.lines.push(block.run);
  }
  block.run.name += text;
  // Separators between links are not worth a line.
  if (!blank && !scope.borrowed && (!block.links.length || /[\p{L}\p{N}]/u.test(text))) block.own = true;
}

/** @param {Block} block */
export function endRun(block) {
  const { run } = block;
  if (run && block.own) {
    const code = run.name.includes("\n") && block.el.closest("pre");
    run.name = code ? run.name.trim() : tidy(run.name);
    for (const link of block.links) link.inline = true;
  } else if (run) {
    block.lines.splice(block.lines.lastIndexOf(run), 1);
  }
  block.run = null;
  block.own = false;
  block.links.length = 0;
}

/** @param {Line} line */
export function isInView(line) {
  line.inView ??= inViewport(line.el.getBoundingClientRect());
  return line.inView;
}

/** @param {Line[]} lines */
export function withoutText(lines) {
  return lines.filter((line) => line.kind !== "text");
}

/** @param {Line[]} lines @returns {boolean} */
export function hasControl(lines) {
  return lines.some((line) => line.kind === "control" || line.kind === "frame" || hasControl(line.kids));
}

/** The texts that say which row this is. A row of nothing but links needs none. @param {Line[]} kids */
export function rowText(kids) {
  const isLink = (/** @type {Line} */ kid) => kid.role === "link" || kid.role === "clickable";
  const isText = (/** @type {Line} */ kid) => kid.kind === "text" || /^(heading|gridcell)$/.test(kid.role);
  if (!kids.some((kid) => isText(kid) || (kid.kind === "control" && !isLink(kid)))) return [];
  return kids.filter((kid) => isText(kid) || (isLink(kid) && !kid.inline && !kid.guessed)).map((kid) => kid.name);
}

/** @param {Element} el */
export function rowStates(el) {
  return el.getAttribute("aria-selected") === "true" ? "selected" : "";
}

/**
 * Visits lines in document order.
 * @param {Line[]} lines @param {(line: Line, ancestors: Line[]) => void} visit @param {Line[]} [ancestors]
 */
export function eachLine(lines, visit, ancestors = []) {
  for (const line of lines) {
    visit(line, ancestors);
    if (!line.kids.length) continue;
    ancestors.push(line);
    eachLine(line.kids, visit, ancestors);
    ancestors.pop();
  }
}

/** @param {Line} line @param {string[]} query */
export function holdsWords(line, query) {
  const text = `${line.role} "${line.name}" ${line.cells ?? ""} ${line.value ?? ""} ${line.states ?? ""}`.toLowerCase();
  return line.kind !== "structure" && query.every((word) => text.includes(word));
}

/** Keeps the lines that hold every word of query, with what is around and inside them. @param {Line[]} lines @param {string[]} query @returns {Line[]} */
export function matching(lines, query) {
  return lines.flatMap((line) => {
    if (holdsWords(line, query)) return [line];
    const kids = matching(line.kids, query);
    return kids.length || line.kind === "frame" ? [{ ...line, kids }] : [];
  });
}

/** Whether matching kept a line for its frames alone. @param {Line} line @returns {boolean} */
export function onlyHoldsFrames(line) {
  return line.kind === "frame" || (line.kids.length > 0 && line.kids.every(onlyHoldsFrames));
}
