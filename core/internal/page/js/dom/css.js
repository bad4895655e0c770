// Reading the text of selectors and of computed values.

/**
 * Whether a selector has the piece, and not only a longer name that starts with it.
 * @param {string} selector
 * @param {string} piece
 */
export function hasPiece(selector, piece) {
  if (!selector.includes(piece)) return false;
  const rests = selector.split(piece).slice(1);
  return rests.some((rest) => !/^[\w-]/.test(rest));
}

/**
 * A nested selector as one that stands by itself.
 * @param {string} selector
 * @param {string} outer
 */
export function unnest(selector, outer) {
  if (!selector.includes("&") && !selector.includes(":scope")) return selector;
  return selector.replace(/(?<!\\)&|:scope\b/g, () => `:is(${outer})`);
}

/**
 * The selector of the elements whose pseudo-elements a selector styles.
 * @param {string} selector
 */
export function hostSelector(selector) {
  return selector.replace(/::(before|after)/g, ":where(*)");
}

/**
 * Whether a computed clip-path leaves nothing.
 * @param {string} path
 */
export function clipsEverything(path) {
  if (path === "none") return false;
  if (/^circle\(0(px|%)[ )]/.test(path)) return true;
  const sides = /^inset\((.*?)( round .*)?\)$/.exec(path)?.[1].split(" ") ?? [];
  const percents = sides.map((side) => (side.endsWith("%") ? Number.parseFloat(side) : 0));
  const [top = 0, right = top, bottom = top, left = right] = percents;
  return top + bottom >= 100 || left + right >= 100;
}
