// What input did that no line of a snapshot shows: scrolling, the focus, the title, the selection and how things look.

import { takesText } from "../aria/fields.js";
import { isTextField } from "../aria/roles.js";
import { overhear } from "../dom/listeners.js";
import { flushMutations, onMutations } from "../dom/mutations.js";
import { isWholePage, pathOf, targetOf } from "../dom/tree.js";
import { focused } from "../dom/view.js";
import { nextFrame } from "../dom/wait.js";
import { hasRoom, scrollEnd, scrollPosition } from "../input/scroll.js";
import { describe } from "../target/describe.js";
import { TOKEN } from "../token.js";
import { keepDrawings, redrawn } from "./canvases.js";
import { Looks } from "./looks.js";
import { formatChange, selectedNow } from "./selection.js";

const SCROLL_KEY = /^(Page(Up|Down)|Home|End|Arrow.*| )$/;
/** How many ms a smooth scroll gets to end. */
const LONGEST_SCROLL = 1500;
/** It has ended once nothing has moved for this many frames. */
const STILL_FRAMES = 4;

const MOST_LOOKS = 3;

/**
 * @typedef {object} Before The page at an action's first key or press, which is after Pitwall's own scrolling.
 * @property {Event} input
 * @property {Element} target
 * @property {Map<Element, string>} positions
 * @property {Element | null} focus
 * @property {string} title
 * @property {ReturnType<typeof selectedNow>} selected
 * @property {ReturnType<typeof keepDrawings>} drawings
 * @property {Looks} looks What has changed since.
 */

/** @type {Before | null} */
let beforeInput = null;

/** @param {Element} el */
function positionOf(el) {
  return `${scrollPosition(el, false)},${scrollPosition(el, true)}`;
}

/** A listbox or combobox keeps the focus itself, and points at the option that has it. */
function activeItem() {
  const el = focused();
  return el?.ariaActiveDescendantElement ?? el;
}

/** @param {Event} event */
function noteInput(event) {
  if (beforeInput || !event.isTrusted) return;
  flushMutations();
  const target = targetOf(event);
  beforeInput = {
    input: event,
    target,
    positions: new Map(pathOf(target).map((el) => [el, positionOf(el)])),
    focus: activeItem(),
    title: document.title,
    selected: selectedNow(),
    drawings: keepDrawings(target),
    looks: new Looks(target),
  };
}

/**
 * Something that is not around the input's target has scrolled, from a position that is not known.
 * @param {Event} event
 */
function noteScroll({ target }) {
  if (!beforeInput || !(target instanceof Element)) return;
  if (!beforeInput.positions.has(target)) beforeInput.positions.set(target, "");
}

export function listenForEffects() {
  addEventListener(`${TOKEN}:begin`, () => {
    beforeInput = null;
  });
  overhear("keydown", noteInput);
  overhear("pointerdown", noteInput);
  overhear("scroll", noteScroll);
  onMutations((records) => beforeInput?.looks.note(records));
}

/**
 * How many ms a smooth scroll gets to start.
 * @param {Element[]} around
 * @param {Event} input
 */
function timeToStartScrolling(around, input) {
  if (takesText(focused())) return 0;
  if (!around.some((el) => hasRoom(el, true) || hasRoom(el, false))) return 0;
  if (!(input instanceof KeyboardEvent)) return 50;
  if (input.defaultPrevented || !SCROLL_KEY.test(input.key)) return 0;
  return input.key.startsWith("Arrow") || input.key === " " ? 100 : 600;
}

/**
 * Waits for smooth scrolling to end, and returns what moved.
 * @param {Map<Element, string>} from
 * @param {Event} input
 */
async function scrolledSince(from, input) {
  const moved = () => [...from.keys()].filter((el) => el.isConnected && positionOf(el) !== from.get(el));
  const timeToStart = timeToStartScrolling([...from.keys()], input);
  const began = performance.now();
  let stillFrames = 0;
  let last = "";
  while (stillFrames < STILL_FRAMES) {
    const elapsed = performance.now() - began;
    if (elapsed >= (moved().length ? LONGEST_SCROLL : timeToStart)) break;
    await nextFrame();
    const now = moved().map(positionOf).join();
    stillFrames = now && now === last ? stillFrames + 1 : 0;
    last = now;
  }
  return moved().findLast((el) => !isTextField(el));
}

/** @param {Element} scroller */
function scrollEffect(scroller) {
  const vertical = hasRoom(scroller, true);
  return {
    scroller: scroller === document.scrollingElement ? undefined : describe(scroller),
    scrolled: { position: Math.abs(scrollPosition(scroller, vertical)), end: scrollEnd(scroller, vertical) },
  };
}

/** @param {Element | null} before */
function newFocus(before) {
  const item = activeItem();
  if (!item || item === before || item === document.body) return undefined;
  return describe(item);
}

/** @param {Before} before */
function selectionEffect({ input, target, selected, focus }) {
  const now = selectedNow();
  const isKey = input instanceof KeyboardEvent;
  const movesCaret = isKey ? SCROLL_KEY.test(input.key) : takesText(target);
  const format = movesCaret ? undefined : formatChange(selected, now);
  if (format) return { format };
  // A field that Tab goes to selects its text.
  if (isKey && activeItem() !== focus) return {};
  const differs = now.text !== selected.text || now.length !== selected.length;
  return differs && (now.text || isKey) ? { selection: { text: now.text, length: now.length } } : {};
}

/** @param {Before} before */
async function wordlessEffect({ target, focus, looks, drawings }) {
  // A field that takes the focus often gets a ring, or moves its label.
  if (takesText(target) && activeItem() !== focus) return {};
  const all = [...looks.differences(), ...(await redrawn(drawings))];
  const shown = all.slice(0, MOST_LOOKS).map(({ el, changes }) => ({
    element: isWholePage(el) ? undefined : describe(el),
    changes: changes.slice(0, MOST_LOOKS),
  }));
  return { looks: shown, moreLooks: all.length - shown.length };
}

/** @param {{scrolling: boolean, wordless: boolean}} request `wordless` says that no line has changed. */
export async function quietEffects({ scrolling, wordless }) {
  const before = beforeInput;
  if (!before) return {};
  const { positions, focus, title, input } = before;
  const scroller = scrolling ? await scrolledSince(positions, input) : undefined;
  const selection = wordless ? selectionEffect(before) : {};
  const isExplained = scroller || "format" in selection;
  return {
    ...(scroller ? scrollEffect(scroller) : {}),
    ...selection,
    ...(wordless && !isExplained ? await wordlessEffect(before) : {}),
    focus: input.type === "keydown" ? newFocus(focus) : undefined,
    title: document.title === title ? "" : document.title,
  };
}
