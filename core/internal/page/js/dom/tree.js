// The tree as it is rendered: through slots and shadow roots.

/** @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap();
/** @type {WeakMap<Node, HTMLSlotElement>} */
const closedSlots = new WeakMap();

/**
 * Reads a property that a form's own fields may hide: <input name=children> does.
 * @template {Node} T @template {keyof T} K @param {T} node @param {K} name @returns {T[K]}
 */
function own(node, name) {
  return node instanceof HTMLFormElement ? Reflect.get(HTMLFormElement.prototype, name, node) : node[name];
}

/** @param {Element} el @param {string} name */
export function attribute(el, name) {
  return Element.prototype.getAttribute.call(el, name);
}

/** Whether el is a form with a field named after something that the walk calls. @param {Element} el */
export function hidesItsMethods(el) {
  if (!(el instanceof HTMLFormElement)) return false;
  const hides = (/** @type {string | null} */ name) =>
    name && name in Element.prototype && name !== "id" && name !== "role";
  return [...own(el, "elements")].some((field) => hides(attribute(field, "name")) || hides(attribute(field, "id")));
}

/** @param {Element} el */
export function shadowOf(el) {
  return el.shadowRoot ?? closedRoots.get(el);
}

/** The parent as rendered: through slots and out of shadow roots. @param {Node} node @returns {Element | null} */
export function parentOf(node) {
  const parent = /** @type {Element} */ (node).assignedSlot ?? closedSlots.get(node) ?? own(node, "parentNode");
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** Faster than `own`, for the walk's innermost loop. */
const [firstChildOf, nextSiblingOf] = ["firstChild", "nextSibling"].map(
  (name) => /** @type {() => Node | null} */ (Object.getOwnPropertyDescriptor(Node.prototype, name)?.get),
);

/** The children as rendered. @param {Element} el @returns {Node[]} */
export function childrenOf(el) {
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
export function climb(el, test) {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

/** @param {Element | null} el @param {Element} ancestor */
export function within(el, ancestor) {
  return climb(el, (at) => at === ancestor) !== null;
}

/** @param {Node} node */
export function rootOf(node) {
  return /** @type {Document | ShadowRoot} */ (node.getRootNode());
}
