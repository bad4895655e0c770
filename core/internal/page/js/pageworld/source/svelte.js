// Reads what Svelte's development builds leave on elements.

import { MAX_STEPS, stemOf } from "./step.js";

/** @typedef {import("./step.js").Step} Step */

/** @param {any} el @returns {Step[]} */
export function svelteSteps(el) {
  const meta = el.__svelte_meta;
  if (!meta?.loc?.file) return [];
  // Svelte 4, which also has the offset, counts lines from zero.
  const steps = [stepAt(meta.loc, "char" in meta.loc ? 1 : 0)];
  for (let at = meta.parent; at && steps.length < MAX_STEPS; at = at.parent) {
    // The other parents are blocks, such as {#if}.
    if (at.type === "component" && at.file !== steps[steps.length - 1].place.file) steps.push(stepAt(at, 0));
  }
  return steps;
}

/** @param {{file: string, line: number, column: number}} loc @param {number} shift */
function stepAt({ file, line, column }, shift) {
  return { component: stemOf(file), place: { file, line: line + shift, column: column + 1 } };
}
