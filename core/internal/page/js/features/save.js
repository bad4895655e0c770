/** Starts a download with a link that is never in the page. @param {{url: string}} request */
export function saveURL({ url }) {
  const link = /** @type {HTMLAnchorElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "a"));
  Object.assign(link, { href: url, download: "" }).click();
}
