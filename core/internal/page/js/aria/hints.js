// What class names, attributes and file names say of an element that shows no text.

const ICON_CLASS =
  /(?:^|\s)(?:fa|bi|mdi|ti|icon|lucide|glyphicon|codicon|octicon|feather|anticon|pi|ri|bx)-(?!solid|regular|fw|lg|sm|xs|\dx)([a-z][\w-]*)/;
/** A class made of words, as opposed to one that a build tool made up. */
const READABLE_CLASS = /^[a-z]{3,}([-_]+[a-z]{2,})*$/i;
const READABLE_VALUE = /^\p{L}[\p{L} _-]{1,29}$/u;

/**
 * What an icon's classes say it shows: "trash" for fa-trash.
 * @param {string} classes
 */
export function iconOfClasses(classes) {
  return ICON_CLASS.exec(classes)?.[1].replaceAll("-", " ") ?? "";
}

/**
 * A picture's file name without its extension.
 * @param {string} url
 */
export function fileStem(url) {
  return /^(?!data:).*?([\w-]+)\.\w+(\?|$)/.exec(url)?.[1] ?? "";
}

/** @param {Iterable<string>} classes */
export function readableClasses(classes) {
  const readable = [...classes].filter((name) => READABLE_CLASS.test(name));
  return readable.slice(0, 2).join(" ");
}

/**
 * The first value of a data attribute that reads as words.
 * @param {Iterable<{name: string, value: string}>} attributes
 */
export function readableData(attributes) {
  const found = [...attributes].find(({ name, value }) => name.startsWith("data-") && READABLE_VALUE.test(value));
  return found?.value ?? "";
}

/**
 * What the id of a sprite or of an icon component says: "trash" for #icon-trash, "delete" for DeleteIcon.
 * @param {string} id
 */
export function iconOfID(id) {
  const parts = id
    .replace(/^.*#/, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[\s_-]+/);
  const name = parts.filter((part) => !/^(icons?|svg|ico?|outlined?|rounded|\d*)$/.test(part)).join(" ");
  return READABLE_VALUE.test(name) ? name : "";
}

/**
 * Whether text is an amount, a date or a sign, which names nothing.
 * @param {string} text
 */
export function isValue(text) {
  if (!/\p{L}/u.test(text)) return true;
  return /^\P{L}*\p{N}/u.test(text) && !/\p{L}{4}/u.test(text);
}

/**
 * The last part of a link's path, if it reads as words: "delete" for /items/7/delete?next=1.
 * @param {string} href
 */
export function placeOfLink(href) {
  if (/^(?!https?:)\w+:/.test(href)) return "";
  const parts = href.replace(/\?.*/, "").split(/[/#]/).filter(Boolean);
  const last = parts.at(-1)?.replace(/\.html?$/, "") ?? "";
  return READABLE_VALUE.test(last) ? last : "";
}
