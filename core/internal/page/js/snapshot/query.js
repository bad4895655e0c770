// Which lines a search keeps.

/** @import { Line } from "./lines.js" */

const MOST_OPTIONS = 20;

/**
 * The words of a query, in lower case.
 * @param {string} query
 */
export function queryWords(query) {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

/**
 * Keeps the lines that hold every word, with what is around and inside them. Frames stay, to be searched in turn.
 * @param {Line[]} lines
 * @param {string[]} query
 * @returns {Line[]}
 */
export function matching(lines, query) {
  /** @type {Line[]} */
  const kept = [];
  for (const line of lines) {
    if (lineHolds(line, query)) {
      kept.push(narrowed(line, query));
      continue;
    }
    const kids = matching(line.kids.length ? line.kids : optionLines(line), query);
    if (kids.length || line.kind === "frame")
      kept.push({ ...line, kids: line.kids.length ? kids : kids.slice(0, MOST_OPTIONS) });
  }
  return kept;
}

/**
 * @param {string} text
 * @param {string[]} query
 */
function holds(text, query) {
  const lower = text.toLowerCase();
  return query.every((word) => lower.includes(word));
}

/**
 * @param {Line} line
 * @param {string[]} query
 */
function lineHolds(line, query) {
  // A landmark would bring all that it holds.
  if (line.kind === "structure" && line.kids.length) return false;
  const value = line.whole ?? line.value ?? "";
  const text = `${line.role} "${line.name}" ${line.cells ?? ""} ${value} ${line.states ?? ""} ${line.shows ?? ""}`;
  return holds(text, query);
}

/**
 * A line less those lines of its code or long value that have none of the words.
 * @param {Line} line
 * @param {string[]} query
 * @returns {Line}
 */
function narrowed(line, query) {
  if (line.whole) return { ...line, whole: linesWith(line.whole, query) };
  if (line.kind === "text") return { ...line, name: linesWith(line.name, query) || line.name };
  return line;
}

/**
 * @param {string} text
 * @param {string[]} query
 */
function linesWith(text, query) {
  const lines = text.split("\n");
  const withAll = lines.filter((line) => holds(line, query));
  if (withAll.length) return withAll.join("\n");
  return lines.filter((line) => query.some((word) => holds(line, [word]))).join("\n");
}

/**
 * The options of a native select, whose own line lists only the first few.
 * @param {Line} line
 * @returns {Line[]}
 */
function optionLines({ el, role }) {
  if ((role !== "combobox" && role !== "listbox") || el.localName !== "select") return [];
  const options = [.../** @type {HTMLSelectElement} */ (el).options];
  return options.map((option) => ({ el: option, kind: "text", role: "option", name: option.label, kids: [] }));
}
