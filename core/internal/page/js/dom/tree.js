// The tree as it is rendered: through slots and shadow roots.

/**
 * The closed shadow roots that Chrome has revealed, by their hosts.
 * @type {WeakMap<Element, ShadowRoot>}
 */
export const closedRoots = new WeakMap();
/**
 * A node does not tell its slot if that is in a closed root.
 * @type {WeakMap<Node, HTMLSlotElement>}
 */
const slotsByNode = new WeakMap();

/**
 * Reads a property that a form's own fields may hide, as <input name=children> does.
 * @template {Node} T
 * @template {keyof T} K
 * @param {T} node
 * @param {K} name
 * @returns {T[K]}
 */
function trueProperty(node, name) {
  return node instanceof HTMLFormElement ? Reflect.get(HTMLFormElement.prototype, name, node) : node[name];
}

/**
 * getAttribute, for an element that may be a form whose fields hide that method.
 * @param {Element} el
 * @param {string} name
 */
export function attribute(el, name) {
  return Element.prototype.getAttribute.call(el, name);
}

/**
 * Whether el is a form with a field named after something that the walk calls.
 * @param {Element} el
 */
export function hidesItsMethods(el) {
  if (!(el instanceof HTMLFormElement)) return false;
  const fields = [...trueProperty(el, "elements")];
  return fields.some((field) => isMethodName(attribute(field, "name")) || isMethodName(attribute(field, "id")));
}

/** @param {string | null} name */
function isMethodName(name) {
  return name !== null && name in Element.prototype && name !== "id" && name !== "role";
}

/** @param {Element} el */
export function isCustomElement(el) {
  return el.localName.includes("-");
}

/**
 * Whether el is the body or the root, which stand for the whole page.
 * @param {Element} el
 */
export function isWholePage(el) {
  return el === document.body || el === document.documentElement;
}

/** @param {Element} el */
export function shadowOf(el) {
  return el.shadowRoot ?? closedRoots.get(el);
}

/**
 * The parent as rendered: through slots and out of shadow roots.
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  const slot = /** @type {Element} */ (node).assignedSlot ?? slotsByNode.get(node);
  const parent = slot ?? trueProperty(node, "parentNode");
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** @param {"firstChild" | "nextSibling"} name */
function nodeGetter(name) {
  return /** @type {() => Node | null} */ (Object.getOwnPropertyDescriptor(Node.prototype, name)?.get);
}

// These are faster than trueProperty, for the walk's innermost loop.
const getFirstChild = nodeGetter("firstChild");
const getNextSibling = nodeGetter("nextSibling");

/**
 * The children as rendered.
 * @param {Element} el
 * @returns {Node[]}
 */
export function childrenOf(el) {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    for (const node of assigned) slotsByNode.set(node, el);
    if (assigned.length) return assigned;
  }
  if (el instanceof HTMLDetailsElement && !el.open) {
    const summary = [...el.children].find((child) => child.localName === "summary");
    return summary ? [summary] : [];
  }
  const nodes = [];
  const parent = shadowOf(el) ?? el;
  for (let node = getFirstChild.call(parent); node; node = getNextSibling.call(node)) nodes.push(node);
  return nodes;
}

/**
 * The nearest of el and its ancestors that passes the test.
 * @param {Element | null} el
 * @param {(el: Element) => unknown} test
 */
export function climb(el, test) {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

/**
 * el and its ancestors, the innermost first.
 * @param {Element | null} el
 */
export function pathOf(el) {
  const path = [];
  for (let at = el; at; at = parentOf(at)) path.push(at);
  return path;
}

/**
 * Whether el is the ancestor, or is inside it.
 * @param {Element | null} el
 * @param {Element} ancestor
 */
export function within(el, ancestor) {
  return climb(el, (at) => at === ancestor) !== null;
}

/** @param {Node} node */
export function rootOf(node) {
  return /** @type {Document | ShadowRoot} */ (node.getRootNode());
}

/**
 * The element that an event began at, inside open shadow roots too.
 * @param {Event} event
 */
export function targetOf(event) {
  return /** @type {Element} */ (event.composedPath()[0]);
}

/**
 * The text that el draws. Only HTML elements can tell.
 * @param {Element} el
 */
export function innerTextOf(el) {
  return /** @type {HTMLElement} */ (el).innerText ?? "";
}

/**
 * createElement that makes an HTML element in an SVG or XML document too.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 */
export function createHTML(tag) {
  return /** @type {HTMLElementTagNameMap[K]} */ (document.createElementNS("http://www.w3.org/1999/xhtml", tag));
}
