// Aiming the pointer, and the guard that keeps a press from the wrong element.

/** @typedef {{x: number, y: number}} Point */

const MOVING_PROPERTY = /transform|translate|scale|rotate|left|right|top|bottom|inset|margin|width|height|grid|flex/i;
const PRESS_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];

/** Whether an animation will end, and changes properties that match. @param {Animation} animation @param {RegExp} properties */
function animates(animation, properties) {
  const { effect } = animation;
  if (animation.playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
  if (animation.timeline !== document.timeline || effect.getComputedTiming().endTime === Infinity) return false;
  return effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => properties.test(name)));
}

/** @param {Element} el */
function isMoving(el) {
  return climb(el, (at) => at.getAnimations().some((animation) => animates(animation, MOVING_PROPERTY))) !== null;
}

/** Whether el is disabled, or is the text or icon of a control that is. @param {Element} el */
function refusesPresses(el) {
  return isDisabled(el) || (!isControl(el) && isDisabled(climb(el, isControl) ?? el));
}

/** Whether el, or something around it, is folded to nothing and clips what it holds. @param {Element} el */
function isFoldedAway(el) {
  return climb(el, (at) => {
    const { overflow, display } = getComputedStyle(at);
    return overflow !== "visible" && !/^(inline|contents)$/.test(display) && !(at.clientHeight && at.clientWidth);
  });
}

/** Whether a press on hit counts as one on el. @param {Element} el @param {Element | null} hit */
function reaches(el, hit) {
  if (!hit) return false;
  if (within(hit, el)) return true;
  const label = labelsOf(el).find((candidate) => within(hit, candidate));
  // A link in a label takes the click for itself.
  if (label) return climb(hit, (at) => at === label || isControl(at)) === label;
  if (isSkinOf(el, hit)) return true;
  // Slotted text is hit as its host, and what ignores the pointer as the control around it.
  return (
    within(el, hit) &&
    (shadowOf(hit) !== undefined || (getComputedStyle(el).pointerEvents === "none" && isControl(hit)))
  );
}

/** Whether hit is what a page draws in place of a transparent checkbox or radio. @param {Element} el @param {Element} hit */
function isSkinOf(el, hit) {
  if (!el.matches("input[type=checkbox],input[type=radio]") || getComputedStyle(el).opacity !== "0") return false;
  const holder = parentOf(el);
  if (!holder || hit.getBoundingClientRect().height > 60 || holder.querySelectorAll("input").length > 1) return false;
  return climb(hit, (at) => at === holder || isControl(at)) === holder;
}

/** @param {Element} el @returns {DOMRect[]} */
function boxesOf(el) {
  if (el instanceof HTMLAreaElement) return areaBoxes(el);
  const boxes = [...el.getClientRects()].filter((box) => box.width >= 1 && box.height >= 1);
  if (boxes.length) return boxes;
  const range = document.createRange();
  range.selectNodeContents(el);
  return [...range.getClientRects()].filter((box) => box.width >= 1 && box.height >= 1).slice(0, 8);
}

