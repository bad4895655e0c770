// Giving files to a page: through an input, or by a drop.

import { after } from "../dom/wait.js";

/** @type {Promise<unknown>} */
let filesArrived = Promise.resolve();
/** @type {DragEvent | null} */
let lastDragOver = null;
let dropped = false;

/**
 * Readies a file input, which may be in no document, and says whether it wants a folder.
 * @param {HTMLInputElement} input
 */
export function expectFiles(input) {
  filesArrived = new Promise((resolve) => {
    for (const type of ["input", "cancel"]) input.addEventListener(type, resolve, { once: true });
  });
  return input.webkitdirectory;
}

/**
 * Chrome lists a folder in its own time. This waits up to ms until the input has its files.
 * @param {{ms: number}} request
 */
export function awaitFiles({ ms }) {
  return new Promise((resolve) => {
    after(ms, () => resolve(false));
    filesArrived.then(() => resolve(true));
  });
}

/** @param {DragEvent} event */
function noteDragOver(event) {
  lastDragOver = event;
}

function noteDrop() {
  dropped = true;
}

/**
 * Chrome would open a file that no listener claims.
 * @param {DragEvent} event
 */
function claimDrop(event) {
  event.preventDefault();
}

export function beginFileDrop() {
  lastDragOver = null;
  dropped = false;
  addEventListener("dragover", noteDragOver, true);
  addEventListener("drop", noteDrop, true);
  addEventListener("drop", claimDrop);
}

/** A page says that it takes a drop by cancelling dragover. */
export function acceptsFileDrop() {
  return lastDragOver?.defaultPrevented ?? false;
}

/** Says whether the drop came. */
export function endFileDrop() {
  removeEventListener("dragover", noteDragOver, true);
  removeEventListener("drop", noteDrop, true);
  removeEventListener("drop", claimDrop);
  lastDragOver = null;
  return dropped;
}
