// Whether an input made the page draw on a canvas, which no mutation shows.

import { inViewport } from "../dom/view.js";
import { nextFrame } from "../dom/wait.js";

/** @import { Look } from "./looks.js" */

const MOST_CANVASES = 3;
/** Pictures are compared at no more than this many pixels a side. */
const COMPARED_SIZE = 1024;

/** @typedef {{canvas: HTMLCanvasElement, picture: Promise<ImageBitmap | null>, pressed: boolean}} Drawing */

/**
 * Keeps what the canvases on screen show now. Their pixels are read only if they are needed.
 * @param {Element} target Of the input.
 * @returns {Drawing[]}
 */
export function keepDrawings(target) {
  const canvases = new Set(target instanceof HTMLCanvasElement ? [target] : []);
  for (const canvas of document.getElementsByTagName("canvas")) {
    if (canvases.size >= MOST_CANVASES) break;
    const box = canvas.getBoundingClientRect();
    if (box.width > 0 && inViewport(box)) canvases.add(canvas);
  }
  return [...canvases].map((canvas) => ({ canvas, picture: pictureOf(canvas), pressed: canvas === target }));
}

/**
 * @param {Drawing[]} drawings
 * @returns {Promise<Look[]>}
 */
export async function redrawn(drawings) {
  const looks = [];
  let unreadable;
  for (const { canvas, picture, pressed } of drawings) {
    const before = pixelsOf(await picture);
    const now = pixelsOf(await pictureOf(canvas));
    if (isSame(before, now)) {
      // WebGL hands over a blank picture, and a canvas that holds another origin's image none at all.
      if (pressed && !now.some(Boolean)) unreadable = canvas;
    } else if (pressed || (await staysAs(canvas, now))) {
      looks.push({ el: canvas, changes: ["redrawn"] });
    }
  }
  return looks.length || !unreadable ? looks : [{ el: unreadable, changes: [] }];
}

/**
 * An animation that runs by itself is not the input's doing.
 * @param {HTMLCanvasElement} canvas
 * @param {Uint32Array} pixels
 */
async function staysAs(canvas, pixels) {
  await nextFrame();
  await nextFrame();
  return isSame(pixels, pixelsOf(await pictureOf(canvas)));
}

/** @param {HTMLCanvasElement} canvas */
function pictureOf(canvas) {
  return createImageBitmap(canvas).catch(() => null);
}

/**
 * It has no pixels if the picture cannot be read.
 * @param {ImageBitmap | null} picture
 */
function pixelsOf(picture) {
  if (!picture) return new Uint32Array();
  const width = Math.min(picture.width, COMPARED_SIZE);
  const height = Math.min(picture.height, COMPARED_SIZE);
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  try {
    context?.drawImage(picture, 0, 0, width, height);
    return new Uint32Array(context?.getImageData(0, 0, width, height).data.buffer ?? new ArrayBuffer(0));
  } catch {
    return new Uint32Array();
  }
}

/**
 * @param {Uint32Array} a
 * @param {Uint32Array} b
 */
function isSame(a, b) {
  return a.length === b.length && a.every((pixel, at) => pixel === b[at]);
}
