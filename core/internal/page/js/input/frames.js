// Mapping points into and out of frames.

import { nativeRole } from "../aria/roles.js";
import { isMoving } from "../dom/animations.js";
import { byID, idOf } from "../dom/ids.js";
import { queryAll } from "../dom/mutations.js";
import { climb } from "../dom/tree.js";
import { elementAt, isShown } from "../dom/view.js";
import { baselineLines } from "../snapshot/baseline.js";
import { describe } from "../target/describe.js";
import { coverOf } from "./aim.js";
import { arm } from "./press.js";

/** The matrix from a frame's viewport to this one. @param {HTMLElement} frame */
function frameMatrix(frame) {
  let linear = new DOMMatrix();
  climb(frame, (at) => {
    const { transform, rotate, scale, zoom } = getComputedStyle(at);
    const step = new DOMMatrix().scale(Number(zoom) || 1);
    if (/^-?[\d.]+deg$/.test(rotate)) step.rotateSelf(Number.parseFloat(rotate));
    if (scale !== "none") step.scaleSelf(...scale.split(" ").map(Number));
    linear = step.multiply(new DOMMatrix(transform)).multiply(linear);
    return false;
  });
  // Whatever the transforms, the middle of the bounding box is the middle of the frame.
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  return new DOMMatrix([
    linear.a,
    linear.b,
    linear.c,
    linear.d,
    box.x + box.width / 2,
    box.y + box.height / 2,
  ]).translate(
    frame.clientLeft + Number.parseFloat(style.paddingLeft) - frame.offsetWidth / 2,
    frame.clientTop + Number.parseFloat(style.paddingTop) - frame.offsetHeight / 2,
  );
}

/**
 * Maps a point out of a frame, or into it, and checks that nothing here covers it.
 * @param {{id: number, x: number, y: number, inward?: boolean, guarded?: boolean}} request
 */
export function throughFrame({ id, x, y, inward, guarded }) {
  if (guarded) arm(null);
  const frame = byID(id);
  const matrix = frameMatrix(frame);
  const point = (inward ? matrix.inverse() : matrix).transformPoint({ x, y });
  const mapped = { x: point.x, y: point.y };
  const hit = inward ? frame : elementAt(point.x, point.y);
  if (hit === frame) return isMoving(frame) ? { ...mapped, problem: "moving" } : mapped;
  return hit
    ? { ...mapped, problem: "covered", cover: describe(coverOf(frame, hit)) }
    : { ...mapped, problem: "hidden" };
}

/** The frames that this one shows. */
export function shownFrames() {
  baselineLines();
  return queryAll("iframe,frame,object")
    .filter((el) => nativeRole(el) === "iframe" && isShown(el))
    .map(idOf);
}
