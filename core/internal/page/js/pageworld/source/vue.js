// Reads Vue's component instances.

import { MAX_STEPS, shortProps, stemOf } from "./step.js";

/** @typedef {import("./step.js").Step} Step */

/** @param {any} el @returns {Step[]} */
export function vueSteps(el) {
  const vnode = el.__vnode ?? vnodeInBuild(el);
  /** @type {Step[]} */
  const steps = [];
  // ctx wrote the node. For the content of a slot, that is not the parent.
  let at = vnode?.ctx ?? el.__vueParentComponent;
  for (; at?.type && steps.length < MAX_STEPS; at = at.vnode?.ctx ?? at.parent) {
    const file = at.type.__file;
    const definition = at.type.render ?? at.render ?? at.type;
    steps.push({
      component: at.type.name ?? at.type.__name ?? (file && stemOf(file)),
      props: shortProps(at.props),
      place: file ? { file } : undefined,
      definition: !file && typeof definition === "function" ? definition : undefined,
    });
  }
  // vite-plugin-vue-inspector hides its attribute here.
  const [, file, line, column] = /^(.+):(\d+):(\d+)$/.exec(vnode?.props?.__v_inspector ?? "") ?? [];
  if (file && steps.length) steps[0].place = { file, line: Number(line), column: Number(column) };
  return steps;
}

/** A build marks only the element that the app is mounted on. @param {Element} el */
function vnodeInBuild(el) {
  /** @type {any} */
  let root = el;
  while (root && !root.__vue_app__) root = root.parentElement;
  const left = [root?._vnode];
  while (left.length) {
    const vnode = left.pop();
    if (vnode?.el === el && typeof vnode.type === "string") return vnode;
    const inner = vnode?.component?.subTree ?? vnode?.suspense?.activeBranch;
    if (inner) left.push(inner);
    else if (Array.isArray(vnode?.children)) for (const child of vnode.children) left.push(child);
  }
  return undefined;
}
