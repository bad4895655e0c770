// Reports what the human does during a takeover, as the calls that would repeat it.

import { contentOf, fieldOf, takesText } from "../aria/fields.js";
import { closedRoots, within } from "../dom/tree.js";
import { elementAt, focused } from "../dom/view.js";
import { describe } from "../target/describe.js";
import { pickedElement } from "../target/pick.js";

/** The binding that the Go side adds to this world alone, so that no page can forge a step. */
const STEP_BINDING = "pitwallStep";

/** @type {AbortController | null} */
let following = null;
/** The field being typed in, with its description from the first key. @type {{el: Element, info: object} | null} */
let typing = null;
/** What was pressed, as it was before the page reacted. @type {{el: Element, info: object} | null} */
let pressed = null;
/** Enter in a field makes the browser click the form's button, which is no step of its own. */
let enterIsDown = false;

/** @param {{tool: string, element?: object | null, text?: string, values?: string[], done?: boolean}} step */
function reportStep(step) {
  Reflect.get(globalThis, STEP_BINDING)?.(JSON.stringify(step));
}

/** @param {Event} event */
function originOf(event) {
  const seen = /** @type {Element} */ (event.composedPath()[0]);
  // The path stops at the host of a closed shadow root.
  if (!closedRoots.has(seen)) return seen;
  return (event instanceof MouseEvent && event.detail ? elementAt(event.x, event.y) : focused()) ?? seen;
}

/** @param {Event} event */
function humanPressed(event) {
  const el = pickedElement(originOf(event));
  enterIsDown = false;
  pressed = { el, info: describe(el) };
}

/** @param {Event} event */
function humanClicked(event) {
  const el = pickedElement(originOf(event));
  const known = pressed;
  pressed = null;
  // A label passes its click on to its control, and a click into a field only puts the caret there.
  if (enterIsDown || takesText(el) || el.closest("select") || el === document.body || el === document.documentElement)
    return;
  const labelled = el.closest("label")?.control;
  if (labelled && labelled !== el) return;
  reportStep({ tool: "click", element: known && within(known.el, el) ? known.info : describe(el) });
}

/** @param {Event} event */
function humanEdited(event) {
  const el = fieldOf(originOf(event));
  if (el instanceof HTMLSelectElement) {
    reportStep({ tool: "select_option", element: describe(el), values: [...el.selectedOptions].map((o) => o.label) });
  } else if (el && takesText(el)) {
    if (typing?.el !== el) typing = { el, info: describe(el) };
    // Every key is reported, since a page may send the text and leave at any of them.
    reportStep({ tool: "type", element: typing.info, text: contentOf(el) ?? "" });
  }
}

function humanLeftField() {
  if (typing) reportStep({ tool: "type", done: true });
  typing = null;
}

/** @param {Event} event */
function humanKeyed(event) {
  const { key, type, isComposing } = /** @type {KeyboardEvent} */ (event);
  enterIsDown = false;
  if (type === "keyup" || isComposing) return;
  const el = focused();
  const inField = takesText(el);
  if (key === "Escape" || (key === "Enter" && inField)) {
    enterIsDown = key === "Enter";
    reportStep({ tool: "press_key", text: key, element: inField ? describe(el) : null });
  }
}

/** Starts or stops following the human in this frame. @param {{on: boolean}} request */
export function followHuman({ on }) {
  following?.abort();
  following = on ? new AbortController() : null;
  typing = pressed = null;
  if (!following) return;
  const handlers = {
    pointerdown: humanPressed,
    click: humanClicked,
    input: humanEdited,
    focusout: humanLeftField,
    keydown: humanKeyed,
    keyup: humanKeyed,
  };
  for (const [type, handle] of Object.entries(handlers)) {
    addEventListener(type, (event) => event.isTrusted && handle(event), { capture: true, signal: following.signal });
  }
}
