// Which lines a search keeps, and which items of a long list could have one.

import { KNOWN_ROLES } from "../aria/vocabulary.js";

/** @import { Line } from "./lines.js" */

/** Words of lines that no markup need hold, beside the roles. */
const STOCK_WORDS =
  "text clickable iframe canvas video audio mixed checked type value redacted secret pressed selected class " +
  "expanded collapsed current disabled readonly required invalid draggable options scrollable " +
  "submit reset choose files resize handle";

/**
 * The words of a query, in lower case.
 * @param {string} query
 */
export function queryWords(query) {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

/**
 * @param {Line} line
 * @param {string[]} query
 */
export function holdsWords(line, query) {
  const text = `${line.role} "${line.name}" ${line.cells ?? ""} ${line.value ?? ""} ${line.states ?? ""}`.toLowerCase();
  return line.kind !== "structure" && query.every((word) => text.includes(word));
}

/**
 * Keeps the lines that hold every word, with what is around and inside them. Frames stay, to be searched in turn.
 * @param {Line[]} lines
 * @param {string[]} query
 * @returns {Line[]}
 */
export function matching(lines, query) {
  return lines.flatMap((line) => {
    if (holdsWords(line, query)) return [line];
    const kids = matching(line.kids, query);
    return kids.length || line.kind === "frame" ? [{ ...line, kids }] : [];
  });
}

/**
 * Whether matching kept a line for its frames alone.
 * @param {Line} line
 * @returns {boolean}
 */
export function onlyHoldsFrames(line) {
  if (line.kind === "frame") return true;
  return line.kids.length > 0 && line.kids.every(onlyHoldsFrames);
}

/**
 * The runs of letters or digits of a query that an item's own markup must hold if a line of it is to match.
 * @param {string[]} query
 * @param {string} elsewhere Text that lines can get from outside their item.
 */
export function needlesOf(query, elsewhere) {
  const free = `${STOCK_WORDS} ${[...KNOWN_ROLES].join(" ")} ${elsewhere}`.toLowerCase();
  const runs = query.flatMap((word) => word.match(/\p{L}+|\p{N}+/gu) ?? []);
  return runs.filter((run) => !free.includes(run));
}

/**
 * Says of each item of a list whether it may match. A control without a name borrows one from the nodes beside it,
 * so a needle counts if an item within reach holds it.
 * @param {(string | null)[]} texts All that each item's lines can be made of, or null if that is not known.
 * @param {string[]} needles
 * @param {number} reach
 */
export function mayMatch(texts, needles, reach) {
  const held = texts.map((text) => {
    const lower = text?.toLowerCase();
    return needles.map((needle) => lower?.includes(needle) ?? true);
  });
  return held.map((_, at) => {
    const near = held.slice(Math.max(at - reach, 0), at + reach + 1);
    return needles.every((_, needle) => near.some((item) => item[needle]));
  });
}
