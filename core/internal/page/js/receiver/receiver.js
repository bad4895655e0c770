// What a press or a key would set off. The gate judges this, and not the element that was named.

import { fieldOf, takesText } from "../aria/fields.js";
import { nameOf } from "../aria/names.js";
import { isControl } from "../aria/roles.js";
import { byID, idOf, liveElement } from "../dom/ids.js";
import { listensTo } from "../dom/listeners.js";
import { climb, shadowOf, within } from "../dom/tree.js";
import { elementAt } from "../dom/view.js";
import { pointOn } from "../input/hit.js";
import { linesInContext } from "../snapshot/baseline.js";
import { quietState } from "../snapshot/memory.js";
import { describe } from "../target/describe.js";
import { uniqueNamer } from "../target/unique.js";
import { buttonsBeside } from "./beside.js";
import { defaultButton, digestOf, formOf, inForm, isSubmitter, resolved, submission } from "./forms.js";
import { controlsIn, identify, labelOf } from "./identify.js";
import { ANY_KEY, highlightedIn, optionsReached } from "./options.js";
import { questionOf } from "./question.js";

/** @typedef {{key?: string}} Input A press of the pointer if it has no key. */

/**
 * Describes those of the elements that are still there.
 * @param {{wanted: {id: number, input: Input | null}[], unique: boolean}} request unique asks for their unique targets.
 */
export function describeAll({ wanted, unique }) {
  const lines = linesInContext();
  const uniqueTargetsOf = unique ? uniqueNamer(lines) : undefined;
  return wanted.map(({ id, input }) => {
    const el = liveElement(id);
    if (!el) return {};
    const element = describe(el, false, lines);
    return { element, receiver: input && receiverOf({ id, input }), unique: uniqueTargetsOf?.(el) };
  });
}

/** @param {{id: number, input: Input, isHit?: boolean}} request isHit says that the pointer is over the element. */
export function receiverOf({ id, input, isHit }) {
  const target = byID(id);
  if (input.key) return keyReceiver(controlOf(target) ?? fieldOf(target) ?? target, input.key);
  return activation(pressedBy(throughSlot(isHit ? target : likelyHit(target))));
}

/**
 * What a press on the element would hit if it were sent now.
 * @param {Element} el
 */
function likelyHit(el) {
  const { point } = pointOn(el);
  const hit = point && elementAt(point.x, point.y);
  return hit && within(hit, el) ? hit : el;
}

/**
 * The control that el is, is part of or labels.
 * @param {Element} el
 */
function controlOf(el) {
  const nearest = climb(el, (at) => isControl(at) || Boolean(at instanceof HTMLLabelElement && at.control));
  return nearest instanceof HTMLLabelElement ? (nearest.control ?? nearest) : nearest;
}

/**
 * A hit on a web component's own text is reported as its host, but the press goes to the slot that shows the text.
 * @param {Element} hit
 */
function throughSlot(hit) {
  const slots = [...(shadowOf(hit)?.querySelectorAll("slot") ?? [])];
  const hasText = (/** @type {Node} */ node) => node instanceof Text && node.data.trim();
  return slots.find((slot) => slot.assignedNodes().some(hasText)) ?? hit;
}

/**
 * An icon has no name of its own, but what wraps it may have a title.
 * @param {Element} hit
 */
function labelledAround(hit) {
  if (labelOf(hit)) return hit;
  const titled = climb(hit, (at) => nameOf(at, ""));
  return titled && controlsIn(titled)?.length === 0 ? titled : hit;
}

/** @param {Element} hit */
function pressedBy(hit) {
  const control = controlOf(hit);
  // A chip's cross or a card's bin may be a bare element with a listener, inside a larger control.
  const listener = climb(hit, (at) => at === control || listensTo(at, "click"));
  const isCommand = listener && listener !== control && !isSubmitter(control) && labelOf(listener);
  if (isCommand && (!control || within(listener, control))) return listener;
  return control ?? labelledAround(hit);
}

/** @param {Element} el */
function receiver(el) {
  const fields = inForm(formOf(el), "input:not([type=hidden]),select,textarea");
  return {
    id: idOf(el),
    ...identify(el),
    dialog: questionOf(el),
    filled: digestOf(fields.map((field) => quietState(field, true))),
  };
}

/**
 * What a click on el sets off.
 * @param {Element} el
 */
function activation(el) {
  const link = climb(el, (at) => at.matches("a[href],area[href]"));
  const sent = submission(isSubmitter(el) ? formOf(el) : null, el);
  const leads = [...sent.leads, ...resolved(link?.getAttribute("href"))];
  return { ...receiver(el), activated: true, form: sent.form, leads };
}

/**
 * @param {Element} el
 * @param {string} key
 */
function keyReceiver(el, key) {
  const isEnter = key === "Enter" || key === ANY_KEY;
  const isActivation = isEnter || key === " ";
  const highlighted = isActivation && highlightedIn(el, isEnter);
  const options = [...optionsReached(el, key), ...(highlighted ? [identify(highlighted)] : [])];
  if (!isField(el)) return { ...(isActivation ? activation(el) : receiver(el)), options };
  if (!isEnter) return { ...receiver(el), activated: key === " " && !takesText(el), options };
  const form = formOf(el);
  const button = defaultButton(form);
  // Enter sends no form from a box of several lines, unless a script says so.
  const beside = button && el instanceof HTMLInputElement ? [] : buttonsBeside(el);
  const buttons = [...new Set([...(button ? [button] : []), ...beside])];
  return { ...receiver(el), ...submission(form, button), buttons: buttons.map(identify), options };
}

/**
 * Whether Enter in el is for its form, and not a click on el.
 * @param {Element} el
 */
function isField(el) {
  return takesText(el) || el.matches("select,input[type=checkbox],input[type=radio]");
}
