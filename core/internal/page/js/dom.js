// The flat tree, element ids and small text helpers that the other scripts share.

/** Prefixes the events that reach hook.js and probe.js. Each browser gets its own. */
const TOKEN = "__PITWALL_TOKEN__";

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakMap<Node, HTMLSlotElement>} */
const closedSlots = new WeakMap();
/** @type {WeakMap<Element, number>} */
const ids = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elementsByID = new Map();
let lastID = 0;
let pruneAt = 50000;

/** @param {Element} el */
function idOf(el) {
  let id = ids.get(el);
  if (id) return id;
  id = ++lastID;
  ids.set(el, id);
  elementsByID.set(id, new WeakRef(el));
  if (elementsByID.size > pruneAt) {
    for (const [old, ref] of elementsByID) if (!ref.deref()) elementsByID.delete(old);
    pruneAt = elementsByID.size * 2 + 50000;
  }
  return id;
}

/** A failure that the Go side turns into a coded error. */
class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {number} id @returns {HTMLElement} */
function byID(id) {
  const el = elementsByID.get(id)?.deref();
  if (!el?.isConnected) throw new Refusal("stale_ref", "is no longer in the page");
  return /** @type {HTMLElement} */ (el);
}

/**
 * Reads a property that a form's own fields may hide: <input name=children> does.
 * @template {Node} T @template {keyof T} K @param {T} node @param {K} name @returns {T[K]}
 */
function own(node, name) {
  return node instanceof HTMLFormElement ? Reflect.get(HTMLFormElement.prototype, name, node) : node[name];
}

/** @param {Element} el @param {string} name */
function attribute(el, name) {
  return Element.prototype.getAttribute.call(el, name);
}

/** Whether el is a form with a field named after something that the walk calls. @param {Element} el */
function hidesItsMethods(el) {
  if (!(el instanceof HTMLFormElement)) return false;
  const hides = (/** @type {string | null} */ name) =>
    name && name in Element.prototype && name !== "id" && name !== "role";
  return [...own(el, "elements")].some((field) => hides(attribute(field, "name")) || hides(attribute(field, "id")));
}

/** @param {Element} el */
function shadowOf(el) {
  return el.shadowRoot ?? closedRoots.get(el);
}

/** The parent as rendered: through slots and out of shadow roots. @param {Node} node @returns {Element | null} */
function parentOf(node) {
  const parent = /** @type {Element} */ (node).assignedSlot ?? closedSlots.get(node) ?? own(node, "parentNode");
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** Faster than `own`, for the walk's innermost loop. */
const [firstChildOf, nextSiblingOf] = ["firstChild", "nextSibling"].map(
  (name) => /** @type {() => Node | null} */ (Object.getOwnPropertyDescriptor(Node.prototype, name)?.get),
);

/** The children as rendered. @param {Element} el @returns {Node[]} */
function childrenOf(el) {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    for (const node of assigned) closedSlots.set(node, el);
    if (assigned.length) return assigned;
  }
  if (el instanceof HTMLDetailsElement && !el.open) {
    return [...el.children].filter((child) => child.localName === "summary").slice(0, 1);
  }
  const nodes = [];
  for (let node = firstChildOf.call(shadowOf(el) ?? el); node; node = nextSiblingOf.call(node)) nodes.push(node);
  return nodes;
}

/** @param {Element | null} el @param {(el: Element) => unknown} test */
function climb(el, test) {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

/** @param {Element | null} el @param {Element} ancestor */
function within(el, ancestor) {
  return climb(el, (at) => at === ancestor) !== null;
}

/** @param {Node} node */
function rootOf(node) {
  return /** @type {Document | ShadowRoot} */ (node.getRootNode());
}

/** @type {{el: Element, style: CSSStyleDeclaration} | null} */
let lastStyled = null;

/** getComputedStyle, for code that asks about one element several times in a row. @param {Element} el */
function styleOf(el) {
  if (lastStyled?.el !== el) lastStyled = { el, style: getComputedStyle(el) };
  return lastStyled.style;
}

/** @param {Element} el @returns {boolean} */
function isShown(el) {
  if (el instanceof HTMLAreaElement) return imageOf(el)?.checkVisibility() ?? false;
  if (el.checkVisibility({ visibilityProperty: true })) return true;
  const parent = parentOf(el);
  return parent !== null && getComputedStyle(el).display === "contents" && isShown(parent);
}

/** The image that an area of a map lies on. @param {HTMLAreaElement} area */
function imageOf(area) {
  return rootOf(area).querySelector(`img[usemap="#${CSS.escape(area.closest("map")?.name ?? "")}"]`);
}

/** @param {DOMRect} box */
function inViewport(box) {
  return box.bottom >= 0 && box.right >= 0 && box.top < innerHeight && box.left < innerWidth;
}

function focused() {
  let el = document.activeElement;
  while (el && shadowOf(el)?.activeElement) el = shadowOf(el)?.activeElement ?? null;
  return el;
}

/** @param {number} x @param {number} y */
function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  while (el) {
    const inner = shadowOf(el)?.elementFromPoint(x, y);
    if (!inner || inner === el || rootOf(inner) !== shadowOf(el)) break;
    el = inner;
  }
  return el;
}

/** Drops the bidi controls that replies drop, so that a name matches as it is printed. @param {string} text */
function tidy(text) {
  return text
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** @param {string} text @param {number} most */
function clip(text, most) {
  return text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** Waits for the next frame, or a moment in a tab that draws none. @returns {Promise<void>} */
function nextFrame() {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, 100);
    requestAnimationFrame(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
