// Typing: focusing a field, and reading it back.

import { noteTyping } from "../action/action.js";
import { hookState } from "../action/hook.js";
import { contentOf, takesText } from "../aria/fields.js";
import { forgetLabels } from "../aria/labels.js";
import { isTextField } from "../aria/roles.js";
import { isMoving } from "../dom/animations.js";
import { byID, liveElement } from "../dom/ids.js";
import { listensTo, overhear } from "../dom/listeners.js";
import { flushMutations, onMutations } from "../dom/mutations.js";
import { climb, innerTextOf, isCustomElement, shadowOf, within } from "../dom/tree.js";
import { focused, isShown } from "../dom/view.js";
import { delay, nextEvent, nextFrame, nextTask } from "../dom/wait.js";
import { Refusal } from "../refusal.js";
import { clip, tidy } from "../text.js";
import { rowContents } from "./boxes.js";
import { inspectField } from "./field.js";
import { pointOn, refusesPresses } from "./hit.js";

const DRAWN_TEXT_LIMIT = 100000;

/** Whether text has arrived since a field was last focused. */
let edited = false;
/**
 * Where the page has written since then.
 * @type {Set<Node>}
 */
const written = new Set();
const MOST_WRITTEN = 200;
/** @type {(() => void) | undefined} */
let stopNotingWrites;

/** @param {MutationRecord[]} records */
function noteWrites(records) {
  for (const record of records) {
    if (record.type !== "attributes") written.add(record.target);
  }
  if (written.size > MOST_WRITTEN) stopNotingWrites?.();
}

/**
 * Whether the page has written a text somewhere since a field was focused, as a terminal echoes its keys.
 * @param {{text: string}} request
 */
export function wasEchoed({ text }) {
  flushMutations();
  /** @param {string | null | undefined} some */
  const squeeze = (some) => (some ?? "").replace(/\s/g, "");
  const places = [...written].map((node) => (node instanceof Element ? node : node.parentElement));
  const isComplaint = (/** @type {Element} */ el) => el.closest("[role=alert],[class*=error i],[class*=invalid i]");
  return places.some((el) => el?.isConnected && !isComplaint(el) && squeeze(el.textContent).includes(squeeze(text)));
}

/** @param {{id: number}} request */
export function leaveField({ id }) {
  byID(id).blur();
}

export function listenForEdits() {
  overhear("input", (event) => {
    if (event.isTrusted) edited = true;
  });
}

/**
 * Inspects a field and, if it is a plain one in plain sight, focuses it too. That saves two round trips a field,
 * which are most of a form's time. `unheard` says that the page listens for nothing that tells keys from text that
 * is inserted at once.
 * @param {{id: number, select: "all" | "end", keys?: boolean}} request
 */
export function openField({ id, select, keys }) {
  const field = inspectField({ id });
  const el = byID(field.id);
  if (!isPlainField(el, field) || !isInPlainSight(el)) return field;
  noteTyping();
  const opened = focusField({ id: field.id, select });
  // This comes last, since some pages attach their masks on focus.
  const unheard = keys && !climb(el, mayHideListeners) && listensTo(el, "noTyping");
  return { ...field, opened, unheard };
}

/**
 * @param {Element} el
 * @param {ReturnType<typeof inspectField>} field
 */
function isPlainField(el, field) {
  if (field.kind !== "text" || field.readonly || field.proxy) return false;
  return isTextField(el) && !refusesPresses(el);
}

/** @param {Element} el */
function isInPlainSight(el) {
  if (window !== top || !isShown(el) || isMoving(el)) return false;
  return pointOn(el).point !== undefined;
}

/**
 * The probe cannot see into a closed shadow root.
 * @param {Element} el
 */
function mayHideListeners(el) {
  return isCustomElement(el) || Boolean(shadowOf(el));
}

/**
 * Focuses a field, and selects its text or moves to its end.
 * @param {{id: number, select?: "all" | "end"}} request
 */
export function focusField({ id, select }) {
  let el = byID(id);
  // Moving the caret, even to where it is, drops a style that was just switched on.
  const staysAtEnd = select === "end" && focused() === el && isCaretAtEnd(el);
  el.focus({ preventScroll: true });
  edited = false;
  written.clear();
  stopNotingWrites = onMutations(noteWrites);
  const active = focused();
  // Some pages swap a field for the real one when it takes the focus.
  if (!el.isConnected && takesText(active)) el = active;
  const hasFocus = active !== null && holdsFocus(el, active);
  const selected = hasFocus && select ? staysAtEnd || placeSelection(el, select) : false;
  return { focused: hasFocus, selected, content: contentOf(el) };
}

