// The lines of elements that are not controls by role, and that wrap what is inside them.

import { NAME_LIMIT, nameOf } from "../aria/names.js";
import { borrowedName } from "../aria/nearby.js";
import { plainText } from "../aria/plaintext.js";
import { hasAria, mediaStates, shownValue, statesOf } from "../aria/states.js";
import { DIALOG_ROLES, LIVE_ROLES, ROW_ROLES, STRUCTURE_ROLES } from "../aria/vocabulary.js";
import { scrolls } from "../dom/view.js";
import { clip, tidy, words } from "../text.js";
import { clickableRole, isClickable } from "./clickable.js";
import { rowText, withoutText } from "./lines.js";
import { errorOverlayLine, guessedDialogLine } from "./overlay.js";

/** @import { Line } from "./lines.js" */
/** @import { Scope } from "./walk.js" */

const MESSAGE_LIMIT = 300;
const ROW_NAME_LIMIT = 80;
const ROW_TEXT_LIMIT = 400;
const MEDIA_ROLES = words("canvas video audio");
/** These say nothing unless they have a name. */
const NEEDS_NAME = words("img region group");

/**
 * @typedef {object} Container An element whose inside has been read.
 * @property {Element} el
 * @property {string} role
 * @property {CSSStyleDeclaration} style
 * @property {Line[]} kids
 * @property {Scope} scope What it passes on.
 * @property {Scope} outer What it inherited.
 * @property {boolean} thrifty The page is large, so only what is on screen is asked about its listeners.
 */

/**
 * The line that wraps an element's kids, if it deserves one.
 * @param {Container} container
 * @returns {Line | null}
 */
export function containerLine(container) {
  const { el, role, style, kids, scope } = container;
  if (DIALOG_ROLES.has(role)) {
    const modal = el.matches(":modal") || hasAria(el, "aria-modal");
    return { el, kind: "note", role, name: nameOf(el, role), kids, modal };
  }
  if (LIVE_ROLES.has(role)) return messageLine(container);
  if (scope.muted) return null;
  if (MEDIA_ROLES.has(role))
    return { el, kind: "control", role, name: nameOf(el, role), kids, states: mediaStates(el) };
  const floats = !role && scope.isPanel && kids.length > 0 && style.position === "fixed";
  const overlay = floats ? errorOverlayLine(el, kids) : null;
  if (overlay) return overlay;
  if (!scope.inControl && isClickable(container)) return clickableLine(container);
  const dialog = floats ? guessedDialogLine(el, kids) : null;
  if (dialog) return dialog;
  if (role === "heading") {
    const name = nameOf(el, role);
    return name ? { el, kind: "note", role, name, kids: kidsBeside(kids, name, NAME_LIMIT) } : null;
  }
  if (ROW_ROLES.has(role)) return rowLine(container);
  if (style.display !== "inline" && scrolls(el, style)) {
    return { el, kind: "control", role: role || "region", name: nameOf(el, role), kids, states: "scrollable" };
  }
  return structureLine(container);
}

/**
 * A name does not stand in for the text inside if it was cut short, or has lost its indentation.
 * @param {Line[]} kids
 * @param {string} name
 * @param {number} limit
 */
function kidsBeside(kids, name, limit) {
  return name.length < limit && !kids.some(isCode) ? withoutText(kids) : kids;
}

/**
 * @param {Container} container
 * @returns {Line | null}
 */
function messageLine({ el, role, kids }) {
  const name = plainText(el, MESSAGE_LIMIT);
  return name ? { el, kind: "note", role, name, kids: kidsBeside(kids, name, MESSAGE_LIMIT) } : null;
}

/**
 * @param {Container} container
 * @returns {Line}
 */
function clickableLine({ el, role, kids }) {
  const name = nameOf(el, "clickable");
  return {
    el,
    kind: "control",
    role: clickableRole(el, role),
    name: name || borrowedName(el),
    kids: kidsBeside(kids, name, NAME_LIMIT).filter((kid) => !onlyRepeats(kid, name)),
    states: statesOf(el),
    value: shownValue(el, role),
    guessed: !name,
  };
}

/**
 * @param {Container} container
 * @returns {Line | null}
 */
function rowLine({ el, role, kids }) {
  const cells = rowText(kids);
  if (!cells.length) return null;
  const whole = cells.join(" | ");
  const fits = whole.length <= ROW_TEXT_LIMIT && !whole.includes("\n");
  return {
    el,
    kind: "row",
    role,
    name: clip(tidy(cells.join(" ")), ROW_NAME_LIMIT),
    kids: fits ? withoutText(kids) : kids,
    cells: fits ? whole : "",
    states: hasAria(el, "aria-selected") ? "selected" : "",
  };
}

/**
 * @param {Container} container
 * @returns {Line | null}
 */
function structureLine({ el, role, kids }) {
  if (role !== "img" && !STRUCTURE_ROLES.has(role)) return null;
  const name = nameOf(el, role);
  if (!name && NEEDS_NAME.has(role)) return null;
  return { el, kind: "structure", role, name, kids, value: shownValue(el, role) };
}

/**
 * @param {Line} kid
 * @param {string} name Of the line around it.
 */
function onlyRepeats(kid, name) {
  return kid.kind === "note" && kid.role === "heading" && kid.name === name && !kid.kids.length;
}

/** @param {Line} line */
function isCode(line) {
  return line.kind === "text" && /^[ \t]/m.test(line.name);
}
