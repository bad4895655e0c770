// Finding the elements that a target names, and saying what they are.

const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-qa", "data-cy"];

/**
 * @param {{css?: string, text?: string, role?: string, name?: string, context?: string}} target
 * @returns {{rank: number, total: number, found: object[]}} The best matches; a lower rank is a better kind of match.
 */
function find({ css, text, role, name, context }) {
  const ranks = css ? bySelector(css) : role ? byRole(role, name ?? "", context) : byText(text ?? "");
  const rank = ranks.findIndex((elements) => elements.length);
  const elements = [...new Set(ranks[rank] ?? [])];
  return { rank, total: elements.length, found: elements.slice(0, 5).map((el) => describe(el, elements.length > 1)) };
}

/** @param {string} selector */
function queryAll(selector) {
  for (const root of shadowRoots) if (!root.host.isConnected) shadowRoots.delete(root);
  try {
    return [document, ...shadowRoots].flatMap((root) => [...root.querySelectorAll(selector)]);
  } catch {
    throw new Refusal(
      "invalid_args",
      `is not a valid CSS selector. Other forms are a ref (e12), button "Save", text=Sign in and x,y`,
    );
  }
}

/** @param {string} selector */
function bySelector(selector) {
  baselineLines(); // finds new shadow roots
  const all = queryAll(selector);
  return [all.filter(isShown), all];
}

/** @param {string} role @param {string} name @param {string} [context] */
function byRole(role, name, context) {
  /** @type {Element[][]} */
  const ranks = [[], []];
  const lower = name.toLowerCase();
  const lines = allLines();
  if (context) tellApart(lines);
  eachLine(lines, (line, above) => {
    if (line.role !== role || line.name.toLowerCase() !== lower) return;
    if (context && line.context !== context && !above.some((outer) => labelOf(outer) === context)) return;
    ranks[line.name === name ? 0 : 1].push(line.el);
  });
  if (role === "option") ranks.push(queryAll("option").filter((option) => nameOf(option, role) === name));
  return ranks;
}

/** Whole matches beat partial ones, and controls beat other text. @param {string} text */
function byText(text) {
  /** @type {Element[][]} */
  const ranks = [[], [], [], []];
  const wanted = tidy(text).toLowerCase();
  /** @type {Element[]} */
  const borrowers = [];
  eachLine(allLines(), (line) => {
    if (line.kind === "frame" || (line.kind === "structure" && line.role !== "img")) return;
    const shown = (line.cells?.replaceAll(" | ", " ") || line.name).toLowerCase();
    if (line.kind === "control") {
      // The text that a checkbox or an icon borrows its name from is a target itself, if it has an element.
      const borrows = () => /^(checkbox|radio|button|link)$/.test(line.role) && !nameOf(line.el, line.role);
      if (shown === wanted && (line.guessed || borrows())) borrowers.push(line.el);
      else if (shown === wanted) ranks[0].push(line.el);
      // One listener may serve many items, so the click goes to the words.
      else if (shown.includes(wanted)) ranks[2].push(line.role === "clickable" ? innermost(line.el, wanted) : line.el);
      else if (line.el.childNodes.length < 5 && tidy(line.el.textContent ?? "").toLowerCase() === wanted)
        ranks[1].push(line.el);
    } else if (shown.includes(wanted)) {
      const el = innermost(line.el, wanted);
      ranks[shown === wanted || tidy(el.textContent ?? "").toLowerCase() === wanted ? 1 : 3].push(el);
    }
  });
  ranks[1] = ranks[1].map((el) => borrowers.find((control) => within(control, el)) ?? el);
  if (borrowers.length && !ranks[1].length) ranks[1] = borrowers;
  if (ranks.some((found) => found.length)) return ranks;
  // What aria-hidden keeps out of a snapshot is on the screen all the same.
  const unlisted = queryAll('[aria-hidden="true"]').filter(
    (el) =>
      tidy(el.textContent ?? "")
        .toLowerCase()
        .includes(wanted) && isShown(el),
  );
  const says = (/** @type {Element} */ el) =>
    tidy(/** @type {HTMLElement} */ (el).innerText ?? "")
      .toLowerCase()
      .includes(wanted);
  return [...ranks, unlisted.map((el) => innermost(el, wanted)).filter(says)];
}

/** @param {Element} el @param {string} wanted @returns {Element} */
function innermost(el, wanted) {
  for (const child of childrenOf(el)) {
    if (!(child instanceof Element) || !isShown(child)) continue;
    if (
      tidy(child.textContent ?? "")
        .toLowerCase()
        .includes(wanted)
    )
      return innermost(child, wanted);
  }
  return el;
}

/** The element at a point, or the control that it is part of. @param {{x: number, y: number}} point */
function findAt({ x, y }) {
  const hit = elementAt(x, y);
  if (!hit) throw new Refusal("not_found", `is outside the ${innerWidth}×${innerHeight} viewport`);
  return describe(climb(hit, isControl) ?? hit);
}

