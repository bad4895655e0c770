// What text is selected, and the formats that an editor gives it.

import { isTextField } from "../aria/roles.js";
import { secretKind } from "../aria/secrets.js";
import { focused } from "../dom/view.js";
import { clip, tidy } from "../text.js";

const QUOTE_LIMIT = 100;
const FORMATS = ["bold", "italic", "underline", "strikethrough"];

/**
 * @typedef {object} Selected
 * @property {string} text Its start.
 * @property {number} length
 * @property {string[] | null} formats Null outside an editor.
 */

/** @returns {Selected} */
export function selectedNow() {
  const field = focused();
  const text = String(getSelection() ?? "");
  const isSecret = text !== "" && isTextField(field) && secretKind(field) !== "";
  const anchor = getSelection()?.anchorNode;
  const holder = anchor instanceof HTMLElement ? anchor : anchor?.parentElement;
  return {
    text: isSecret ? "[redacted]" : clip(tidy(text), QUOTE_LIMIT),
    length: text.length,
    formats: holder?.isContentEditable ? FORMATS.filter((format) => document.queryCommandState(format)) : null,
  };
}

/**
 * The formats that were switched on and off for a selection or a caret that has stayed as it was.
 * @param {Selected} before
 * @param {Selected} now
 */
export function formatChange(before, now) {
  const was = before.formats;
  const is = now.formats;
  if (!was || !is || before.text !== now.text) return undefined;
  const on = is.filter((format) => !was.includes(format));
  const off = was.filter((format) => !is.includes(format));
  return on.length || off.length ? { on, off, text: now.text } : undefined;
}