/**
 * Whether nothing follows the caret in a rich editor.
 * @param {HTMLElement} editor
 */
function isCaretAtEnd(editor) {
  const selection = getSelection();
  const caret = selection?.focusNode;
  if (!editor.isContentEditable || !caret || !selection.isCollapsed || !editor.contains(caret)) return false;
  if (selection.focusOffset < (caret instanceof Text ? caret.length : caret.childNodes.length)) return false;
  for (let at = caret; at !== editor && at.parentNode; at = at.parentNode) {
    if (at.nextSibling) return false;
  }
  return true;
}

/**
 * A part of an editor leaves the focus with the editor's root.
 * @param {HTMLElement} el
 * @param {Element} active
 */
function holdsFocus(el, active) {
  return within(active, el) || (el.isContentEditable && within(el, active));
}

/**
 * Says whether it could.
 * @param {Element} el
 * @param {"all" | "end"} select
 */
function placeSelection(el, select) {
  if (!isTextField(el)) return false;
  if (select === "all") {
    el.select();
    return true;
  }
  // Email and number fields have no selection that a script can place.
  if (el.selectionStart === null) return false;
  el.setSelectionRange(el.value.length, el.value.length);
  return true;
}

/**
 * checkField for text that may still be on its way, since input and script reach the page by different ways. It is
 * null if none arrives.
 * @param {Parameters<typeof checkField>[0]} request
 */
export async function checkOnArrival(request) {
  if (!edited) await nextEvent("input", 30);
  return edited ? checkField(request) : null;
}

/**
 * Reads a field back and, if it holds just what is wanted and the page has done with it, opens the next.
 * @param {{id: number, want?: string, next?: number}} request
 */
export async function checkField({ id, want, next }) {
  await nextTask();
  // Pages move the focus or correct the text from a timer of no delay, which runs before a later one.
  if (!isKnownIdle()) await delay(0);
  forgetLabels();
  const reading = readField(id);
  if (!next || reading.content !== want || !isKnownIdle()) return reading;
  try {
    return { ...reading, next: openField({ id: next, select: "all" }) };
  } catch (error) {
    if (error instanceof Refusal) return reading; // it is asked again in its turn
    throw error;
  }
}

function isKnownIdle() {
  const { hooked, busy } = hookState();
  return hooked && !busy;
}

/** @param {number} id */
function readField(id) {
  const active = focused();
  // A field that was rebuilt as it was typed in lives on as the focused one.
  const field = liveElement(id) ?? (takesText(active) ? active : null);
  if (!field) return { content: null };
  const content = contentOf(field);
  const drawn = content === null && field.parentElement ? innerTextOf(field.parentElement) : "";
  const row = field === active ? undefined : rowContents(field);
  return { content, row, focused: field === active, drawn: clip(drawn, DRAWN_TEXT_LIMIT) };
}

/**
 * Offers text to an editor as a paste, and says whether it took it. Typed text gains indents and brackets there,
 * and Chrome's own line breaks can confuse its model. The user's clipboard is not involved.
 * @param {{id: number, text: string, drawn: boolean}} request
 */
export async function offerPaste({ id, text, drawn }) {
  const el = byID(id);
  if (!drawn && !el.isContentEditable) return false;
  const before = contentOf(el);
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const paste = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  let reachedWindow = false;
  const noteArrival = () => {
    reachedWindow = true;
  };
  addEventListener("paste", noteArrival);
  const cancelled = !el.dispatchEvent(paste);
  removeEventListener("paste", noteArrival);
  // A terminal takes a paste by stopping it, without cancelling it.
  if (!cancelled && (reachedWindow || !inspectField({ id }).terminal)) return false;
  await nextFrame();
  // A page that only forbids pasting cancels the event too.
  return drawn || contentOf(el) !== before || tidy(before ?? "") === tidy(text);
}

/**
 * Sends the events of a user's edit, for a value that was set by script.
 * @param {Element} el
 */
export function announceEdit(el) {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}
