// Measuring for pictures.

import { byID, liveElement } from "../dom/ids.js";
import { createHTML } from "../dom/tree.js";
import { boxOf, elementAt, pageScroller } from "../dom/view.js";
import { nextFrame } from "../dom/wait.js";
import { centerOf } from "../input/geometry.js";
import { reaches } from "../input/hit.js";

/** @import { Box } from "../input/geometry.js" */

export function measurePage() {
  const { scrollWidth, scrollHeight } = pageScroller();
  return {
    view: { x: 0, y: 0, width: innerWidth, height: innerHeight },
    page: {
      x: -scrollX,
      y: -scrollY,
      width: Math.max(scrollWidth, innerWidth),
      height: Math.max(scrollHeight, innerHeight),
    },
    density: devicePixelRatio,
  };
}

/**
 * Scrolls no further than it must.
 * @param {{id: number}} request
 */
export async function bringIntoPicture({ id }) {
  byID(id).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  await nextFrame();
}

/**
 * The boxes, by id, of the elements that nothing covers.
 * @param {{ids: number[]}} request
 */
export function visibleBoxes({ ids }) {
  /** @type {Record<number, Box>} */
  const boxes = {};
  for (const id of ids) {
    const el = liveElement(id);
    if (!el) continue;
    const box = boxOf(el);
    if (!box.width || !box.height) continue;
    const { x, y } = centerOf(box);
    const hit = elementAt(x, y);
    // Outside the viewport there is no hit, and a frame shows nothing there.
    const visible = hit ? reaches(el, hit) : window === top;
    if (visible) boxes[id] = box;
  }
  return boxes;
}

/** @param {{picture: string, quality: number}} request The picture, like the result, is base64. */
export async function encodeWebP({ picture, quality }) {
  const bytes = Uint8Array.from(atob(picture), (c) => c.charCodeAt(0));
  const bitmap = await createImageBitmap(new Blob([bytes]));
  const canvas = createHTML("canvas");
  canvas.width = bitmap.width;
  canvas.height = bitmap.height;
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  const url = canvas.toDataURL("image/webp", quality / 100);
  return url.split(",")[1];
}
