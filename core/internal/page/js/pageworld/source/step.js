// What the readers of all frameworks share.

/**
 * A component, and the place in it that made the step before: a place in a file, a
 * line of a stack or, in a build, the component's function.
 * @typedef {object} Step
 * @property {string} [component]
 * @property {{name: string, value: unknown}[]} [props]
 * @property {{file: string, line?: number, column?: number}} [place]
 * @property {boolean} [jsx] The place is one that React 18 noted.
 * @property {string} [stack]
 * @property {Function} [definition]
 */

export const MAX_STEPS = 40;
const MAX_PROPS = 4;
/** A longer value is left out and not cut, since the redactor would not know a part of a secret. */
const MAX_VALUE = 40;
/** A field's value may be a password that nothing else marks as one. */
const UNTOLD = /^(children|class|className|style|key|(default|model)?value)$/i;

/** The props that can be told in a few characters. @param {Record<string, unknown> | null | undefined} props */
export function shortProps(props) {
  const isShort = (/** @type {unknown} */ value) =>
    typeof value === "string" ? value.length <= MAX_VALUE : typeof value === "boolean" || Number.isFinite(value);
  return Object.entries(props ?? {})
    .filter(([name, value]) => !UNTOLD.test(name) && isShort(value))
    .slice(0, MAX_PROPS)
    .map(([name, value]) => ({ name, value }));
}

/** A file's name without its folders and extension. @param {string} file */
export function stemOf(file) {
  return file.replace(/^.*[\\/]|\.\w+$/g, "");
}
