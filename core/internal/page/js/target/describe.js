// What the Go side is told about an element.

import { fieldOf } from "../aria/fields.js";
import { NAME_LIMIT, nameOf, plainText } from "../aria/names.js";
import { surroundings } from "../aria/nearby.js";
import { isControl, ROW_ROLES, roleOf } from "../aria/roles.js";
import { secretKind } from "../aria/secrets.js";
import { idOf } from "../dom/ids.js";
import { climb } from "../dom/tree.js";
import { focused, isShown } from "../dom/view.js";
import { linesInContext } from "../snapshot/baseline.js";
import { eachLine } from "../snapshot/lines.js";
import { Reader } from "../snapshot/walk.js";
import { clip } from "../text.js";
import { locatorOf } from "./locator.js";

/** @import { Line } from "../snapshot/lines.js" */

export function describeFocused() {
  const el = focused();
  return el && el !== document.body && el !== document.documentElement ? describe(el) : null;
}

/** @param {Line} line */
export function labelOf(line) {
  return `${line.role} ${JSON.stringify(line.name)}`;
}

/** The line that el has in a snapshot, and those above it. @param {Element} el @param {Line[]} lines */
function lineOf(el, lines) {
  /** @type {{line?: Line, above: Line[]}} */
  const found = { above: [] };
  /** @param {Line[]} lines */
  const search = (lines) =>
    eachLine(lines, (line, ancestors) => {
      if (line.el === el && (!found.line || found.line.kind === "text"))
        Object.assign(found, { line, above: [...ancestors] });
    });
  search(lines);
  if (found.line) return found;
  const row = climb(el, (at) => ROW_ROLES.has(roleOf(at)));
  const around = new Reader({ allowance: 50 }).walk(row ?? el);
  search(around);
  if (!found.line && row && row !== el) found.above = around.filter((line) => line.el === row);
  return found;
}

/** @param {Element} el @param {boolean} [twin] Others match the same target. @param {Line[]} [lines] */
export function describe(el, twin = false, lines = linesInContext()) {
  const { line, above } = lineOf(el, lines);
  const role = line?.role ?? (roleOf(el) || el.localName);
  const row = above.findLast((outer) => outer.kind === "row" || outer.role === "clickable");
  const place = row ?? above.findLast((outer) => outer.name && /dialog|form|group|region/.test(outer.role));
  const placed = place ? labelOf(place) : "";
  const box = el.getBoundingClientRect();
  const field = fieldOf(el);
  const form = /** @type {HTMLInputElement} */ (field ?? el).form;
  const submitter =
    form instanceof HTMLFormElement && form.querySelector("button:not([type]),[type=submit],[type=image]");
  const control = climb(el instanceof HTMLLabelElement ? (el.control ?? el) : el, isControl);
  return {
    id: idOf(el),
    role,
    name: line ? clip(line.name, NAME_LIMIT) : nameOf(el, role) || plainText(el, 80),
    context: row ? placed : line?.context || (twin && surroundings(el)) || placed,
    box: { x: box.x, y: box.y, width: box.width, height: box.height },
    shown: isShown(el),
    origin: self.origin,
    secret: field ? secretKind(field) : "",
    params: field ? [field.getAttribute("name"), field.getAttribute("id")].filter(Boolean) : [],
    submit: submitter ? nameOf(submitter, "button") : "",
    inside: control && control !== el ? { role: roleOf(control), name: nameOf(control, roleOf(control)) } : undefined,
    locator: locatorOf(el),
  };
}
