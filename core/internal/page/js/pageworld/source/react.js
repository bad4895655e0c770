// Reads React's fibers.

import { MAX_STEPS, shortProps } from "./step.js";

/** @typedef {import("./step.js").Step} Step */

/** @param {Element} el @returns {Step[]} */
export function reactSteps(el) {
  const key = Object.keys(el).find((name) => name.startsWith("__reactFiber$"));
  const fiber = key && Reflect.get(el, key);
  if (!fiber) return [];
  return "_debugOwner" in fiber ? ownerSteps(fiber) : builtSteps(fiber);
}

/** In development each fiber knows its owner, and where in that it was made. @param {any} fiber */
function ownerSteps(fiber) {
  /** @type {Step[]} */
  const steps = [];
  // The owner of what a server component made is no fiber, and has other names for these.
  for (let made = fiber; made && steps.length < MAX_STEPS; made = made._debugOwner ?? made.owner) {
    const owner = made._debugOwner ?? made.owner;
    const source = made._debugSource;
    steps.push({
      component: owner ? nameOf(owner.type ?? owner) : "",
      props: owner?.type ? shortProps(shown(owner).memoizedProps) : [],
      place: source ? { file: source.fileName, line: source.lineNumber, column: source.columnNumber } : undefined,
      jsx: Boolean(source),
      stack: callerOfJSX(made._debugStack ?? made.debugStack),
      definition: functionOf(owner?.type),
    });
  }
  return steps;
}

/** The stack begins with a message and the frame of jsxDEV. @param {Error | undefined} error */
function callerOfJSX(error) {
  return error?.stack?.split("\n")[2];
}

/** @param {any} type @returns {string} */
function nameOf(type) {
  const name = type?.displayName || type?.name;
  if (typeof name === "string" && name) return name;
  return type?.render || type?.type ? nameOf(type.render ?? type.type) : "";
}

/** The function inside memo and forwardRef. @param {any} type @returns {Function | undefined} */
function functionOf(type) {
  if (typeof type === "function") return type;
  return type?.render || type?.type ? functionOf(type.render ?? type.type) : undefined;
}

/** React keeps two copies of a fiber. The one on the screen is among the children of its shown parent. @param {any} fiber @returns {any} */
function shown(fiber) {
  const path = [];
  let at = fiber;
  for (; at.return; at = at.return) path.unshift(at);
  let current = at.stateNode?.current;
  for (const wanted of path) {
    current = current?.child;
    while (current && current !== wanted && current !== wanted.alternate) current = current.sibling;
  }
  return current ?? fiber;
}

/** A build has no owners. An owner is the nearest component that was not just handed the element. @param {any} fiber */
function builtSteps(fiber) {
  /** @type {Step[]} */
  const steps = [];
  let made = fiber;
  for (let at = fiber.return; at && steps.length < MAX_STEPS; at = at.return) {
    const definition = at.type?.render ?? at.type;
    if (typeof definition !== "function" || wasHanded(at, made)) continue;
    // A function that never names the tag got the element from elsewhere, such as a render prop.
    if (made === fiber && !new RegExp(`["'\`]${fiber.type}["'\`]`).test(`${definition}`)) return [];
    steps.push({ definition, props: shortProps(shown(at).memoizedProps) });
    made = at;
  }
  return steps;
}

/** Whether a component has the element of a fiber somewhere in its props. @param {any} component @param {any} made */
function wasHanded(component, made) {
  const wanted = [made.memoizedProps, made.alternate?.memoizedProps];
  /** @param {any} value @param {number} depth @returns {boolean} */
  const holds = (value, depth) => {
    if (depth > 30 || !value) return false;
    if (Array.isArray(value)) return value.slice(0, 500).some((item) => holds(item, depth + 1));
    if (!value.$$typeof || !value.props) return false;
    return wanted.includes(value.props) || holds(Object.values(value.props), depth + 1);
  };
  return holds(Object.values(component.memoizedProps ?? {}), 0);
}
