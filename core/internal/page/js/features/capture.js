// Measuring for pictures.

import { byID, elementsByID, ids } from "../dom/ids.js";
import { elementAt } from "../dom/view.js";
import { nextFrame } from "../dom/wait.js";
import { reaches } from "../input/hit.js";

export function measurePage() {
  const root = document.scrollingElement ?? document.documentElement;
  return {
    view: { x: 0, y: 0, width: innerWidth, height: innerHeight },
    page: {
      x: -scrollX,
      y: -scrollY,
      width: Math.max(root.scrollWidth, innerWidth),
      height: Math.max(root.scrollHeight, innerHeight),
    },
    density: devicePixelRatio,
  };
}

/** Scrolls no further than it must. @param {{id: number}} request */
export async function bringIntoPicture({ id }) {
  byID(id).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  await nextFrame();
}

/** The boxes, by id, of the elements that nothing covers. @param {{ids: number[]}} request */
export function visibleBoxes({ ids }) {
  /** @type {Record<number, {x: number, y: number, width: number, height: number}>} */
  const boxes = {};
  for (const id of ids) {
    const el = elementsByID.get(id)?.deref();
    if (!el) continue;
    const { x, y, width, height } = el.getBoundingClientRect();
    // Outside the viewport there is no hit, and a frame shows nothing there.
    const hit = elementAt(x + width / 2, y + height / 2);
    if (width && height && (hit ? reaches(el, hit) : window === top)) boxes[id] = { x, y, width, height };
  }
  return boxes;
}

/** @param {{picture: string, quality: number}} request The picture, like the result, is base64. */
export async function encodeWebP({ picture, quality }) {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(picture), (c) => c.charCodeAt(0))]));
  const canvas = document.createElementNS("http://www.w3.org/1999/xhtml", "canvas");
  if (!(canvas instanceof HTMLCanvasElement)) return "";
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height }).getContext("2d")?.drawImage(bitmap, 0, 0);
  return canvas.toDataURL("image/webp", quality / 100).split(",")[1];
}
