// The lines of a text node, as the browser has laid them out.

import { colourOf, isCovered, isTiny, overlap, plainBox } from "./areas.js";

/** @import { Area } from "./areas.js" */
/** @import { Run } from "./layout.js" */

/**
 * @typedef {object} Piece A word, or the part of one that is on one line.
 * @property {string} word
 * @property {Area} area
 * @property {[number, number]} [part] The characters that are shown, if not all are.
 */

const LONGEST_WORD = 4000;
/** Icon fonts draw these, or whole words, as pictures. */
const PRIVATE_USE = /^\p{Co}+$/u;
const ICON_FONT = /^"?(material (icons|symbols)|google symbols)/i;

const range = new Range();

/**
 * @param {Text} node
 * @param {number} start
 * @param {number} end
 */
function select(node, start, end) {
  range.setStart(node, start);
  range.setEnd(node, end);
  return range;
}

/**
 * The first of the numbers from low up to high that passes a test which all later ones pass too.
 * @param {number} low
 * @param {number} high
 * @param {(n: number) => boolean} test
 */
function firstWhere(low, high, test) {
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * A word that is broken over lines has a piece on each. So has a paragraph of Chinese.
 * @param {Text} node
 * @param {number} start
 * @param {string} word
 * @returns {Piece[]}
 */
function piecesOf(node, start, word) {
  const rects = [...select(node, start, start + word.length).getClientRects()].filter((rect) => rect.width > 0);
  if (!rects.length) return [];
  const lines = rects.filter((rect, i) => i === 0 || rect.top > rects[i - 1].top + rect.height / 2);
  if (lines.length === 1) return [{ word, area: range.getBoundingClientRect() }];
  /** @param {number} offset */
  const characters = (offset) => [...word.slice(0, offset)].length;
  /** @param {number} i */
  const bottomOf = (i) => select(node, start + i, start + i + 1).getBoundingClientRect().bottom;
  let from = 0;
  return lines.map((line) => {
    const to = firstWhere(from, word.length, (i) => bottomOf(i) > line.bottom + line.height / 2);
    /** @type {Piece} */
    const piece = { word, area: line, part: [characters(from), characters(to)] };
    from = to;
    return piece;
  });
}

/**
 * Cuts a piece to what the clip leaves of it, if that can still be read.
 * @param {Piece} piece
 * @param {Area} clip
 * @returns {Piece[]}
 */
function clipped(piece, clip) {
  const { area } = piece;
  const seen = overlap(area, clip);
  if (isTiny(seen) || seen.bottom - seen.top < (area.bottom - area.top) / 2) return [];
  const width = area.right - area.left;
  if (seen.right - seen.left > width - 3) return [{ ...piece, area: seen }];
  const [from, to] = piece.part ?? [0, [...piece.word].length];
  /** @param {number} x */
  const characterAt = (x) => from + Math.round(((x - area.left) / width) * (to - from));
  /** @type {[number, number]} */
  const part = [characterAt(seen.left), characterAt(seen.right)];
  return part[0] < part[1] ? [{ word: piece.word, area: seen, part }] : [];
}

/**
 * @param {Text} node
 * @param {Area} clip
 */
function piecesInView(node, clip) {
  // A log or a source file can be one node with thousands of lines above the viewport.
  const isPast = (/** @type {number} */ end) => select(node, 0, end).getBoundingClientRect().bottom > clip.top;
  const firstSeen = node.length > 2000 ? firstWhere(1, node.length, isPast) : 0;
  const words = new RegExp(`\\S{1,${LONGEST_WORD}}`, "g");
  words.lastIndex = Math.max(firstSeen - LONGEST_WORD, 0);
  const pieces = [];
  for (const match of node.data.matchAll(words)) {
    if (match.index + match[0].length < firstSeen || PRIVATE_USE.test(match[0])) continue;
    const own = piecesOf(node, match.index, match[0]);
    if (own[0]?.area.top > clip.bottom) break;
    pieces.push(...own.flatMap((piece) => clipped(piece, clip)));
  }
  return pieces;
}

/**
 * Groups pieces that follow each other closely on a line. A part of a word stays alone.
 * @param {Piece[]} pieces
 */
function inLines(pieces) {
  /** @type {Piece[][]} */
  const lines = [];
  pieces.forEach((piece, i) => {
    if (i > 0 && continues(pieces[i - 1], piece)) lines[lines.length - 1].push(piece);
    else lines.push([piece]);
  });
  return lines;
}

/**
 * @param {Piece} before
 * @param {Piece} piece
 */
function continues(before, piece) {
  const height = piece.area.bottom - piece.area.top;
  const gap = Math.max(piece.area.left - before.area.right, before.area.left - piece.area.right);
  return !before.part && !piece.part && Math.abs(before.area.top - piece.area.top) < height / 2 && gap < height * 0.8;
}

/**
 * Asks about each piece only if the line's ends and middle differ.
 * @param {Element} el
 * @param {Piece[]} line
 */
function uncoveredParts(el, line) {
  const samples = [...new Set([line[0], line[line.length >> 1], line[line.length - 1]])];
  const covered = samples.filter((piece) => isCovered(el, piece.area, true)).length;
  if (covered === 0) return [line];
  return covered === samples.length ? [] : inLines(line.filter((piece) => !isCovered(el, piece.area, true)));
}

/**
 * @param {string} text
 * @param {string} transform
 */
function transformed(text, transform) {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize" ? text.replace(/(^|\s)\p{Ll}/gu, (start) => start.toUpperCase()) : text;
}

/**
 * How an element's text looks.
 * @param {CSSStyleDeclaration} style
 * @param {string} [colour]
 */
export function lookOf(style, colour = style.color) {
  return {
    color: colourOf(colour).hex,
    bold: Number(style.fontWeight) >= 600 || undefined,
    rtl: style.direction === "rtl" || undefined,
  };
}

/**
 * The lines of a text node that can be seen.
 * @param {Text} node
 * @param {Element} el The element that it is drawn in.
 * @param {CSSStyleDeclaration} style
 * @param {Area} clip
 * @returns {Run[]}
 */
export function runsOfText(node, el, style, clip) {
  if (!/\S/.test(node.data) || isTiny(overlap(select(node, 0, node.length).getBoundingClientRect(), clip))) return [];
  const colour = el instanceof SVGElement && style.fill.startsWith("rgb") ? style.fill : style.color;
  const invisible = colourOf(colour).alpha < 0.05 && style.backgroundClip !== "text";
  if (invisible || ICON_FONT.test(style.fontFamily)) return [];
  const masked = style.getPropertyValue("-webkit-text-security") !== "none";
  const lines = inLines(piecesInView(node, clip)).flatMap((line) => uncoveredParts(el, line));
  return lines.map((line) => {
    const text = transformed(line.map((piece) => piece.word).join(" "), style.textTransform);
    const left = Math.min(...line.map((piece) => piece.area.left));
    const right = Math.max(...line.map((piece) => piece.area.right));
    return {
      text: masked ? text.replace(/./gu, "•") : text,
      part: line[0].part,
      box: plainBox({ left, right, top: line[0].area.top, bottom: line[0].area.bottom }),
      ...lookOf(style, colour),
    };
  });
}
