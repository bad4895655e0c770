// Cleaning up and shortening text.

/** Drops the bidi controls that replies drop, so that a name matches as it is printed. @param {string} text */
export function tidy(text) {
  return text
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

/** @param {string} text @param {number} most */
export function clip(text, most) {
  return text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** @param {string} list */
export const words = (list) => new Set(list.split(" "));
