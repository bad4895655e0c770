// Saving a URL as a download.

import { createHTML } from "../dom/tree.js";

/**
 * Starts a download with a link that is never in the page.
 * @param {{url: string}} request
 */
export function saveURL({ url }) {
  const link = createHTML("a");
  link.href = url;
  link.download = "";
  link.click();
}
