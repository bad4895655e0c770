// Cleaning up, shortening and quoting text.

/** Bidi controls, and the spaces of no width that pages put in long words. */
const UNDRAWN = /[\u200b\u202a-\u202e\u2066-\u2069]/g;
const HALF_A_CHARACTER = /[\ud800-\udbff]$/;

/**
 * The set of the words in a list that spaces divide.
 * @param {string} list
 */
export function words(list) {
  return new Set(list.split(" "));
}

/**
 * Folds white space. It also drops characters that are not drawn, so that a name matches as it is printed.
 * @param {string} text
 */
export function tidy(text) {
  return text.replace(UNDRAWN, "").replace(/\s+/g, " ").trim();
}

/** @param {string} text */
export function withoutUndrawn(text) {
  return text.replace(UNDRAWN, "");
}

/**
 * Text in the form in which searches compare it.
 * @param {string | null | undefined} text
 */
export function comparable(text) {
  return tidy(text ?? "").toLowerCase();
}

/**
 * Shortens text to `most` UTF-16 units, the ellipsis included.
 * @param {string} text
 * @param {number} most
 */
export function clip(text, most) {
  if (text.length <= most) return text;
  const start = text.slice(0, most - 1).replace(HALF_A_CHARACTER, "");
  return `${start}…`;
}

/**
 * A role and a name as a line prints them: button "Save".
 * @param {string} role
 * @param {string} name
 */
export function roleAndName(role, name) {
  return `${role} ${JSON.stringify(name)}`;
}

/**
 * An option's label as a list of choices prints it.
 * @param {string} label
 */
export function quoteChoice(label) {
  return JSON.stringify(clip(label, 40));
}

/**
 * Writes text as a CSS string.
 * @param {string} text
 */
export function cssString(text) {
  const escaped = text.replace(/["\\\p{Cc}]/gu, (c) => `\\${c.charCodeAt(0).toString(16)} `);
  return `"${escaped}"`;
}

/**
 * Text as a CSS text-transform draws it.
 * @param {string} text
 * @param {string} transform
 */
export function transformCase(text, transform) {
  switch (transform) {
    case "uppercase":
      return text.toUpperCase();
    case "lowercase":
      return text.toLowerCase();
    case "capitalize":
      return text.replace(/(?<![\p{L}\p{N}'’_])\p{Ll}/gu, (first) => first.toUpperCase());
    default:
      return text;
  }
}

/**
 * The text of a computed `content` property, less the private-use glyphs of icon fonts. An alternative text, after a
 * slash, stands for the whole.
 * @param {string} content
 */
export function contentText(content) {
  if (content === "none") return "";
  let text = "";
  for (const [part, quoted] of content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|\//g)) {
    if (part === "/") text = "";
    else text += quoted ?? "";
  }
  const unescaped = text.replace(/\\([0-9a-f]{1,6}) ?|\\(.)/g, (_, code, char) => char ?? (code === "a" ? " " : ""));
  return unescaped.replace(/\p{Co}/gu, "");
}

/**
 * Whether text has a letter or a digit.
 * @param {string} text
 */
export function hasWords(text) {
  return /[\p{L}\p{N}]/u.test(text);
}

/**
 * Cleans up text whose lines and indentation matter.
 * @param {string} text
 */
export function tidyLines(text) {
  const plain = text
    .replace(UNDRAWN, "")
    .replace(/[\r\ufeff]/g, "")
    .replaceAll("\u00a0", " ");
  const lines = plain.split("\n").map((line) => line.trimEnd());
  return lines.join("\n").replace(/^\n+/, "").trimEnd();
}
