// Which changes of an element's attributes can change how it looks, in short.

import { clip, words } from "../text.js";

/** Classes that follow the pointer, the focus or a form's bookkeeping, which every press sets off. */
const PASSING_CLASS = /focus|hover|ripple|wave|touched|pristine|dirty|mouse|keyboard|pointer|animat|transition/i;
const PASSING_PROPERTY =
  /^(--.*(ripple|mouse|pointer)|cursor|outline|transition|will-change|(-webkit-)?user-select|touch-action|pointer-events)/;
const PLACE = words("transform translate left top right bottom inset margin-left margin-top x y cx cy x1 y1 x2 y2");
const SIZE = words("width height r rx ry flex flex-basis");
const OUTLINE = words("d points");

/**
 * The classes that came and went, as "+done" and "-open".
 * @param {string} before
 * @param {string} after
 */
export function classChanges(before, after) {
  const was = before.split(/\s+/).filter(Boolean);
  const now = after.split(/\s+/).filter(Boolean);
  const added = now.filter((name) => !was.includes(name)).map((name) => `+${name}`);
  const removed = was.filter((name) => !now.includes(name)).map((name) => `-${name}`);
  return [...added, ...removed].filter((change) => !PASSING_CLASS.test(change));
}

/**
 * What differs between two style attributes.
 * @param {string} before
 * @param {string} after
 */
export function styleChanges(before, after) {
  const was = declarationsOf(before);
  const now = declarationsOf(after);
  const names = [...new Set([...now.keys(), ...was.keys()])];
  const changed = names.filter((name) => was.get(name) !== now.get(name) && !PASSING_PROPERTY.test(name));
  return changed.map((name) => propertyChange(name, now.get(name) ?? null));
}

/** @param {string} style */
function declarationsOf(style) {
  const pairs = [...style.matchAll(/([\w-]+)\s*:\s*((?:\([^)]*\)|[^;])*)/g)];
  return new Map(pairs.map(([, name, value]) => [name, value.trim()]));
}

/**
 * A new value of a style property or an attribute: "moved", "resized", "reshaped" or "fill=green".
 * @param {string} name
 * @param {string | null} value Null if it was removed.
 */
export function propertyChange(name, value) {
  if (PLACE.has(name)) return /rotate|scale/.test(value ?? "") ? `${name}=${clip(value ?? "", 40)}` : "moved";
  if (SIZE.has(name)) return "resized";
  if (OUTLINE.has(name)) return "reshaped";
  // An address may hold a token.
  if (/src|href/.test(name) || value?.includes("url(")) return "another picture";
  if (value === null) return `no ${name}`;
  return value ? `${name}=${clip(value, 40)}` : name;
}

/** @param {string} name Of a class or an attribute. */
export function isPassing(name) {
  return PASSING_CLASS.test(name);
}