/** @param {Line} line */
function labelOf(line) {
  return `${line.role} ${JSON.stringify(line.name)}`;
}

/** The frames that this one shows. */
function shownFrames() {
  baselineLines();
  return queryAll("iframe,frame,object")
    .filter((el) => nativeRole(el) === "iframe" && isShown(el))
    .map(idOf);
}

/** The baseline's lines, each with its context. */
function linesInContext() {
  const lines = baselineLines();
  tellApart(lines);
  return lines;
}

/** The line that el has in a snapshot, and those above it. @param {Element} el @param {Line[]} lines */
function lineOf(el, lines) {
  /** @type {{line?: Line, above: Line[]}} */
  const found = { above: [] };
  /** @param {Line[]} lines */
  const search = (lines) =>
    eachLine(lines, (line, ancestors) => {
      if (line.el === el && (!found.line || found.line.kind === "text"))
        Object.assign(found, { line, above: [...ancestors] });
    });
  search(lines);
  if (found.line) return found;
  const row = climb(el, (at) => ROW_ROLES.has(roleOf(at)));
  const around = new Reader({ allowance: 50 }).walk(row ?? el);
  search(around);
  if (!found.line && row && row !== el) found.above = around.filter((line) => line.el === row);
  return found;
}

/** Describes those of the elements that are still there. @param {{id: number, stakes: boolean}[]} wanted */
function describeAll(wanted) {
  const lines = linesInContext();
  return wanted.map(({ id, stakes }) => {
    const el = elementsByID.get(id)?.deref();
    return el?.isConnected ? { element: describe(el, false, lines), stakes: stakes ? stakesOf({ id }) : null } : {};
  });
}

/** @param {Element} el @param {boolean} [twin] Others match the same target. @param {Line[]} [lines] */
function describe(el, twin = false, lines = linesInContext()) {
  const { line, above } = lineOf(el, lines);
  const role = line?.role ?? (roleOf(el) || el.localName);
  const row = above.findLast((outer) => outer.kind === "row" || outer.role === "clickable");
  const place = row ?? above.findLast((outer) => outer.name && /dialog|form|group|region/.test(outer.role));
  const placed = place ? labelOf(place) : "";
  const box = el.getBoundingClientRect();
  const field = fieldOf(el);
  const form = /** @type {HTMLInputElement} */ (field ?? el).form;
  const submitter =
    form instanceof HTMLFormElement && form.querySelector("button:not([type]),[type=submit],[type=image]");
  const control = climb(el instanceof HTMLLabelElement ? (el.control ?? el) : el, isControl);
  return {
    id: idOf(el),
    role,
    name: line ? clip(line.name, NAME_LIMIT) : nameOf(el, role) || plainText(el, 80),
    context: row ? placed : line?.context || (twin && surroundings(el)) || placed,
    box: { x: box.x, y: box.y, width: box.width, height: box.height },
    shown: isShown(el),
    origin: self.origin,
    secret: field ? secretKind(field) : "",
    params: field ? [field.getAttribute("name"), field.getAttribute("id")].filter(Boolean) : [],
    submit: submitter ? nameOf(submitter, "button") : "",
    inside: control && control !== el ? { role: roleOf(control), name: nameOf(control, roleOf(control)) } : undefined,
    locator: locatorOf(el),
  };
}

/** @param {Element} el */
function locatorOf(el) {
  const shadow = [];
  for (let root = rootOf(el); root instanceof ShadowRoot; root = rootOf(root.host))
    shadow.unshift(selectorOf(root.host));
  return { shadow, css: selectorOf(el), test_id: attributeSelector(el, TEST_IDS), tag: el.localName };
}

/** @param {Element} el @param {string[]} names */
function attributeSelector(el, names) {
  const name = names.find((candidate) => attribute(el, candidate));
  const escaped = (attribute(el, name ?? "id") ?? "").replace(
    /["\\\p{Cc}]/gu,
    (c) => `\\${c.charCodeAt(0).toString(16)} `,
  );
  return name ? `[${name}="${escaped}"]` : "";
}

/** A selector that matches el alone in its root. @param {Element} el */
function selectorOf(el) {
  const root = rootOf(el);
  const path = [];
  for (let at = /** @type {Element | null} */ (el); at; at = at.parentElement) {
    const id = attribute(at, "id");
    const tag = CSS.escape(at.localName);
    const marked = attributeSelector(at, [...TEST_IDS, "name"]);
    const anchors = [id && `#${CSS.escape(id)}`, marked && tag + marked, tag === "body" && tag];
    const anchor = anchors.find((selector) => selector && root.querySelectorAll(selector).length === 1);
    if (anchor) return [anchor, ...path].join(" > ");
    let index = 1;
    for (let before = at.previousElementSibling; before; before = before.previousElementSibling) index++;
    path.unshift(index > 1 || at.nextElementSibling ? `${tag}:nth-child(${index})` : tag);
  }
  return (root instanceof ShadowRoot ? [":host", ...path] : path).join(" > ");
}
