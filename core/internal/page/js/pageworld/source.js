// Runs in a page's own world and gathers what its framework knows of an element.
// The Go package `sources` makes places in the project of it.

import { reactSteps } from "./source/react.js";
import { svelteSteps } from "./source/svelte.js";
import { vueSteps } from "./source/vue.js";

/** @typedef {import("./source/step.js").Step} Step */

/** The place that a build plugin wrote on the element. @param {Element} el */
function placeInAttributes(el) {
  const get = (/** @type {string} */ name) => el.getAttribute(name);
  for (const name of ["data-insp-path", "data-v-inspector", "data-source-loc", "data-tsd-source", "data-locatorjs"]) {
    const [, file, line, column] = /^(.+?):(\d+):(\d+)(?::.*)?$/.exec(get(name) ?? "") ?? [];
    if (file) return { file, line: Number(line), column: Number(column) };
  }
  const [astroLine] = (get("data-astro-source-loc") ?? "").split(":");
  const file = get("data-inspector-relative-path") ?? get("data-astro-source-file");
  return file ? { file, line: Number(get("data-inspector-line") ?? astroLine) || 0 } : undefined;
}

/** @param {Element} el @returns {Step[]} */
function frameworkSteps(el) {
  for (const stepsOf of [reactSteps, vueSteps, svelteSteps]) {
    const steps = stepsOf(el);
    if (steps.length) return steps;
  }
  return [];
}

/**
 * Returns the clues as JSON, and after it the function that defines each step, if any.
 * @param {Element} el
 */
export function gatherClues(el) {
  let steps = frameworkSteps(el);
  let inherited = false;
  const place = placeInAttributes(el);
  if (place) steps[0] = { ...steps[0], place, jsx: false };
  // Markup that was set as a string belongs to the component around it.
  for (let at = el.parentElement; at && !steps.length; at = at.parentElement) {
    steps = frameworkSteps(at);
    inherited = true;
  }
  /** @type {Record<string, string>} */
  const attributes = {};
  for (const { name, value } of el.attributes) attributes[name] = value.slice(0, 1000);
  const clues = {
    tag: el.localName,
    attributes,
    text: (el.textContent ?? "").slice(0, 1000).replace(/\s+/g, " "),
    steps: steps.map((step) => ({ ...step, definition: undefined })),
    inherited,
    svelte: "__svelte" in window,
  };
  return [JSON.stringify(clues), ...steps.map((step) => step.definition)];
}
