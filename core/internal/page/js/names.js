// What an element is called: its accessible name, and the text around it.

const NAME_LIMIT = 160;
const CAPTION_LIMIT = 30;
/** How many nodes away the text that a control borrows may be. */
const BESIDE_STEPS = 4;
const NAMED_BY_CONTENT = words(
  "button link checkbox radio switch option menuitem menuitemcheckbox menuitemradio tab treeitem heading " +
    "columnheader rowheader cell gridcell tooltip clickable",
);
const UNRENDERED_TAGS = words("script style noscript template head meta link title desc metadata defs datalist");

/** The elements whose text names el. @param {Element} el @returns {Element[]} */
function labellersOf(el) {
  const named = el.hasAttribute("aria-labelledby") ? el.ariaLabelledByElements : null;
  return named?.length ? [...named] : [];
}

/** Each root's labels by control, for one request. `labels` itself searches the whole document each time. @type {Map<Node, Map<Element, HTMLLabelElement[]>>} */
const labelIndex = new Map();

/** @param {Element} el @returns {HTMLLabelElement[]} */
function labelsOf(el) {
  if (!("labels" in el)) return [];
  const root = rootOf(el);
  let index = labelIndex.get(root);
  if (!index) {
    index = new Map();
    labelIndex.set(root, index);
    for (const label of root instanceof Document
      ? root.getElementsByTagName("label")
      : root.querySelectorAll("label")) {
      const { control } = label;
      if (control) index.set(control, [...(index.get(control) ?? []), label]);
    }
  }
  return index.get(el) ?? [];
}

/** The accessible name, as Chrome computes it. @param {Element} el @param {string} role */
function nameOf(el, role) {
  const name =
    tidy(
      labellersOf(el)
        .map((label) => spokenText(label, { owner: el, hidden: !isShown(label), referenced: true }))
        .join(" "),
    ) ||
    tidy(el.getAttribute("aria-label") ?? "") ||
    internals.get(el)?.name ||
    tidy(nativeName(el)) ||
    (NAMED_BY_CONTENT.has(role) ? tidy(spokenContent(el, { owner: el })) : "") ||
    tidy(el.getAttribute("title") ?? "") ||
    tidy(el.getAttribute("placeholder") ?? el.getAttribute("aria-placeholder") ?? "");
  return clip(name, NAME_LIMIT);
}

/** @param {Element} el @returns {string} */
function nativeName(el) {
  const labelled = labelsOf(el)
    .map((label) => spokenText(label, { owner: el }))
    .join(" ");
  if (labelled.trim()) return labelled;
  if (el instanceof HTMLInputElement) {
    if (el.type === "image") return el.alt || el.value || el.title || "Submit";
    if (el.type === "submit") return el.getAttribute("value") ?? "Submit";
    if (el.type === "reset") return el.getAttribute("value") ?? "Reset";
    if (el.type === "file") return el.title || (el.multiple ? "Choose Files" : "Choose File");
    return el.type === "button" ? el.value : "";
  }
  if (el instanceof HTMLOptionElement) return el.label;
  if (el.localName === "img" || el.localName === "area") return el.getAttribute("alt") ?? "";
  if (el instanceof SVGElement) return el.querySelector(":scope>title")?.textContent ?? "";
  if (el.localName !== "fieldset" && el.localName !== "table") return "";
  // A selector would search all of a table's rows.
  const caption = el instanceof HTMLTableElement ? el.caption : el.querySelector(":scope>legend");
  return caption ? spokenContent(caption, { owner: el }) : "";
}

/**
 * @typedef {object} Naming
 * @property {Element} owner The element being named.
 * @property {boolean} [hidden] Hidden text counts, as under a hidden aria-labelledby target.
 * @property {boolean} [referenced] Already inside an aria-labelledby target.
 * @property {number} [depth]
 */

