// Reports what the human does during a takeover, as the calls that would repeat it.

import { contentOf, fieldOf, takesText } from "../aria/fields.js";
import { closedRoots, isWholePage, targetOf, within } from "../dom/tree.js";
import { elementAt, focused } from "../dom/view.js";
import { labelsOfOptions } from "../input/select.js";
import { describe } from "../target/describe.js";
import { pickedElement } from "../target/pick.js";
import { uniqueNamer } from "../target/unique.js";

/** The binding that the Go side adds to this world alone, so that no page can forge a step. */
const STEP_BINDING = "pitwallStep";

/** @typedef {{el: Element, description: object}} Described An element as it was before the page reacted. */

/** @type {AbortController | null} */
let following = null;
/**
 * The field being typed in.
 * @type {Described | null}
 */
let typing = null;
/** @type {Described | null} */
let pressed = null;
/**
 * What was last clicked, which may have opened a file chooser.
 * @type {Described | null}
 */
let clicked = null;
/** @type {Described | null} */
let dragged = null;
/** Enter in a field makes the browser click the form's button, which is no step of its own. */
let enterIsDown = false;

/**
 * Starts or stops following the human in this frame.
 * @param {{on: boolean}} request
 */
export function followHuman({ on }) {
  following?.abort();
  following = on ? new AbortController() : null;
  typing = null;
  pressed = null;
  clicked = null;
  dragged = null;
  if (!following) return;
  const handlers = {
    pointerdown: humanPressed,
    click: humanClicked,
    dragstart: humanDragged,
    dragend: humanDragged,
    drop: humanDropped,
    input: humanEdited,
    focusout: humanLeftField,
    keydown: humanKeyed,
    keyup: humanKeyed,
  };
  for (const [type, handle] of Object.entries(handlers)) {
    /** @param {Event} event */
    const listener = (event) => {
      if (event.isTrusted) handle(event);
    };
    addEventListener(type, listener, { capture: true, signal: following.signal });
  }
}

/** @param {{verb: string, element?: object | null, text?: string, to?: object, values?: string[], done?: boolean}} step */
function reportStep(step) {
  Reflect.get(globalThis, STEP_BINDING)?.(JSON.stringify(step));
}

/**
 * An event's target, inside closed shadow roots too, where its path stops at the host.
 * @param {Event} event
 */
function deepTargetOf(event) {
  const target = targetOf(event);
  if (!closedRoots.has(target)) return target;
  const byPointer = event instanceof MouseEvent && event.detail > 0;
  return (byPointer ? elementAt(event.x, event.y) : focused()) ?? target;
}

/** @param {Element} el */
export function describeForExport(el) {
  const description = describe(el);
  const unique = uniqueNamer()(el);
  return { ...description, locator: { ...description.locator, unique } };
}

/** @param {Event} event */
function humanPressed(event) {
  const el = pickedElement(deepTargetOf(event));
  enterIsDown = false;
  pressed = { el, description: describeForExport(el) };
}

/** @param {Event} event */
function humanClicked(event) {
  const el = pickedElement(deepTargetOf(event));
  const press = pressed;
  pressed = null;
  if (enterIsDown || isFileInput(el)) return;
  clicked = press && within(press.el, el) ? press : { el, description: describeForExport(el) };
  if (isClickAStep(el)) reportStep({ verb: "click", element: clicked.description });
}

/**
 * @param {Element | null} el
 * @returns {el is HTMLInputElement & {type: "file"}}
 */
function isFileInput(el) {
  return el instanceof HTMLInputElement && el.type === "file";
}

/** @param {Event} event */
function humanDragged(event) {
  dragged = event.type === "dragstart" ? pressed : null;
}

/** @param {Event} event */
function humanDropped(event) {
  const place = describeForExport(pickedElement(deepTargetOf(event)));
  if (dragged) {
    reportStep({ verb: "drag", element: dragged.description, to: place });
  } else {
    reportFiles(place, /** @type {DragEvent} */ (event).dataTransfer?.files);
  }
}

/**
 * A page is told only the names of files, not their folders.
 * @param {object} element
 * @param {FileList | null | undefined} files
 */
function reportFiles(element, files) {
  if (files?.length) reportStep({ verb: "upload", element, values: [...files].map((file) => file.name) });
}

/** @param {Element} el */
function isClickAStep(el) {
  // A click into a field only puts the caret there.
  if (takesText(el) || el.closest("select") || isWholePage(el)) return false;
  // A label passes its click on to its control.
  const labelled = el.closest("label")?.control;
  return !labelled || labelled === el;
}

/** @param {Event} event */
function humanEdited(event) {
  const el = fieldOf(deepTargetOf(event));
  if (el instanceof HTMLSelectElement) {
    reportStep({ verb: "select", element: describeForExport(el), values: labelsOfOptions(el.selectedOptions) });
  } else if (isFileInput(el)) {
    // A hidden input is reached through whatever opened its chooser.
    reportFiles(clicked && !el.checkVisibility() ? clicked.description : describeForExport(el), el.files);
  } else if (takesText(el)) {
    if (typing?.el !== el) typing = { el, description: describeForExport(el) };
    // Every key is reported, since a page may send the text and leave at any of them.
    reportStep({ verb: "fill", element: typing.description, text: contentOf(el) ?? "" });
  }
}

function humanLeftField() {
  if (typing) reportStep({ verb: "fill", done: true });
  typing = null;
}

/** @param {Event} event */
function humanKeyed(event) {
  const { key, type, isComposing } = /** @type {KeyboardEvent} */ (event);
  enterIsDown = false;
  if (type === "keyup" || isComposing) return;
  const el = focused();
  const inField = takesText(el);
  enterIsDown = key === "Enter" && inField;
  if (enterIsDown || key === "Escape") {
    reportStep({ verb: "press", text: key, element: inField ? describeForExport(el) : null });
  }
}
