// The banner is a style sheet and no element, so that the page's DOM, its
// snapshots and its hit tests are the same with it as without.

import { cssString } from "../text.js";

const BANNER_STYLE = `
  all: initial;
  position: fixed;
  z-index: 2147483647;
  pointer-events: none;
  bottom: 0;
  left: 50%;
  translate: -50%;
  max-width: 80vw;
  padding: 5px 14px;
  border-radius: 8px 8px 0 0;
  background: #1d2230e6;
  color: #ffd479;
  font: 600 13px/1.4 system-ui, sans-serif;
  white-space: pre-line;
  text-align: center;`;

/** @type {CSSStyleSheet | undefined} */
let bannerSheet;

/**
 * Shows the banner, or takes it away if the text is empty.
 * @param {{text: string}} request
 */
export function styleBanner({ text }) {
  bannerSheet ??= new CSSStyleSheet();
  const style = BANNER_STYLE.replaceAll(";", " !important;");
  // The empty alternative text keeps the banner out of accessible names.
  bannerSheet.replaceSync(`:root::after { ${style} content: ${cssString(text)} / "" !important }`);
  adoptSheet(bannerSheet, text !== "");
}

/** Puts a sheet of Pitwall's into the document, or takes it out. @param {CSSStyleSheet} own @param {boolean} on */
export function adoptSheet(own, on) {
  const others = document.adoptedStyleSheets.filter((sheet) => sheet !== own);
  document.adoptedStyleSheets = on ? [...others, own] : others;
}
