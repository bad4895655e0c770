// Waiting for what an action started, and for nothing else.

import { labelIndex } from "../aria/labels.js";
import { nameOf } from "../aria/names.js";
import { isControl, roleOf } from "../aria/roles.js";
import { secretKind } from "../aria/secrets.js";
import { UNKNOWN } from "../causes.js";
import { animates, MOVING_PROPERTY } from "../dom/animations.js";
import { flushMutations, mutationListeners, observeRoot, shadowRoots } from "../dom/mutations.js";
import { climb } from "../dom/tree.js";
import { nextEvent, nextFrame, nextTask } from "../dom/wait.js";
import { read, readAhead } from "../snapshot/read.js";
import { isSmallPage } from "../snapshot/walk.js";
import { TOKEN } from "../token.js";
import { hookState, tellHook } from "./hook.js";

const VISIBLE_PROPERTY = new RegExp(`${MOVING_PROPERTY.source}|opacity|visibility|display|clip`, "i");
const ICON_SIZE = 48;

let actionBegan = 0;
let mutated = false;
let downloading = false;
/** Text went into plain fields and nothing stirred, so a frame would show no more. @type {boolean | undefined} */
let onlyTyped;
/** What the browser's own validation objected to. @type {string[]} */
let rejections = [];

mutationListeners.add(() => {
  mutated = true;
  onlyTyped = false;
});

/** Text is going into a plain field. */
export function noteTyping() {
  onlyTyped ??= true;
}

/** The action does more than type, so settling must wait for a frame. */
export function noteMoreThanTyping() {
  onlyTyped = false;
}

/** @param {KeyboardEvent} event */
function noteSubmit({ key }) {
  if (key === "Enter") onlyTyped = false;
}
addEventListener("keydown", noteSubmit, { capture: true, passive: true });

for (const type of ["drop", "input", "scroll"]) {
  addEventListener(type, () => (mutated = true), { capture: true, passive: true });
}
// Chrome announces a download some time after the click; this says that one is coming.
Reflect.get(window, "navigation")?.addEventListener("navigate", (/** @type {any} */ event) => {
  if (event.downloadRequest !== null) downloading = true;
});

addEventListener(
  "invalid",
  ({ target }) => {
    if (!(target instanceof Element) || rejections.length >= 3) return;
    // The message of a field can quote its value.
    const why = secretKind(target) ? "not valid" : /** @type {HTMLInputElement} */ (target).validationMessage;
    rejections.push(`${roleOf(target)} ${JSON.stringify(nameOf(target, ""))}: ${why}`);
  },
  true,
);

/** Tells hook.js that what starts from now on is the action's doing. @param {{call?: number} | null} request */
export function begin(request) {
  actionBegan = Number(document.timeline.currentTime);
  rejections = [];
  mutated = false;
  downloading = false;
  onlyTyped = undefined;
  tellHook("begin", request?.call || UNKNOWN);
}

/** Whether the action started an animation that reveals, hides or moves content. */
function isAnimating() {
  return [document, ...shadowRoots].some((root) =>
    root.getAnimations().some((animation) => {
      const effect = /** @type {KeyframeEffect} */ (animation.effect);
      if (!animates(animation, VISIBLE_PROPERTY) || Number(animation.startTime ?? Infinity) < actionBegan) return false;
      // Ripples, icons, and controls that react to the pointer, show nothing new.
      const el = effect.target;
      if (!el || effect.pseudoElement || climb(el, isControl)) return false;
      return el.textContent?.trim() || (el.firstElementChild && !isIcon(el));
    }),
  );
}

/** What it holds counts too, since a wrapper may have no size of its own. @param {Element} el */
function isIcon(el) {
  const sizeOf = (/** @type {Element} */ part) => {
    const { width, height } = part.getBoundingClientRect();
    return Math.max(width, height);
  };
  const parts = [el, ...el.querySelectorAll("*")];
  return parts.every((part) => sizeOf(part) <= ICON_SIZE) && parts.some(sizeOf);
}

/**
 * @param {{limit: number, loading?: boolean, quiet?: boolean}} request
 *   loading: the document is new, so its own start is the action. quiet: there was no input to react to.
 */
export async function settle({ limit, loading, quiet }) {
  if (quiet && !loading && !downloading && !hasMutated() && !hookState().busy) return {};
  const deadline = performance.now() + limit;
  const left = () => deadline - performance.now();
  flushMutations();
  if (loading && document.readyState !== "complete") await nextEvent("load", limit);
  if (!loading && !(onlyTyped && hookState().hooked)) await nextFrame();
  let pending = "";
  for (;;) {
    await nextTask();
    pending = hookState().busy ? "work" : !loading && isAnimating() ? "animation" : "";
    if (!pending || left() <= 0) break;
    await (pending === "work" ? nextEvent(`${TOKEN}:idle`, left()) : nextFrame());
  }
  const { timer } = hookState();
  return { pending, timer, downloading, rejections: rejections.splice(0) };
}

/**
 * Settles, and then reads a page that is small enough for the round trip to matter.
 * @param {Parameters<typeof settle>[0] & {read?: Parameters<typeof read>[0]}} request
 */
export async function settleAndRead(request) {
  const settled = await settle(request);
  tellHook("end");
  labelIndex.clear();
  return { ...settled, lines: request.read && isSmallPage() ? readAhead(request.read) : undefined };
}

/** Resolves at the next mutation, or after ms. @param {{ms: number}} request @returns {Promise<void>} */
export function nextChange({ ms }) {
  observeRoot(document);
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      mutationListeners.delete(done);
      resolve();
    };
    const timer = setTimeout(done, ms);
    mutationListeners.add(done);
  });
}

/** Whether the page has changed or taken a drop since the action began. */
export function hasMutated() {
  flushMutations();
  return mutated;
}
