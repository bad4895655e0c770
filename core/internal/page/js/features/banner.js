// The banner is a style sheet and no element, so that the page's DOM, its
// snapshots and its hit tests are the same with it as without.

/** @type {CSSStyleSheet | undefined} */
let bannerSheet;

/** @param {{text: string}} request */
export function styleBanner({ text }) {
  bannerSheet ??= new CSSStyleSheet();
  const others = document.adoptedStyleSheets.filter((sheet) => sheet !== bannerSheet);
  const content = text.replace(/["\\\n]/g, (c) => `\\${c.charCodeAt(0).toString(16)} `);
  const style = `all: initial; position: fixed; z-index: 2147483647; pointer-events: none;
    bottom: 0; left: 50%; translate: -50%; max-width: 80vw; padding: 5px 14px; border-radius: 8px 8px 0 0;
    background: #1d2230e6; color: #ffd479; font: 600 13px/1.4 system-ui, sans-serif; white-space: pre-line; text-align: center;`;
  bannerSheet.replaceSync(
    `:root::after { ${style.replaceAll(";", " !important;")} content: "${content}" / "" !important }`,
  );
  document.adoptedStyleSheets = text ? [...others, bannerSheet] : others;
}
