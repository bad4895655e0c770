// Points on SVG shapes, of which only the stroke or a part of the box takes the pointer.

/** @import { Point } from "./hit.js" */

const SHAPES = "path,line,polyline,polygon,circle,ellipse,rect";
const MOST_SHAPES = 8;
/** Where along an outline to try, as fractions of its length. */
const TRIED_LENGTHS = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9, 0.45, 0.55, 0.05, 0.95];
const GRID_SIZE = 10;

/**
 * The shapes that el is or groups.
 * @param {Element} el
 */
export function shapesOf(el) {
  if (!(el instanceof SVGElement)) return [];
  const shapes = el.matches(SHAPES) ? [el] : [...el.querySelectorAll(SHAPES)].slice(0, MOST_SHAPES);
  return shapes.filter((shape) => shape instanceof SVGGeometryElement).filter((shape) => shape.checkVisibility());
}

/**
 * Points in the fill and on the outline of el's shapes.
 * @param {Element} el
 * @returns {Generator<Point>}
 */
export function* pointsOnShapes(el) {
  for (const shape of shapesOf(el)) {
    const toViewport = shape.getScreenCTM();
    if (!toViewport || !shape.getTotalLength()) continue;
    for (const point of [...pointsInFill(shape), ...pointsOnOutline(shape)]) {
      const { x, y } = DOMPoint.fromPoint(point).matrixTransform(toViewport);
      // A click lands on whole pixels, which may be beside a hairline that the exact point is on.
      yield { x: Math.round(x), y: Math.round(y) };
      yield { x: Math.floor(x), y: Math.floor(y) };
    }
  }
}

/** @param {SVGGeometryElement} shape */
function pointsOnOutline(shape) {
  const length = shape.getTotalLength();
  return TRIED_LENGTHS.map((part) => shape.getPointAtLength(part * length));
}

/** @param {SVGGeometryElement} shape */
function pointsInFill(shape) {
  if (getComputedStyle(shape).fill === "none") return [];
  const { x, y, width, height } = shape.getBBox();
  const points = [];
  for (let row = 0.5; row < GRID_SIZE; row++) {
    for (let column = 0.5; column < GRID_SIZE; column++) {
      points.push(new DOMPoint(x + (width * column) / GRID_SIZE, y + (height * row) / GRID_SIZE));
    }
  }
  return points.filter((point) => shape.isPointInFill(point));
}
