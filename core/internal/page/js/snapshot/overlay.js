// Modal dialogs and error overlays that have no role to say so.

import { DIALOG_ROLES } from "../aria/vocabulary.js";
import { isOnTop } from "../dom/sight.js";
import { innerTextOf, isWholePage, parentOf, pathOf, rootOf } from "../dom/tree.js";
import { isLit } from "../dom/view.js";
import { clip, tidy, words } from "../text.js";
import { eachLine } from "./lines.js";

/** @import { Line } from "./lines.js" */

const MESSAGE_LIMIT = 300;
const LEAST_HEIGHT = 80;
const MOST_NEIGHBOURS = 30;
const ERROR_MARK = /error|dev-server.*overlay/i;
const ERROR_TEXT = /^\W*(\w*Error\b|Failed to compile|Compiled with problems|Uncaught )/;
/** What holds one of these has a role that says more, or is the page itself. */
const TELLING_ROLES = words("main alert menu menuitem listbox option tooltip");

/**
 * An overlay stays one when another opens over it.
 * @type {WeakSet<Element>}
 */
const overlays = new WeakSet();

/**
 * The line of a fixed element that fills the screen with an error, as development servers show them.
 * @param {Element} el
 * @param {Line[]} kids
 * @returns {Line | null}
 */
export function errorOverlayLine(el, kids) {
  if (!fillsScreen(el.getBoundingClientRect()) || hasTellingRole(kids)) return null;
  const lead = kids.find((kid) => kid.kind === "text" || kid.role === "heading");
  const message = tidy(el instanceof HTMLIFrameElement ? textInFrame(el) : (lead?.name ?? ""));
  if (!message || !(isNamedAsError(el) || ERROR_TEXT.test(message))) return null;
  const isSaidWhole = lead?.name === message && message.length <= MESSAGE_LIMIT && !lead.kids.length;
  const rest = isSaidWhole ? kids.filter((kid) => kid !== lead) : kids;
  return { el, kind: "note", role: "alert", name: clip(message, MESSAGE_LIMIT), kids: rest, modal: true };
}

/**
 * The line of a fixed element that lies over the middle of the page.
 * @param {Element} el
 * @param {Line[]} kids
 * @returns {Line | null}
 */
export function guessedDialogLine(el, kids) {
  const box = el.getBoundingClientRect();
  if (!isCentred(box) || hasTellingRole(kids)) return null;
  const hasBackdrop = neighboursOf(el).some(isBackdrop);
  if (!overlays.has(el) && !hasBackdrop && !coversText(el, box)) return null;
  overlays.add(el);
  const name = el.getAttribute("aria-label") ?? kids.find((kid) => kid.role === "heading")?.name ?? "";
  return { el, kind: "note", role: "dialog", name, kids, guessed: true, modal: hasBackdrop || fillsScreen(box) };
}

/** @param {DOMRect} box */
function fillsScreen(box) {
  return isCentred(box) && box.width >= 0.9 * innerWidth && box.height >= 0.9 * innerHeight;
}

/**
 * Whether a box is in the middle from side to side, and is no bar along the top or the bottom.
 * @param {DOMRect} box
 */
function isCentred(box) {
  if (box.height < LEAST_HEIGHT || Math.abs(box.left + box.right - innerWidth) > 0.1 * innerWidth) return false;
  const spansTheMiddle = box.top < innerHeight / 2 && box.bottom > innerHeight / 2;
  return spansTheMiddle || (box.width < 0.9 * innerWidth && box.top > 0 && box.top < innerHeight / 2);
}

/** @param {Line[]} kids */
function hasTellingRole(kids) {
  let found = kids.some((kid) => TELLING_ROLES.has(kid.role) && (kid.role !== "alert" || kids.length === 1));
  eachLine(kids, (line) => {
    found ||= DIALOG_ROLES.has(line.role) || line.role === "main";
  });
  return found;
}

/** @param {Element} el */
function isNamedAsError(el) {
  const root = rootOf(el);
  const named = root instanceof ShadowRoot ? [el, root.host] : [el];
  return named.some((at) => ERROR_MARK.test(`${at.localName} ${at.getAttribute("id")} ${at.getAttribute("class")}`));
}

/** @param {HTMLIFrameElement} frame */
function textInFrame(frame) {
  const body = frame.contentDocument?.body;
  return body ? innerTextOf(body) : "";
}

/** @param {Element} el */
function neighboursOf(el) {
  return [el.previousElementSibling, el.nextElementSibling].filter((other) => other !== null);
}

/**
 * Whether el is an empty sheet that dims the page.
 * @param {Element} el
 */
function isBackdrop(el) {
  if (el.firstElementChild || el.textContent?.trim() || !isLit(el)) return false;
  const box = el.getBoundingClientRect();
  return getComputedStyle(el).position === "fixed" && fillsScreen(box) && coversText(el, box);
}

/**
 * Whether el lies over some other part of the page that has text. An application that is fixed as a whole does not.
 * @param {Element} el
 * @param {DOMRect} box
 */
function coversText(el, box) {
  const path = pathOf(el).filter((at) => !isWholePage(at));
  const others = path.flatMap((at) => [...(parentOf(at)?.children ?? [])].slice(0, MOST_NEIGHBOURS));
  return others.some((other) => {
    if (path.includes(other) || !isLit(other) || !/\S/.test(other.textContent ?? "")) return false;
    const under = other.getBoundingClientRect();
    const shared = {
      left: Math.max(box.left, under.left),
      right: Math.min(box.right, under.right),
      top: Math.max(box.top, under.top),
      bottom: Math.min(box.bottom, under.bottom),
    };
    if (shared.right - shared.left <= 8 || shared.bottom - shared.top <= 8) return false;
    // What takes no presses may as well be above el as below it.
    return getComputedStyle(other).pointerEvents !== "none" && isOnTop(el, shared);
  });
}
