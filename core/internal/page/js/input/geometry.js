// Sums on boxes.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * The part of a box that is inside a viewport. Its width or height is negative if none is.
 * @param {Box} box
 * @param {number} viewWidth
 * @param {number} viewHeight
 * @returns {Box}
 */
export function visiblePart(box, viewWidth, viewHeight) {
  const x = Math.max(box.x, 0);
  const y = Math.max(box.y, 0);
  const right = Math.min(box.x + box.width, viewWidth);
  const bottom = Math.min(box.y + box.height, viewHeight);
  return { x, y, width: right - x, height: bottom - y };
}

/** @param {Box} box */
export function centerOf({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * The box around an area of an image map, from the area's attributes.
 * @param {string} shape
 * @param {string} coords
 * @returns {Box}
 */
export function areaBounds(shape, coords) {
  const numbers = coords.split(/[\s,]+/).map(Number);
  if (shape.toLowerCase().startsWith("circ")) {
    const [x, y, radius] = numbers;
    return { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
  }
  const xs = numbers.filter((_, i) => i % 2 === 0);
  const ys = numbers.filter((_, i) => i % 2 === 1);
  const x = Math.min(...xs);
  const y = Math.min(...ys);
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}