/** What el adds to a name. @param {Element} el @param {Naming} naming @returns {string} */
function spokenText(el, naming) {
  if (!naming.referenced) {
    const labellers = labellersOf(el);
    if (labellers.length) return labellers.map((l) => spokenText(l, { ...naming, referenced: true })).join(" ");
  }
  if (el.localName === "img" && el.getAttribute("alt") === "" && !el.hasAttribute("aria-label")) return "";
  const role = roleOf(el);
  if (el !== naming.owner && /^(textbox|searchbox|combobox|listbox|slider|spinbutton)$/.test(role)) {
    return ` ${shownValue(el, role)} `;
  }
  const given = el.getAttribute("aria-label")?.trim() || (labelsOf(el).length ? "" : nativeName(el));
  if (given) return ` ${given} `;
  if (el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement) return "";
  const content = spokenContent(el, naming);
  return content.trim() || !role ? content : ` ${el.getAttribute("title") ?? ""} `;
}

/** @param {Element} el @param {Naming} naming @returns {string} */
function spokenContent(el, naming) {
  const depth = (naming.depth ?? 0) + 1;
  if (depth > 100) return "";
  let text = generatedText(el, "::before");
  for (const node of childrenOf(el)) {
    if (text.length > NAME_LIMIT * 8) break;
    if (node instanceof Text) text += asDrawn(node.data, el);
    if (!(node instanceof Element) || node === naming.owner || UNRENDERED_TAGS.has(node.localName)) continue;
    const { display, visibility } = styleOf(node);
    const hidden = display === "none" || visibility !== "visible" || node.getAttribute("aria-hidden") === "true";
    if (hidden && !naming.hidden) continue;
    // A tree item is not named after its branch, nor a menu item after its submenu.
    if (!naming.referenced && /^(group|menu|tree)$/.test(node.getAttribute("role") ?? "")) continue;
    const part = spokenText(node, { ...naming, depth });
    text += (display === "inline" || display === "contents") && !/^w?br$/.test(node.localName) ? part : ` ${part} `;
  }
  return text + generatedText(el, "::after");
}

/** Text in the case that its parent draws it in. @param {string} text @param {Element} parent */
function asDrawn(text, parent) {
  const transform = /\S/.test(text) ? styleOf(parent).textTransform : "";
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize" ? text.replace(/(?<![\p{L}\p{N}'’_])\p{Ll}/gu, (c) => c.toUpperCase()) : text;
}

/** The text of a pseudo-element, less the private-use glyphs of icon fonts. @param {Element} el @param {string} pseudo */
function generatedText(el, pseudo) {
  const style = getComputedStyle(el, pseudo);
  const { content } = style;
  const quoted = content !== "none" && /"((?:[^"\\]|\\.)*)"$/.exec(content);
  if (!quoted || style.display === "none") return "";
  const text = quoted[1].replace(/\\[0-9a-f]{1,6} ?|[\ue000-\uf8ff]/g, "").replace(/\\(.)/g, "$1");
  return style.display === "inline" ? text : ` ${text} `;
}

/** The visible text in el that is not a control's, links apart. @param {Element} el @param {number} most */
function plainText(el, most) {
  let text = "";
  /** @type {(Node | string)[]} */
  const stack = childrenOf(el).reverse();
  for (let steps = 0; stack.length && text.length < most * 4 && steps < 2000; steps++) {
    const node = stack.pop();
    if (typeof node === "string") text += node;
    if (node instanceof Text) text += node.data.replace(/\s+/g, " ");
    if (!(node instanceof Element) || UNRENDERED_TAGS.has(node.localName)) continue;
    const { display, visibility } = getComputedStyle(node);
    if (display === "none" || visibility !== "visible") continue;
    const role = roleOf(node);
    const gap = display === "inline" && !role && node.localName !== "br" ? "" : " ";
    text += gap;
    if (role === "link" || !CONTROL_ROLES.has(role)) {
      stack.push(gap);
      for (const child of childrenOf(node).slice(0, 200).reverse()) stack.push(child);
    }
  }
  return clip(tidy(text), most);
}

