// The picker's keys in Chrome. The comment is kept by the Go side and shown in the
// banner: a field in the page would be one that the page's scripts could write in.

import { describe } from "../target/describe.js";
import { adoptSheet } from "./banner.js";

/** The binding that the Go side adds to this world alone, so that no page can forge a note. */
const PICKER_BINDING = "pitwallPicker";
const MAX_QUOTE = 1000;

/** @type {Record<string, string>} */
const ACTIONS = { Enter: "send", Escape: "cancel", Backspace: "erase", Tab: "region" };

/** Many libraries let the pointer pass through a disabled control, and Chrome would pick what is behind it. */
const PICKABLE = `:disabled, [aria-disabled="true"], :is(a, button).disabled { pointer-events: auto !important }`;
/** @type {CSSStyleSheet | undefined} */
let pickableSheet;

let takesKeys = false;
/** The keys whose press the page did not see, and so whose release it must not see. @type {Set<string>} */
const taken = new Set();

/** @param {{action: string, text?: string, element?: object}} input */
function reportInput(input) {
  Reflect.get(globalThis, PICKER_BINDING)?.(JSON.stringify(input));
}

/** Opens the picker, with the selected text as its first mark. */
function beginNote() {
  const selection = getSelection();
  const text = `${selection}`.trim().slice(0, MAX_QUOTE);
  const around = text ? selection?.getRangeAt(0).commonAncestorContainer : null;
  const el = around instanceof Element ? around : around?.parentElement;
  reportInput(el ? { action: "begin", text, element: describe(el) } : { action: "begin" });
}

/** @param {KeyboardEvent} event */
function pickerKeyPressed(event) {
  const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey; // AltGr is ctrl and alt
  if (!event.isTrusted || isShortcut) return;
  if (event.code === "KeyM" && event.altKey && event.shiftKey && !event.ctrlKey) beginNote();
  else if (!takesKeys) return;
  else if (ACTIONS[event.key]) reportInput({ action: ACTIONS[event.key] });
  else if ([...event.key].length === 1) reportInput({ action: "write", text: event.key });
  else return;
  taken.add(event.key === " " ? event.key : event.code);
  keepFromPage(event);
}

/** @param {KeyboardEvent} event */
function pickerKeyReleased(event) {
  if (!event.isTrusted) return;
  const wasTaken = taken.delete(event.key === " " ? event.key : event.code);
  // Chrome's overlay can keep the press of the space bar to itself.
  const isLostSpace = takesKeys && event.key === " " && !wasTaken;
  if (isLostSpace) reportInput({ action: "write", text: " " });
  if (wasTaken || isLostSpace) keepFromPage(event);
}

/** @param {ClipboardEvent} event */
function pastedInPicker(event) {
  if (!takesKeys || !event.isTrusted) return;
  reportInput({ action: "write", text: event.clipboardData?.getData("text/plain") });
  keepFromPage(event);
}

/** @param {Event} event */
function keepFromPage(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Listens before any script of the page can. */
export function listenForPicker() {
  addEventListener("keydown", pickerKeyPressed, true);
  addEventListener("keyup", pickerKeyReleased, true);
  addEventListener("paste", pastedInPicker, true);
}

/** @param {{on: boolean}} request */
export function takeKeys({ on }) {
  takesKeys = on;
  pickableSheet ??= new CSSStyleSheet();
  pickableSheet.replaceSync(PICKABLE);
  adoptSheet(pickableSheet, on);
}
