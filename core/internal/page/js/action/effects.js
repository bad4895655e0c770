// What input did that no line of a snapshot shows: scrolling, the focus and the title.

import { takesText } from "../aria/fields.js";
import { isTextField } from "../aria/roles.js";
import { climb } from "../dom/tree.js";
import { focused } from "../dom/view.js";
import { nextFrame } from "../dom/wait.js";
import { hasRoom } from "../input/scroll.js";
import { describe } from "../target/describe.js";
import { TOKEN } from "../token.js";

const SCROLL_KEY = /^(Page(Up|Down)|Home|End|Arrow.*| )$/;

/**
 * The page at an action's first key or press, which is after Pitwall's own scrolling.
 * @type {{positions: Map<Element, string>, focus: Element | null, title: string, input: Event} | null}
 */
let beforeInput = null;

/** @param {Element} el */
function positionOf(el) {
  return `${Math.round(el.scrollLeft)},${Math.round(el.scrollTop)}`;
}

/** A listbox or combobox keeps the focus itself, and points at the option that has it. */
function activeItem() {
  const el = focused();
  return el?.ariaActiveDescendantElement ?? el;
}

/** @param {Event} event */
function noteInput(event) {
  if (beforeInput || !event.isTrusted) return;
  const positions = new Map();
  climb(/** @type {Element} */ (event.composedPath()[0]), (at) => void positions.set(at, positionOf(at)));
  beforeInput = { positions, focus: activeItem(), title: document.title, input: event };
}

/** @param {Event} event */
function noteScroll({ target }) {
  if (target instanceof Element && beforeInput?.positions.has(target) === false) beforeInput.positions.set(target, "");
}

export function listenForEffects() {
  addEventListener(`${TOKEN}:begin`, () => (beforeInput = null));
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, noteInput, { capture: true, passive: true });
  addEventListener("scroll", noteScroll, { capture: true, passive: true });
}

/** How many ms a smooth scroll gets to start. @param {Element[]} around @param {Event} input */
function scrollPatience(around, input) {
  if (takesText(focused()) || !around.some((el) => hasRoom(el, true) || hasRoom(el, false))) return 0;
  if (!(input instanceof KeyboardEvent)) return 50;
  if (input.defaultPrevented || !SCROLL_KEY.test(input.key)) return 0;
  return input.key.startsWith("Arrow") || input.key === " " ? 100 : 600;
}

/** Waits for smooth scrolling to end, and returns what moved. @param {Map<Element, string>} from @param {Event} input */
async function scrolledSince(from, input) {
  const movers = () => [...from.keys()].filter((el) => el.isConnected && positionOf(el) !== from.get(el));
  const patience = scrollPatience([...from.keys()], input);
  const began = performance.now();
  for (let still = 0, last = ""; still < 4 && performance.now() - began < (movers().length ? 1500 : patience); ) {
    await nextFrame();
    const now = movers().map(positionOf).join();
    [still, last] = [now && now === last ? still + 1 : 0, now];
  }
  return movers().findLast((el) => !isTextField(el));
}

/** @param {{scrolling: boolean}} request */
export async function quietEffects({ scrolling }) {
  if (!beforeInput) return {};
  const { positions, focus, title, input } = beforeInput;
  const scroller = scrolling ? await scrolledSince(positions, input) : undefined;
  const vertical = scroller && hasRoom(scroller, true);
  const item = activeItem();
  return {
    scroller: scroller && scroller !== document.scrollingElement ? describe(scroller) : undefined,
    scrolled: scroller && {
      position: Math.abs(Math.round(vertical ? scroller.scrollTop : scroller.scrollLeft)),
      end: vertical ? scroller.scrollHeight - scroller.clientHeight : scroller.scrollWidth - scroller.clientWidth,
    },
    focus: input.type === "keydown" && item && item !== focus && item !== document.body ? describe(item) : undefined,
    title: document.title === title ? "" : document.title,
  };
}
