// Lines, and the runs of text that a block's text nodes are joined into.

import { hasWords, tidy, tidyLines } from "../text.js";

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
 * @property {string} [whole] All of a value that was cut.
 * @property {string} [shows] For a search: the text on a control whose label says something else.
 * @property {string} [states]
 * @property {string} [context]
 * @property {string} [cells] A row's whole text.
 * @property {boolean} [inline] Its name is part of a text line.
 * @property {boolean} [guessed] Its name, or a dialog's role, is not the page's own word.
 * @property {boolean} [modal]
 * @property {"" | "quiet" | "touched"} [unread] It was there before, in a part that had not been read.
 */

/**
 * @typedef {object} Block Gathers the lines and runs of text of one block.
 * @property {Element} el
 * @property {Line[]} lines
 * @property {number} runs How many runs it has begun.
 * @property {Line | null} run The run that is open.
 * @property {boolean} hasOwnText The run has text that is no control's name.
 * @property {boolean} verbatim The run has text whose spaces and line breaks are drawn.
 * @property {string} indent Such spaces, from before the run began.
 * @property {Line[]} links The controls whose names are part of the run.
 */

/**
 * @param {Element} el
 * @returns {Block}
 */
export function newBlock(el) {
  return { el, lines: [], runs: 0, run: null, hasOwnText: false, verbatim: false, indent: "", links: [] };
}

/**
 * Adds text to the block's open run, or begins one.
 * @param {Block} block
 * @param {string} text
 * @param {{muted?: boolean, borrowed?: boolean, unread?: boolean}} scope
 * @param {boolean} [verbatim] Its spaces and line breaks are drawn.
 */
export function addText(block, text, scope, verbatim = false) {
  const blank = !/\S/.test(text);
  if (!block.run) {
    if (blank && verbatim) block.indent += text;
    if (blank || scope.muted) return;
    block.verbatim = block.indent !== "";
    block.run = { el: block.el, kind: "text", role: "text", name: block.indent, kids: [], run: block.runs };
    block.runs++;
    if (scope.unread) block.run.unread = "quiet";
    block.lines.push(block.run);
  }
  if (verbatim && !block.verbatim) {
    block.run.name = folded(block.run.name).trimStart();
    block.verbatim = true;
  }
  block.run.name += block.verbatim && !verbatim ? folded(text) : text;
  if (blank || scope.borrowed) return;
  // Separators between links are not worth a line.
  if (!block.links.length || hasWords(text)) block.hasOwnText = true;
}

/** @param {string} text */
function folded(text) {
  return text.replace(/\s+/g, " ");
}

/**
 * Keeps what comes next from joining the last word of the open run.
 * @param {Block} block
 */
export function addGap(block) {
  if (block.run) block.run.name += " ";
}

/**
 * Closes the open run. One that only repeats the names of controls is dropped.
 * @param {Block} block
 */
export function endRun(block) {
  const { run } = block;
  if (run && block.hasOwnText) {
    run.name = block.verbatim ? tidyLines(run.name) : tidy(run.name);
    for (const link of block.links) link.inline = true;
  } else if (run) {
    block.lines.splice(block.lines.lastIndexOf(run), 1);
  }
  block.run = null;
  block.hasOwnText = false;
  block.indent = "";
  block.links.length = 0;
}

/**
 * Adds the lines of a block inside this one.
 * @param {Block} block
 * @param {Line[]} lines
 */
export function addLines(block, lines) {
  // A long table has more lines than a call can take arguments.
  for (const line of lines) block.lines.push(line);
}

/** @param {Line[]} lines */
export function withoutText(lines) {
  return lines.filter((line) => line.kind !== "text");
}

/**
 * @param {Line[]} lines
 * @returns {boolean}
 */
export function hasControl(lines) {
  return lines.some((line) => line.kind === "control" || line.kind === "frame" || hasControl(line.kids));
}

/** @param {Line} line */
function isLinkLine(line) {
  return line.role === "link" || line.role === "clickable";
}

/** @param {Line} line */
function isCellText(line) {
  return line.kind === "text" || line.role === "heading" || line.role === "gridcell";
}

/**
 * The texts that say which row this is. A row of nothing but links needs none.
 * @param {Line[]} kids
 */
export function rowText(kids) {
  const needsText = kids.some((kid) => isCellText(kid) || (kid.kind === "control" && !isLinkLine(kid)));
  if (!needsText) return [];
  const cells = kids.filter((kid) => isCellText(kid) || (isLinkLine(kid) && !kid.inline && !kid.guessed));
  return cells.map((cell) => cell.name);
}

/**
 * Visits lines in document order. The list of ancestors is used again, so a visitor must copy it to keep it.
 * @param {Line[]} lines
 * @param {(line: Line, ancestors: Line[]) => void} visit
 * @param {Line[]} [ancestors]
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
