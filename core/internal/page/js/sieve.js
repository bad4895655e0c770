// What spares a search most of a long list: an item whose markup lacks a word of
// the query is not read. The words that lines get from elsewhere decide nothing.

/** Words of lines that no markup need hold, beside the roles. */
const STOCK_WORDS =
  "text clickable iframe canvas video audio mixed checked type value redacted secret pressed selected class " +
  "expanded collapsed current disabled readonly required invalid draggable options scrollable " +
  "submit reset choose files resize handle";
/** Elements whose lines come from outside their own markup. */
const OPAQUE = "iframe,frame,object,slot,img[usemap],[aria-labelledby]";
const CUSTOM_TAG = /<\w+-/;
/** A declaration of generated text, or of a variable that may hold some. */
const GENERATED = /[\s{;](content|--[\w-]+):[^;}"]*("(\\.|[^"\\])*"[^;}"]*)+/g;
/** Enough of a list for what is around it to be read as it would be with all. */
const ALWAYS_READ = 10;

class Sieve {
  /** @param {string[]} query */
  constructor(query) {
    this.query = query;
    this.skipped = 0;
    this.suspects = [OPAQUE, "form,input,textarea,[id]", ...HOST_TAGS].join();
    /** @type {string | null} */
    this.stock = null;
  }

  /** The runs of letters and digits that an item of list must hold. @param {Element} list */
  needlesFor(list) {
    // These are named after all that they hold.
    const named = (/** @type {string} */ role) => [CONTROL_ROLES, ROW_ROLES].some((roles) => roles.has(role));
    if (climb(list, (at) => named(roleOf(at)) && roleOf(at) !== "listbox")) return [];
    const roles = [CONTROL_ROLES, ROW_ROLES, LIVE_ROLES, DIALOG_ROLES, STRUCTURE_ROLES, OTHER_ROLES].flatMap((set) => [
      ...set,
    ]);
    this.stock ??= `${STOCK_WORDS} ${roles.join(" ")} ${generatedTexts()}`;
    const stock = `${this.stock} ${list.closest("table")?.rows[0]?.textContent}`.toLowerCase();
    return this.query.flatMap((word) => word.match(/[\p{L}\p{N}]+/gu) ?? []).filter((run) => !stock.includes(run));
  }

  /** @param {Element} item @param {string[]} needles */
  rulesOut(item, needles) {
    if (!needles.length || item instanceof HTMLFormElement) return false;
    const markup = item.outerHTML;
    if (CUSTOM_TAG.test(markup)) return false;
    let text = `${markup} ${item.textContent}`;
    for (const el of [item, ...item.querySelectorAll(this.suspects)]) {
      if (el instanceof HTMLFormElement || shadowOf(el) || el.matches(OPAQUE)) return false;
      for (const label of el.id ? labelsOf(el) : []) text += ` ${label.outerHTML} ${label.textContent}`;
      if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) text += ` ${shownValue(el, "")}`;
    }
    text = text.toLowerCase();
    if (needles.every((needle) => text.includes(needle))) return false;
    // An inline item shares a line with its neighbours.
    if (/^(inline|contents|none)/.test(styleOf(item).display)) return false;
    this.skipped++;
    return true;
  }
}

/** What the style sheets may write before and after elements. Those of other origins cannot be read. */
function generatedTexts() {
  /** @param {CSSStyleSheet | null} sheet @returns {string[]} */
  const textsOf = (sheet) => {
    try {
      return [...(sheet?.cssRules ?? [])].flatMap((rule) =>
        rule instanceof CSSImportRule ? textsOf(rule.styleSheet) : (rule.cssText.match(GENERATED) ?? []),
      );
    } catch {
      return [];
    }
  };
  const sheets = [document, ...shadowRoots].flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]);
  return sheets.flatMap(textsOf).join(" ");
}
