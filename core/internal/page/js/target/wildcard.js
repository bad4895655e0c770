// Names and contexts in which * stands for an age, a count or an id.

/**
 * A test for texts that a pattern matches whole.
 * @param {string} pattern
 * @param {string} [anything] The regular expression that a * stands for.
 */
export function wildcard(pattern, anything = ".*") {
  const parts = pattern.split("*").map((part) => part.replace(/[\\^$.+?()[\]{}|]/g, "\\$&"));
  const expression = new RegExp(`^${parts.join(anything)}$`, "i");
  return (/** @type {string} */ text) => expression.test(text);
}

/**
 * The same for a name. Labels such as "Email *" have stars of their own, so here
 * one stands only for something with a number or an age in it.
 * @param {string} pattern
 */
export function wildName(pattern) {
  return wildcard(pattern, String.raw`(?=.*(?:\d|\b(?:now|ago|yesterday|last)\b)).+`);
}
