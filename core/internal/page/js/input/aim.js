// Aiming the pointer.

import { noteMoreThanTyping } from "../action/settle.js";
import { labelsOf } from "../aria/labels.js";
import { plainText } from "../aria/names.js";
import { DIALOG_ROLES, roleOf } from "../aria/roles.js";
import { isMoving } from "../dom/animations.js";
import { byID } from "../dom/ids.js";
import { queryAll } from "../dom/mutations.js";
import { climb, parentOf, shadowOf, within } from "../dom/tree.js";
import { imageOf, inViewport, isShown } from "../dom/view.js";
import { nextFrame } from "../dom/wait.js";
import { describe } from "../target/describe.js";
import { boxesOf, pointOn, reaches, refusesPresses } from "./hit.js";
import { arm } from "./press.js";

/** Whether el, or something around it, is folded to nothing and clips what it holds. @param {Element} el */
function isFoldedAway(el) {
  return climb(el, (at) => {
    const { overflow, display } = getComputedStyle(at);
    return overflow !== "visible" && !/^(inline|contents)$/.test(display) && !(at.clientHeight && at.clientWidth);
  });
}

/** The outermost element around cover that is not also around el. @param {Element} el @param {Element} cover */
export function coverOf(el, cover) {
  const layer = climb(
    cover,
    (at) => DIALOG_ROLES.has(roleOf(at)) || /fixed|sticky/.test(getComputedStyle(at).position),
  );
  if (!layer || within(el, layer)) return cover;
  if (layer.firstElementChild || layer.textContent?.trim() || shadowOf(layer)) return layer;
  // A bare backdrop goes away with the dialog that lies on it.
  const floats = (/** @type {Element | null} */ at) =>
    at && isShown(at) && !within(el, at) && /fixed|absolute/.test(getComputedStyle(at).position) && plainText(at, 2);
  const dialog = queryAll("dialog[open],[role=dialog],[role=alertdialog]").findLast(
    (at) => isShown(at) && !within(el, at),
  );
  return dialog ?? [layer.nextElementSibling, layer.previousElementSibling].find(floats) ?? layer;
}

/** @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ["center", "end", "start"];

/**
 * Finds a point that hits the element, scrolling if it must.
 * @param {{id: number, enabled?: boolean, align?: number, steady?: boolean, guarded?: boolean}} request
 *   align forces a scroll, for a frame that its parent hides. steady watches for movement by script.
 */
export async function aim({ id, enabled, align, steady, guarded }) {
  const el = byID(id);
  noteMoreThanTyping();
  if (enabled && refusesPresses(el)) return { problem: "disabled" };
  const drawn = [el, ...labelsOf(el)].find((part) => isShown(part) && boxesOf(part).length);
  if (!drawn) return { problem: "hidden" };
  if (isMoving(drawn)) return { problem: "moving" };
  if (steady) {
    const before = JSON.stringify(drawn.getBoundingClientRect());
    await nextFrame();
    await nextFrame();
    if (JSON.stringify(drawn.getBoundingClientRect()) !== before) return { problem: "moving" };
  }
  let found = align ? {} : pointOn(el);
  const scrolled = !found.point;
  for (let i = 0; i < ALIGNMENTS.length && !found.point; i++) {
    const block = ALIGNMENTS[(i + (align ?? 1) - 1) % ALIGNMENTS.length];
    for (const part of [(el instanceof HTMLAreaElement && imageOf(el)) || drawn, ...labelsOf(el)]) {
      part.scrollIntoView({ block, inline: i ? block : "nearest", behavior: "instant" });
      found = pointOn(el);
      if (found.point) break;
    }
  }
  if (found.point) {
    if (guarded) arm(el);
    return { ...found.point, scrolled };
  }
  if (!found.cover || within(el, found.cover) || isFoldedAway(el)) {
    return { problem: getComputedStyle(el).pointerEvents === "none" ? "disabled" : "hidden" };
  }
  const cover = coverOf(el, found.cover);
  // A field's own decoration, such as a placeholder drawn over it, does not stop typing.
  const decoration = cover.getBoundingClientRect().height < 100 && within(cover, parentOf(parentOf(el) ?? el) ?? el);
  return { problem: "covered", cover: describe(cover), decoration };
}

/** The middle of what shows of an element, whatever is being dragged over it. @param {{id: number}} request */
export function middleOf({ id }) {
  const el = byID(id);
  if (!inViewport(el.getBoundingClientRect())) el.scrollIntoView({ block: "center", behavior: "instant" });
  const box = el.getBoundingClientRect();
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  return { x, y: (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2 };
}

/** Where the pointer last moved to. @type {WeakRef<Element> | null} */
let lastHovered = null;
addEventListener(
  "pointermove",
  (event) => {
    lastHovered = new WeakRef(/** @type {Element} */ (event.composedPath()[0]));
  },
  { capture: true, passive: true },
);

/** Whether the pointer reached the element, even if what that showed now covers it. @param {{id: number}} request */
export function wasHovered({ id }) {
  const el = byID(id);
  return el.matches(":hover") || reaches(el, lastHovered?.deref() ?? null);
}
