// Fields: finding the one that takes the text, focusing it and reading it back.

import { hookState } from "../action/hook.js";
import { noteTyping } from "../action/settle.js";
import { contentOf, fieldNamedBy, fieldOf, takesText } from "../aria/fields.js";
import { labelIndex } from "../aria/labels.js";
import { isDisabled, isTextField, PICKER_TYPES, roleOf } from "../aria/roles.js";
import { statesOf } from "../aria/states.js";
import { isMoving } from "../dom/animations.js";
import { byID, elementsByID, idOf } from "../dom/ids.js";
import { listensTo } from "../dom/listeners.js";
import { climb, parentOf, shadowOf, within } from "../dom/tree.js";
import { focused, isShown } from "../dom/view.js";
import { nextEvent, nextFrame, nextTask } from "../dom/wait.js";
import { Refusal } from "../refusal.js";
import { clip, tidy } from "../text.js";
import { pointOn, refusesPresses } from "./hit.js";
import { radiosIn } from "./widget.js";

/**
 * Inspects a field and, if it is a plain one in plain sight, focuses it too.
 * That saves two round trips a field, which are most of a form's time.
 * `unheard` says that the page listens for nothing that tells keys from text that is inserted at once.
 * @param {{id: number, select: "all" | "end", keys?: boolean}} request
 */
export function openField({ id, select, keys }) {
  const field = inspectField({ id });
  const el = byID(field.id);
  const plain = field.kind === "text" && isTextField(el) && !field.readonly && !field.proxy && !refusesPresses(el);
  if (!plain || window !== top || !isShown(el) || isMoving(el) || !pointOn(el).point) return field;
  noteTyping();
  const opened = focusField({ id: field.id, select });
  // Only now, since some pages attach their masks on focus.
  const unheard = keys && !climb(el, mayHideListeners) && listensTo(el, "noTyping");
  return { ...field, opened, unheard };
}

/** The probe cannot see into a closed shadow root. @param {Element} el */
function mayHideListeners(el) {
  return el.localName.includes("-") || Boolean(shadowOf(el));
}

/** Whether text has arrived since a field was last focused. */
let edited = false;
addEventListener("input", (event) => (edited ||= event.isTrusted), { capture: true, passive: true });

/**
 * checkField for text that may still be on its way, since input and script reach the page
 * by different ways. It is null if none arrives.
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
  const isIdle = () => {
    const { hooked, busy } = hookState();
    return hooked && !busy;
  };
  await nextTask();
  // Pages move the focus or correct the text from a timer of no delay, which runs before a later one.
  if (!isIdle()) await new Promise((resolve) => setTimeout(resolve));
  labelIndex.clear();
  const reading = readField({ id });
  if (!next || reading.content !== want || !isIdle()) return reading;
  try {
    return { ...reading, next: openField({ id: next, select: "all" }) };
  } catch (error) {
    if (error instanceof Refusal) return reading; // it is asked again in its turn
    throw error;
  }
}

/** Says how a field takes its value. @param {{id: number}} request */
export function inspectField({ id }) {
  const target = byID(id);
  const el = fieldOf(target) ?? fieldNamedBy(target) ?? target;
  const role = roleOf(el);
  let kind = takesText(el) ? "text" : "other";
  if (el instanceof HTMLSelectElement) kind = "select";
  else if (el instanceof HTMLInputElement && PICKER_TYPES.has(el.type)) kind = "picker";
  else if (el instanceof HTMLInputElement && el.type === "file") kind = "file";
  else if (/^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/.test(role)) kind = "toggle";
  else if (role === "button" && el.hasAttribute("aria-pressed")) kind = "toggle";
  else if (kind === "other" && (role === "slider" || role === "spinbutton")) kind = "stepper";
  else if (kind === "other" && /^(radiogroup|group|)$/.test(role) && radiosIn(el).length) kind = "radios";
  const box = el.getBoundingClientRect();
  return {
    id: idOf(el),
    kind,
    role,
    checked: /\b(checked|pressed)\b/.test(statesOf(el)),
    mixed: /\bmixed\b/.test(statesOf(el)),
    suggests: el instanceof HTMLInputElement && el.list !== null,
    disabled: isDisabled(el),
    pops: el.hasAttribute("aria-haspopup"),
    expanded: el.getAttribute("aria-expanded") === "true",
    readonly: isTextField(el) && el.readOnly,
    multiple: el.hasAttribute("multiple"),
    multiline: !(el instanceof HTMLInputElement),
    // Editors and custom selects take their keys in a field too small to aim at.
    proxy:
      isShown(el) &&
      (box.width < 6 || box.height < 6 || contentOf(el) === null || getComputedStyle(el).opacity === "0"),
    wantsKeys:
      role === "combobox" ||
      el.hasAttribute("aria-autocomplete") ||
      el.getAttribute("maxlength") === "1" ||
      listensTo(el, "keys"),
  };
}

/** Focuses a field, and selects its text or moves to its end. @param {{id: number, select?: "all" | "end"}} request */
export function focusField({ id, select }) {
  let el = byID(id);
  el.focus({ preventScroll: true });
  edited = false;
  const active = focused();
  // Some pages swap a field for the real one when it takes the focus.
  if (!el.isConnected && takesText(active)) el = active;
  const held = active !== null && (within(active, el) || (el.isContentEditable && within(el, active)));
  let selected = false;
  if (held && select && isTextField(el)) {
    // Email and number fields have no selection that a script can place.
    selected = select === "all" || el.selectionStart !== null;
    if (select === "all") el.select();
    else if (selected) el.setSelectionRange(el.value.length, el.value.length);
  }
  return { focused: held, selected, content: contentOf(el) };
}

/** @param {{id: number}} request */
function readField({ id }) {
  const el = elementsByID.get(id)?.deref();
  const active = focused();
  // A field that was rebuilt as it was typed in lives on as the focused one.
  const field = el?.isConnected ? el : takesText(active) ? active : null;
  if (!field) return { content: null };
  if (field !== active && field.getAttribute("maxlength") === "1") {
    const boxes = parentOf(parentOf(field) ?? field)?.querySelectorAll('input[maxlength="1"]') ?? [];
    const rest = [...boxes].slice([...boxes].indexOf(field));
    return { content: rest.map(contentOf).join("") };
  }
  const drawn = contentOf(field) === null && /** @type {HTMLElement | null} */ (field.parentElement)?.innerText;
  return { content: contentOf(field), focused: field === active, drawn: drawn ? clip(drawn, 100000) : "" };
}

/**
 * Offers text to an editor as a paste, and says whether it took it. Typed text
 * gains indents and brackets there, and Chrome's own line breaks can confuse its
 * model. The user's clipboard is not involved.
 * @param {{id: number, text: string, drawn: boolean}} request
 */
export async function offerPaste({ id, text, drawn }) {
  const el = byID(id);
  if (!drawn && !el.isContentEditable) return false;
  const before = contentOf(el);
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const paste = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  if (el.dispatchEvent(paste)) return false;
  await nextFrame();
  // A page that only forbids pasting cancels the event too.
  return drawn || contentOf(el) !== before || tidy(before ?? "") === tidy(text);
}
