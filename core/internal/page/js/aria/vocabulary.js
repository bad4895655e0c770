// The roles that Pitwall knows, and the tags and input types that have them.

import { words } from "../text.js";

export const CONTROL_ROLES = words(
  "button link textbox searchbox checkbox radio switch combobox listbox option menuitem menuitemcheckbox " +
    "menuitemradio tab treeitem slider spinbutton",
);
export const ROW_ROLES = words("row listitem");
export const LIVE_ROLES = words("alert status log");
export const DIALOG_ROLES = words("dialog alertdialog");
export const STRUCTURE_ROLES = words(
  "main navigation banner contentinfo complementary search form region article table grid treegrid tablist " +
    "tabpanel menu menubar toolbar tree radiogroup group tooltip progressbar meter",
);
const OTHER_ROLES = words("heading img image cell gridcell columnheader rowheader list separator");
export const KNOWN_ROLES = new Set([
  ...CONTROL_ROLES,
  ...ROW_ROLES,
  ...LIVE_ROLES,
  ...DIALOG_ROLES,
  ...STRUCTURE_ROLES,
  ...OTHER_ROLES,
]);

export const TAG_ROLES = new Map(
  Object.entries({
    button: "button",
    summary: "button",
    textarea: "textbox",
    option: "option",
    img: "img",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    tr: "row",
    li: "listitem",
    dialog: "dialog",
    output: "status",
    main: "main",
    nav: "navigation",
    aside: "complementary",
    search: "search",
    form: "form",
    section: "region",
    article: "article",
    table: "table",
    fieldset: "group",
    progress: "progressbar",
    meter: "meter",
    iframe: "iframe",
    frame: "iframe",
    canvas: "canvas",
    video: "video",
    audio: "audio",
  }),
);

const INPUT_ROLES = new Map(
  Object.entries({
    button: "button",
    submit: "button",
    reset: "button",
    image: "button",
    file: "button",
    checkbox: "checkbox",
    radio: "radio",
    range: "slider",
    number: "spinbutton",
    search: "searchbox",
  }),
);

/** Inputs that take their value from a picker and ignore typed text. */
export const PICKER_TYPES = words("date time datetime-local month week color range");
export const UNRENDERED_TAGS = words("script style noscript template head meta link title desc metadata defs datalist");
/** The usual tags among those that can have a shadow root without being custom elements. */
export const HOST_TAGS = words(
  "div span section article aside main nav header footer p blockquote h1 h2 h3 h4 h5 h6 body",
);
/** The usual controls, for where there is no time to work out roles. */
export const CONTROL_SELECTOR =
  "a[href],button,input:not([type=hidden]),select,textarea,summary,[role=button],[role=link]";

/**
 * The first role in a role attribute that Pitwall knows: "none" if that takes the role away, "" if there is none.
 * @param {string} list
 */
export function declaredRole(list) {
  for (const role of list.toLowerCase().split(/\s+/)) {
    if (role === "none" || role === "presentation") return "none";
    if (role === "image") return "img";
    if (KNOWN_ROLES.has(role)) return role;
  }
  return "";
}

/**
 * @param {string} type
 * @param {boolean} suggests It has a list of suggestions.
 */
export function inputRole(type, suggests) {
  if (suggests && type !== "range" && type !== "color") return "combobox";
  return INPUT_ROLES.get(type) ?? "textbox";
}
