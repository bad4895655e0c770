// Mapping points into and out of frames.

import { nativeRole } from "../aria/roles.js";
import { isMoving } from "../dom/animations.js";
import { byID, idOf } from "../dom/ids.js";
import { queryAll } from "../dom/mutations.js";
import { pathOf } from "../dom/tree.js";
import { elementAt, isShown } from "../dom/view.js";
import { baselineLines } from "../snapshot/baseline.js";
import { describe } from "../target/describe.js";
import { coverOf } from "./cover.js";
import { centerOf } from "./geometry.js";
import { arm } from "./press.js";

/** The ids of the frames that this one shows. */
export function shownFrames() {
  baselineLines(); // finds new shadow roots
  const frames = queryAll("iframe,frame,object").filter((el) => nativeRole(el) === "iframe" && isShown(el));
  return frames.map(idOf);
}

/**
 * The transform that el's own style applies.
 * @param {Element} el
 */
function transformOf(el) {
  const { transform, rotate, scale, zoom } = getComputedStyle(el);
  const matrix = new DOMMatrix().scale(Number(zoom) || 1);
  if (/^-?[\d.]+deg$/.test(rotate)) matrix.rotateSelf(Number.parseFloat(rotate));
  if (scale !== "none") matrix.scaleSelf(...scale.split(" ").map(Number));
  return matrix.multiply(new DOMMatrix(transform));
}

/**
 * The matrix from a frame's viewport to this one.
 * @param {HTMLElement} frame
 */
function frameMatrix(frame) {
  let linear = new DOMMatrix();
  for (const el of pathOf(frame)) linear = transformOf(el).multiply(linear);
  // Whatever the transforms, the middle of the bounding box is the middle of the frame.
  const middle = centerOf(frame.getBoundingClientRect());
  const fromMiddle = new DOMMatrix([linear.a, linear.b, linear.c, linear.d, middle.x, middle.y]);
  const style = getComputedStyle(frame);
  const left = frame.clientLeft + Number.parseFloat(style.paddingLeft);
  const top = frame.clientTop + Number.parseFloat(style.paddingTop);
  return fromMiddle.translate(left - frame.offsetWidth / 2, top - frame.offsetHeight / 2);
}

/**
 * Maps a point out of a frame, or into it, and checks that nothing here covers it.
 * @param {{id: number, x: number, y: number, inward?: boolean, guarded?: boolean}} request
 */
export function throughFrame({ id, x, y, inward, guarded }) {
  if (guarded) arm(null);
  const frame = byID(id);
  const outward = frameMatrix(frame);
  const mapped = (inward ? outward.inverse() : outward).transformPoint({ x, y });
  const point = { x: mapped.x, y: mapped.y };
  const hit = inward ? frame : elementAt(point.x, point.y);
  if (!hit) return { ...point, problem: "hidden" };
  if (hit !== frame) return { ...point, problem: "covered", cover: describe(coverOf(frame, hit)) };
  return isMoving(frame) ? { ...point, problem: "moving" } : point;
}