/** The box around an area of an image map. @param {HTMLAreaElement} area */
function areaBoxes(area) {
  const image = imageOf(area)?.getBoundingClientRect();
  if (!image || !area.coords) return image ? [image] : [];
  let coords = area.coords.split(/[\s,]+/).map(Number);
  const [x, y, radius] = coords;
  if (area.shape.toLowerCase().startsWith("circ")) coords = [x - radius, y - radius, x + radius, y + radius];
  const [xs, ys] = [0, 1].map((axis) => coords.filter((_, i) => i % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/** A point that hits el, or else what is in the way. @param {Element} el @returns {{point?: Point, cover?: Element}} */
function pointOn(el) {
  /** @type {{point?: Point, cover?: Element}} */
  const miss = {};
  for (const box of [el, ...labelsOf(el)].flatMap(boxesOf)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width < 1 || height < 1) continue;
    for (const fy of [0.5, 0.15, 0.85]) {
      for (const fx of [0.5, 0.25, 0.75, 0.05, 0.95]) {
        // Hit tests round, which takes the middle of a thin box outside it.
        const point = { x: left + (width < 2 ? 0 : width * fx), y: top + (height < 2 ? 0 : height * fy) };
        const hit = elementAt(point.x, point.y);
        if (!reaches(el, hit)) miss.cover ??= hit ?? undefined;
        // The middle of a card may be its Delete button.
        else if (!within(hit, el) || climb(hit, (at) => at === el || isControl(at)) === el) return { point };
        else miss.point ??= point;
      }
    }
  }
  return miss;
}

/** The outermost element around cover that is not also around el. @param {Element} el @param {Element} cover */
function coverOf(el, cover) {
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
async function aim({ id, enabled, align, steady, guarded }) {
  const el = byID(id);
  onlyTyped = false;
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
function throughFrame({ id, x, y, inward, guarded }) {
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

/**
 * @typedef {object} Guard
 * @property {Element | null} el
 * @property {string} verdict
 * @property {DOMRect | null} box Where el was at the press.
 * @property {boolean} [owed] el acts on a click, and has had none since the press.
 * @property {boolean} [blurred] The press took the focus from a field while el was still there.
 */

/** @type {Guard | null} */
let guard = null;

/** @param {Event} event */
function checkPress(event) {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  const { el } = guard;
  const onTarget = () => el !== null && (event.composedPath().includes(el) || reaches(el, elementAt(event.x, event.y)));
  if (event.type === "pointerdown" && !guard.verdict) {
    guard.verdict = el && onTarget() && !refusesPresses(el) ? "pressed" : "missed";
    guard.box = el?.getBoundingClientRect() ?? null;
    guard.owed = el !== null && event.button === 0 && !event.ctrlKey && actsOnClick(el);
  } else if (event.type === "click" && el) {
    // A label passes its click on, and a closed shadow root hides its part of the path.
    const [hit] = /** @type {Element[]} */ (event.composedPath());
    if (event.composedPath().includes(el) || reaches(el, hit) || (shadowOf(hit) && within(el, hit))) guard.owed = false;
  } else if (event.type === "pointerup" && guard.verdict === "pressed") {
    // A menu that opens on the press may cover its button; a button that slid away got no click.
    const box = el?.getBoundingClientRect();
    const slid = box?.height && (box.x !== guard.box?.x || box.y !== guard.box?.y);
    guard.verdict = slid && !onTarget() ? "slid" : "released";
  }
  if (guard.verdict === "missed" || guard.verdict === "slid") {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** Whether el waits for the click, unlike what opens or chooses as the button goes down. @param {Element} el */
function actsOnClick(el) {
  if (el.matches("[aria-haspopup],[aria-expanded]") || listensTo(el, "down")) return false;
  return /^(button|link|checkbox|radio|switch)$/.test(roleOf(el)) || (!isControl(el) && listensTo(el, "click"));
}

/** @param {Event} event */
function noteBlur(event) {
  if (
    guard?.verdict === "pressed" &&
    guard.el?.isConnected &&
    takesText(/** @type {Element} */ (event.composedPath()[0]))
  )
    guard.blurred = true;
}

function listenForPresses() {
  for (const type of ["change", "blur"]) addEventListener(type, noteBlur, true);
  for (const type of PRESS_EVENTS) addEventListener(type, checkPress, true);
}

/** Guards the next press. Without an element, any press in this frame is wrong. @param {Element | null} el */
function arm(el) {
  listenForPresses(); // document.open() drops listeners
  guard = { el, verdict: "", box: null };
}

/** Ends the guard and says what became of the press. */
function disarm() {
  const ended = guard;
  guard = null;
  if (!ended?.owed || !/^(pressed|released)$/.test(ended.verdict)) return ended?.verdict ?? "";
  // A form that is rendered again as its field is left takes the button from under the press.
  return ended.blurred && !ended.el?.isConnected ? "missed" : "unclicked";
}

/** The middle of what shows of an element, whatever is being dragged over it. @param {{id: number}} request */
function middleOf({ id }) {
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
function wasHovered({ id }) {
  const el = byID(id);
  return el.matches(":hover") || reaches(el, lastHovered?.deref() ?? null);
}

listenForPresses();