/** A name for a control that has none, from the text beside it or its own hints. @param {Element} el */
function borrowedName(el) {
  const field = isTextField(el) || el instanceof HTMLSelectElement || el instanceof HTMLInputElement;
  const hint = el.getAttribute("data-placeholder") ?? iconName(el);
  if (hint) return clip(tidy(hint), 60);
  if (getComputedStyle(el).cursor.endsWith("-resize")) return "resize handle";
  const role = roleOf(el);
  const after = /^(checkbox|radio|switch)$/.test(role);
  const marked = clip(markupHint(el), 60);
  const icon = !field && !after;
  // The text beside a shape, or beside an icon in something clickable, is not about it.
  const nested = () => getComputedStyle(parentOf(el) ?? el).cursor === "pointer";
  if (icon && marked && (el instanceof SVGGeometryElement || nested())) return marked;
  /** @type {Element | null} */
  let at = el;
  for (let level = 0; at && at !== document.body && level < 3; level++, at = parentOf(at)) {
    const heading = field && at instanceof HTMLTableCellElement ? columnHeading(at) : "";
    if (heading) return heading;
    if (at instanceof HTMLTableRowElement && after) break;
    const texts = [besideText(at, after), besideText(at, !after)];
    // A sentence is no icon's caption, and the number beside a slider is its value.
    const text = texts.find(
      (t) => t && !(icon && t.length > CAPTION_LIMIT) && !(role === "slider" && /^[\d.,%]+$/.test(t)),
    );
    if (text) return text;
    if (!field && (level > 0 || (icon && marked))) break;
  }
  return marked;
}

/** @param {HTMLTableCellElement} cell */
function columnHeading(cell) {
  const first = cell.closest("table")?.rows[0];
  const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
  const heading = first !== row && first?.cells.length === row.cells?.length ? first?.cells[cell.cellIndex] : null;
  return heading?.localName === "th" ? plainText(heading, 60) : "";
}

/** @param {Element} el @param {boolean} forward */
function besideText(el, forward) {
  /** @type {Node | null} */
  let node = el;
  for (let steps = 0; node && steps < BESIDE_STEPS; steps++) {
    node = forward ? node.nextSibling : node.previousSibling;
    if (node instanceof Element && (isControl(node) || node.querySelector("input,select,textarea,button"))) break;
    if (node instanceof HTMLLabelElement && node.control) break; // it names another field
    if (node instanceof Text && node.data.trim()) return clip(tidy(node.data), 60);
    const text = node instanceof Element && isShown(node) ? plainText(node, 60) : "";
    if (text) return text;
  }
  return "";
}

/** What an icon's class says it shows: "trash" for fa-trash. @param {Element} el */
function iconName(el) {
  if (isTextField(el)) return "";
  const pattern =
    /(?:^|\s)(?:fa|bi|mdi|ti|icon|lucide|glyphicon|codicon)-(?!solid|regular|fw|lg|sm|xs|\dx)([a-z][\w-]*)/;
  for (const icon of [el, [...el.querySelectorAll("i,svg,span")].find(isShown)]) {
    const match = pattern.exec(icon?.getAttribute("class") ?? "");
    if (match) return match[1].replaceAll("-", " ");
  }
  return "";
}

/** The nearest text around el, which tells it from others of its name. @param {Element} el */
function surroundings(el) {
  const itself = plainText(el, 60);
  let at = parentOf(el);
  for (let level = 0; at && at !== document.body && level < 6; level++, at = parentOf(at)) {
    const role = roleOf(at);
    const name = role && nameOf(at, role);
    if (name) return `${role} ${JSON.stringify(name)}`;
    const text = plainText(at, 60);
    if (text && text !== itself && !(at instanceof HTMLLabelElement && at.control === el))
      return `group ${JSON.stringify(text)}`;
  }
  return "";
}
