// The reads that the Go side asks for.

import { CONTROL_SELECTOR } from "../aria/vocabulary.js";
import { byID } from "../dom/ids.js";
import { innerTextOf, rootOf } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { comparable } from "../text.js";
import { baselineLines, baselineReader, linesInContext, restartBaseline, unseenPanels } from "./baseline.js";
import { forgetBlame, takeCauses } from "./blame.js";
import { whyBlank } from "./blank.js";
import { tellApart } from "./context.js";
import { countDoubtful } from "./doubtful.js";
import { eachLine } from "./lines.js";
import { pack } from "./pack.js";
import { matching, queryWords } from "./query.js";
import { takeToasts } from "./toasts.js";
import { Reader } from "./walk.js";

/** @import { Line } from "./lines.js" */

/**
 * @typedef {object} ReadRequest
 * @property {number} since The version that the Go side holds.
 * @property {number} [allowance] Start afresh, and read this many lines beyond the viewport.
 * @property {boolean} [textCounts] Text counts towards the allowance.
 * @property {boolean} [adopt] Also read what has scrolled into view.
 */

/**
 * @typedef {object} News What a read tells only once.
 * @property {number} version
 * @property {number} removedUnread
 * @property {ReturnType<typeof takeCauses>} causes
 * @property {ReturnType<typeof takeToasts>} toasts
 */

/**
 * The lines that the Go side holds, each with the context that it was sent with.
 * @type {WeakMap<Line, string | undefined>}
 */
let sentLines = new WeakMap();
let readVersion = 0;
/**
 * From a read that the Go side may have stopped waiting for, as when a dialog opens.
 * @type {News | undefined}
 */
let unconfirmedNews;

function pageFacts() {
  return {
    url: location.href,
    title: document.title,
    width: innerWidth,
    height: innerHeight,
    doubtful: countDoubtful(),
    pdfs: shownPDFs(),
  };
}

/** The addresses of the PDFs that Chrome's viewer shows here. No script can read that. */
function shownPDFs() {
  if (document.contentType === "application/pdf") return [location.href];
  const isPDF = (/** @type {HTMLEmbedElement} */ el) => el.type === "application/pdf" || /\.pdf($|[?#])/i.test(el.src);
  return [...document.getElementsByTagName("embed")]
    .filter((el) => isPDF(el) && el.checkVisibility())
    .map((el) => el.src);
}

/**
 * Reads the lines that diffs are made from.
 * @param {ReadRequest} request
 */
export function read({ since, allowance, textCounts, adopt }) {
  if (allowance) {
    restartBaseline(allowance, textCounts);
    forgetBlame();
  }
  if (since !== readVersion) sentLines = new WeakMap();
  const lines = linesInContext(adopt);
  const { partial, hidden } = baselineReader();
  return {
    ...pageFacts(),
    ...pack(lines, sentLines),
    ...takeNews(lines, since),
    blank: lines.length ? undefined : whyBlank(document.documentElement),
    partial,
    unread: allowance && partial ? countUnread(lines, hidden) : undefined,
  };
}

/**
 * @param {Line[]} lines
 * @param {number} since
 * @returns {News}
 */
function takeNews(lines, since) {
  const missed = unconfirmedNews && since < unconfirmedNews.version ? unconfirmedNews : undefined;
  unconfirmedNews = undefined;
  readVersion++;
  const removedUnread = baselineReader().memory?.removals.take() ?? 0;
  return {
    version: readVersion,
    removedUnread: (missed?.removedUnread ?? 0) + removedUnread,
    causes: { ...missed?.causes, ...takeCauses(lines) },
    toasts: [...(missed?.toasts ?? []), ...takeToasts()],
  };
}

/**
 * A read whose news is told again if it does not arrive.
 * @param {ReadRequest} request
 */
export function readAhead(request) {
  const answer = read(request);
  unconfirmedNews = answer;
  return answer;
}

/**
 * Counts by selector what the budget left out.
 * @param {Line[]} lines
 * @param {Element[]} hidden
 */
function countUnread(lines, hidden) {
  let controls = document.querySelectorAll(CONTROL_SELECTOR).length;
  for (const el of hidden) {
    controls -= el.querySelectorAll(CONTROL_SELECTOR).length;
    if (el.matches(CONTROL_SELECTOR)) controls--;
  }
  eachLine(lines, (line) => {
    if (line.kind === "control" && line.el.matches(CONTROL_SELECTOR)) controls--;
  });
  return { controls: Math.max(controls, 0), rows: document.getElementsByTagName("tr").length };
}

/**
 * Reads a part of the page, or all of it, and leaves the baseline alone.
 * @param {{id?: number, query?: string, viewport?: boolean}} request
 */
export function look({ id, query, viewport }) {
  const root = id ? byID(id) : document.documentElement;
  const wanted = queryWords(query ?? "");
  const reader = new Reader({ allowance: viewport ? 0 : Infinity, searching: wanted.length > 0 });
  const all = root ? reader.walk(root) : [];
  const lines = wanted.length ? matching(all, wanted) : all;
  tellApart(lines);
  return { ...pageFacts(), ...pack(lines), blank: all.length || reader.partial ? undefined : whyBlank(root) };
}

/**
 * Whether the frame shows this text, in any case.
 * @param {{text: string}} request
 */
export function showsText({ text }) {
  const wanted = comparable(text);
  /** @param {string | undefined} shown */
  const has = (shown) => comparable(shown).includes(wanted);
  /** @param {Element} el */
  const timesIn = (el) => comparable(innerTextOf(el)).split(wanted).length - 1;
  const lines = baselineLines();
  const times = document.body && isShown(document.body) ? timesIn(document.body) : 0;
  // innerText has the text of closed panels too.
  const closed = times ? unseenPanels().filter((panel) => rootOf(panel) === document && isShown(panel)) : [];
  if (times > closed.reduce((sum, panel) => sum + timesIn(panel), 0)) return true;
  // innerText stops at shadow roots and leaves out the values of fields.
  /** @param {Line} line */
  const shows = (line) => {
    if (line.kind === "structure" || line.kind === "frame") return false;
    if (line.kind !== "control") return has(line.cells || line.name);
    return has(line.whole ?? line.value) || (rootOf(line.el) !== document && has(line.name));
  };
  let found = false;
  eachLine(lines, (line) => {
    found ||= shows(line);
  });
  return found;
}
