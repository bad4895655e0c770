// The text of editors, with its lines and their indentation.

import { childrenOf, climb, isWholePage, parentOf } from "../dom/tree.js";
import { isShown, keepsSpaces } from "../dom/view.js";
import { tidyLines } from "../text.js";
import { UNRENDERED_TAGS } from "./vocabulary.js";

/** A text area that is no wider than this shows nothing, and is there to take the keys. */
const PROXY_WIDTH = 24;
const EDITOR_LEVELS = 3;
const MOST_DEPTH = 100;
const NOT_THE_TEXT = /gutter|margin|line-?num|measure|minimap|cursors?-layer/i;

/**
 * The box of an editor or terminal that draws its text apart from el, the field that takes its keys.
 * @param {Element} el
 */
export function editorAround(el) {
  const isProxy = el instanceof HTMLTextAreaElement ? isTiny(el) : Reflect.get(el, "editContext") && !el.textContent;
  if (!isProxy) return null;
  let at = parentOf(el);
  for (let level = 0; at && level < EDITOR_LEVELS && !isWholePage(at); level++) {
    if (layersIn(at).length) return at;
    at = parentOf(at);
  }
  return null;
}

/**
 * The text that such an editor draws. A long document is drawn only as far as it is in view.
 * @param {Element} editor
 */
export function textOfEditor(editor) {
  const texts = layersIn(editor).map(drawnText);
  return texts.sort((a, b) => b.length - a.length)[0] ?? "";
}

/**
 * Whether el is the part of an editor that draws the text, beside the field that takes its keys.
 * @param {Element} el
 */
export function isBesideProxy(el) {
  const editor = el.parentElement;
  const field = editor && !isWholePage(editor) ? editor.querySelector(":scope>textarea,:scope>div>textarea") : null;
  return field instanceof HTMLTextAreaElement && !el.contains(field) && (isTiny(field) || isClippedAway(field));
}

/** @param {HTMLTextAreaElement} field */
function isClippedAway(field) {
  return field.parentElement?.clientHeight === 0 && isShown(field);
}

/** @param {HTMLTextAreaElement} field */
function isTiny(field) {
  return field.offsetWidth <= PROXY_WIDTH && isShown(field);
}

/**
 * The parts of an editor that may be its text. It hides them from screen readers, which get the field.
 * @param {Element} editor
 */
function layersIn(editor) {
  const layers = [...editor.querySelectorAll('div[aria-hidden="true"],pre[aria-hidden="true"]')];
  /** @param {Element} at */
  const endsTheClimb = (at) => at === editor || NOT_THE_TEXT.test(at.getAttribute("class") ?? "");
  return layers.filter((layer) => isShown(layer) && climb(layer, endsTheClimb) === editor);
}

/**
 * The text in el, line by line. innerText doubles empty lines, and keeps to the order of the markup.
 * @param {Element} root
 */
export function drawnText(root) {
  const lines = [""];
  const endLine = () => lines.at(-1) && lines.push("");
  /**
   * @param {Element} el
   * @param {number} depth
   */
  const read = (el, depth) => {
    const verbatim = keepsSpaces(getComputedStyle(el));
    for (const node of inDrawnOrder(childrenOf(el))) {
      if (node instanceof Text) lines[lines.length - 1] = extended(lines[lines.length - 1], node.data, verbatim);
      if (!(node instanceof Element) || UNRENDERED_TAGS.has(node.localName) || depth > MOST_DEPTH) continue;
      const { display } = getComputedStyle(node);
      if (display === "none") continue;
      if (node.localName === "br") {
        lines.push("");
      } else if (/^(inline|contents|table-cell)/.test(display)) {
        read(node, depth + 1);
        if (display === "table-cell") lines[lines.length - 1] += " ";
      } else {
        endLine();
        const count = lines.length;
        read(node, depth + 1);
        if (!endLine() && lines.length === count && node.clientHeight > 0) lines.push("");
      }
    }
  };
  read(root, 0);
  return tidyLines(lines.join("\n"));
}

/**
 * @param {string} line
 * @param {string} text
 * @param {boolean} verbatim
 */
function extended(line, text, verbatim) {
  if (verbatim) return line + text;
  const folded = text.replace(/[ \t\r\n]+/g, " ");
  return line + (line === "" || line.endsWith(" ") ? folded.replace(/^ /, "") : folded);
}

/**
 * An editor that places each line by itself keeps them in the order in which it made them.
 * @param {Node[]} nodes
 */
function inDrawnOrder(nodes) {
  const placed = nodes.filter((node) => node instanceof HTMLElement).filter((el) => el.style.top !== "");
  if (placed.length !== nodes.length) return nodes;
  return placed.sort((a, b) => Number.parseFloat(a.style.top) - Number.parseFloat(b.style.top));
}
