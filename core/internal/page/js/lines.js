// Runs of text, and lists of lines on their way to the Go side.

/** @param {Element} el @returns {Block} */
function newBlock(el) {
  return { el, lines: [], runs: 0, run: null, own: false, links: [] };
}

/** @param {Block} block @param {string} text @param {Scope} scope */
function addText(block, text, scope) {
  const blank = !/\S/.test(text);
  if (!block.run) {
    if (blank || scope.muted) return;
    block.run = { el: block.el, kind: "text", role: "text", name: "", kids: [], run: block.runs++ };
    if (scope.unread) block.run.unread = "quiet";
    block.lines.push(block.run);
  }
  block.run.name += text;
  // Separators between links are not worth a line.
  if (!blank && !scope.borrowed && (!block.links.length || /[\p{L}\p{N}]/u.test(text))) block.own = true;
}

/** @param {Block} block */
function endRun(block) {
  const { run } = block;
  if (run && block.own) {
    const code = run.name.includes("\n") && block.el.closest("pre");
    run.name = code ? run.name.trim() : tidy(run.name);
    for (const link of block.links) link.inline = true;
  } else if (run) {
    block.lines.splice(block.lines.lastIndexOf(run), 1);
  }
  block.run = null;
  block.own = false;
  block.links.length = 0;
}

/** @type {WeakMap<Element, number[]>} */
const runKeys = new WeakMap();

/** A number that stays the same from walk to walk. @param {Line} line */
function keyOf({ el, run }) {
  if (run === undefined) return idOf(el);
  const keys = runKeys.get(el) ?? [];
  runKeys.set(el, keys);
  keys[run] ??= ++lastID;
  return keys[run];
}

/** @param {Line} line */
function isInView(line) {
  line.inView ??= inViewport(line.el.getBoundingClientRect());
  return line.inView;
}

/** @param {Line[]} lines */
function withoutText(lines) {
  return lines.filter((line) => line.kind !== "text");
}

/** @param {Line[]} lines @returns {boolean} */
function hasControl(lines) {
  return lines.some((line) => line.kind === "control" || line.kind === "frame" || hasControl(line.kids));
}

/** The texts that say which row this is. A row of nothing but links needs none. @param {Line[]} kids */
function rowText(kids) {
  const isLink = (/** @type {Line} */ kid) => kid.role === "link" || kid.role === "clickable";
  const isText = (/** @type {Line} */ kid) => kid.kind === "text" || /^(heading|gridcell)$/.test(kid.role);
  if (!kids.some((kid) => isText(kid) || (kid.kind === "control" && !isLink(kid)))) return [];
  return kids.filter((kid) => isText(kid) || (isLink(kid) && !kid.inline && !kid.guessed)).map((kid) => kid.name);
}

/** @param {Element} el */
function rowStates(el) {
  return el.getAttribute("aria-selected") === "true" ? "selected" : "";
}

/**
 * Visits lines in document order.
 * @param {Line[]} lines @param {(line: Line, ancestors: Line[]) => void} visit @param {Line[]} [ancestors]
 */
function eachLine(lines, visit, ancestors = []) {
  for (const line of lines) {
    visit(line, ancestors);
    if (!line.kids.length) continue;
    ancestors.push(line);
    eachLine(line.kids, visit, ancestors);
    ancestors.pop();
  }
}

/** Gives a context to controls that share a name and have no row. @param {Line[]} lines */
function tellApart(lines) {
  /** @type {Map<string, Line[]>} */
  const byName = new Map();
  eachLine(lines, (line, ancestors) => {
    if (line.kind !== "control" || line.states === "scrollable" || ancestors.some((above) => above.kind === "row"))
      return;
    const key = `${line.role} ${line.name}`;
    if (!byName.get(key)?.push(line)) byName.set(key, [line]);
  });
  let left = 300;
  for (const twins of byName.values()) {
    const href = twins[0].el.getAttribute("href");
    if (twins.length < 2 || (href && href !== "#" && twins.every((twin) => twin.el.getAttribute("href") === href)))
      continue;
    for (const twin of twins) if (twin.context === undefined && left-- > 0) twin.context = surroundings(twin.el);
    // A context that all share tells nothing.
    if (twins.every((twin) => twin.context === twins[0].context)) for (const twin of twins) twin.context = "";
  }
}

/** @param {Line} line @param {string[]} query */
function holdsWords(line, query) {
  const text = `${line.role} "${line.name}" ${line.cells ?? ""} ${line.value ?? ""} ${line.states ?? ""}`.toLowerCase();
  return line.kind !== "structure" && query.every((word) => text.includes(word));
}

/** Keeps the lines that hold every word of query, with what is around and inside them. @param {Line[]} lines @param {string[]} query @returns {Line[]} */
function matching(lines, query) {
  return lines.flatMap((line) => {
    if (holdsWords(line, query)) return [line];
    const kids = matching(line.kids, query);
    return kids.length || line.kind === "frame" ? [{ ...line, kids }] : [];
  });
}

/** Whether matching kept a line for its frames alone. @param {Line} line @returns {boolean} */
function onlyHoldsFrames(line) {
  return line.kind === "frame" || (line.kids.length > 0 && line.kids.every(onlyHoldsFrames));
}

/**
 * Flattens lines for the Go side. One that is in sent goes as its key alone.
 * @param {Line[]} lines @param {WeakMap<Line, string | undefined>} [sent] Each line with its context then.
 */
function pack(lines, sent) {
  /** @type {number[]} Key and depth of each line. */
  const order = [];
  /** @type {object[]} */
  const changed = [];
  eachLine(lines, (line, ancestors) => {
    const key = keyOf(line);
    order.push(key, ancestors.length);
    if (sent?.has(line) && sent.get(line) === line.context) return;
    sent?.set(line, line.context);
    changed.push({
      key,
      kind: line.kind,
      role: line.role,
      name: line.name,
      value: line.value || undefined,
      states: line.states || undefined,
      context: line.context || undefined,
      cells: line.cells || undefined,
      inView: isInView(line) || undefined,
      inline: line.inline,
      modal: line.modal || undefined,
      unread: line.unread,
    });
  });
  return { order, changed };
}
