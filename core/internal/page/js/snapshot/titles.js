// The places that a control's context can come from.

import { isValue } from "../aria/hints.js";
import { nameOf } from "../aria/names.js";
import { surroundings } from "../aria/nearby.js";
import { plainText } from "../aria/plaintext.js";
import { isControl, roleOf } from "../aria/roles.js";
import { climb, isWholePage, parentOf, within } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { clip, roleAndName } from "../text.js";

/**
 * @typedef {() => string} Source Gives a context as the page has it now, or "" once it has none.
 * @typedef {(el: Element, shared: Set<Element>) => Source | null} Finder `shared` has the elements that hold more than
 *   one of the twins.
 */

const TITLE_LIMIT = 40;
const MOST_SIBLINGS = 20;
const MOST_TEXT_NODES = 200;
const HEADING_SELECTOR = "h1,h2,h3,h4,h5,h6,[role=heading],legend,caption,figcaption,dt";

/**
 * The best first.
 * @type {Finder[]}
 */
export const FINDERS = [nearestTitle, firstTextOfCard, (el) => () => surroundings(el)];

/**
 * The nearest label around el, or heading before it, that is el's alone.
 * @type {Finder}
 */
function nearestTitle(el, shared) {
  let from = el;
  for (let at = parentOf(el); at; at = parentOf(at)) {
    const box = at;
    const isOwn = !shared.has(box) && !isWholePage(box);
    const role = isOwn ? roleOf(box) : "";
    if (role === "heading" && isTitle(box)) return textSource(box);
    if (role && nameOf(box, role)) return () => titled(role, nameOf(box, role));
    const heading = headingBefore(from, isOwn);
    if (heading) return textSource(heading);
    if (!isOwn) break;
    from = box;
  }
  return null;
}

/**
 * @param {Element} el
 * @param {boolean} inside Also look inside el's siblings, as into the header of a card.
 */
function headingBefore(el, inside) {
  let at = el.previousElementSibling;
  for (let steps = 0; at && steps < MOST_SIBLINGS; steps++) {
    const heading = at.matches(HEADING_SELECTOR) ? at : inside && at.querySelector(HEADING_SELECTOR);
    if (heading && isTitle(heading)) return heading;
    at = at.previousElementSibling;
  }
  return null;
}

/** @param {Element} heading */
function isTitle(heading) {
  return isShown(heading) && !isValue(titleOf(heading));
}

/**
 * The first words in the largest element that holds el and none of its twins.
 * @type {Finder}
 */
function firstTextOfCard(el, shared) {
  const card = climb(el, (at) => shared.has(parentOf(at) ?? at));
  if (!card) return null;
  const walker = document.createTreeWalker(card, NodeFilter.SHOW_TEXT);
  for (let seen = 0; seen < MOST_TEXT_NODES && walker.nextNode(); seen++) {
    const holder = walker.currentNode.parentElement;
    if (!holder || isValue(walker.currentNode.nodeValue ?? "") || within(holder, el) || !isShown(holder)) continue;
    const control = climb(holder, (at) => at === card || isControl(at));
    const block = climb(holder, (at) => at === card || !getComputedStyle(at).display.startsWith("inline"));
    return textSource((control && isControl(control) ? control : block) ?? holder);
  }
  return null;
}

/**
 * @param {Element} title
 * @returns {Source}
 */
function textSource(title) {
  return () => (title.isConnected ? titled("group", titleOf(title)) : "");
}

/** @param {Element} el */
function titleOf(el) {
  return (isControl(el) ? "" : plainText(el, TITLE_LIMIT)) || nameOf(el, "button");
}

/**
 * @param {string} role
 * @param {string} name
 */
function titled(role, name) {
  return name ? roleAndName(role, clip(name, TITLE_LIMIT)) : "";
}
