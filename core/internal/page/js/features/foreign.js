// Reports what another client's script does to the page's controls, as the calls that would repeat it.

import { contentOf, fieldOf, takesText } from "../aria/fields.js";
import { PICKER_TYPES } from "../aria/vocabulary.js";
import { forgetCaches } from "../dom/caches.js";
import { idOf } from "../dom/ids.js";
import { isWholePage, targetOf } from "../dom/tree.js";
import { labelsOfOptions } from "../input/select.js";
import { receiverOf } from "../receiver/receiver.js";
import { pickedElement } from "../target/pick.js";
import { describeForExport } from "./human.js";

/** The binding that the Go side adds to this world alone. */
const BINDING = "pitwallOverheard";

/** @type {AbortController | null} */
let listening = null;
/**
 * What the page dispatches while it handles this event is its own doing.
 * @type {Event | null}
 */
let lastEvent = null;
/** A script sends input and change for one edit. */
let lastEdit = "";

/**
 * Starts or stops listening in this frame. Moves of the focus are reported from the first start on.
 * @param {{on: boolean}} request
 */
export function overhearScripts({ on }) {
  addEventListener("focusin", reportFocus, true);
  listening?.abort();
  listening = on ? new AbortController() : null;
  lastEdit = "";
  if (!listening) return;
  for (const type of ["click", "input", "change"]) {
    addEventListener(type, hear, { capture: true, signal: listening.signal });
  }
}

function reportFocus() {
  Reflect.get(globalThis, BINDING)?.("{}");
}

/** @param {Event} event */
function hear(event) {
  if (event.isTrusted || lastEvent?.eventPhase) return;
  lastEvent = event;
  forgetCaches();
  const el = event.type === "click" ? pickedElement(targetOf(event)) : fieldOf(targetOf(event));
  if (!el || isWholePage(el)) return;
  const step = event.type === "click" ? { verb: "click" } : newEditOf(el);
  if (!step) return;
  const receiver = receiverOf({ id: idOf(el), input: {}, isHit: true });
  Reflect.get(globalThis, BINDING)?.(JSON.stringify({ ...step, element: describeForExport(el), receiver }));
}

/** @param {Element} el */
function newEditOf(el) {
  const step = editOf(el);
  const edit = JSON.stringify([idOf(el), step]);
  if (edit === lastEdit) return null;
  lastEdit = edit;
  return step;
}

/** @param {Element} el */
function editOf(el) {
  if (el instanceof HTMLSelectElement) return { verb: "select", values: labelsOfOptions(el.selectedOptions) };
  if (el instanceof HTMLInputElement && el.files?.length) {
    return { verb: "upload", values: [...el.files].map((file) => file.name) };
  }
  if (el instanceof HTMLInputElement && PICKER_TYPES.has(el.type)) return { verb: "fill", text: el.value };
  // A script that empties a field is about to type into it, which is the step.
  const text = takesText(el) && contentOf(el);
  return text ? { verb: "fill", text } : null;
}
