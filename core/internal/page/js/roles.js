// What an element is: its role, states and value.

/** @param {string} list */
const words = (list) => new Set(list.split(" "));

const CONTROL_ROLES = words(
  "button link textbox searchbox checkbox radio switch combobox listbox option menuitem menuitemcheckbox " +
    "menuitemradio tab treeitem slider spinbutton",
);
const ROW_ROLES = words("row listitem");
const LIVE_ROLES = words("alert status log");
const DIALOG_ROLES = words("dialog alertdialog");
const STRUCTURE_ROLES = words(
  "main navigation banner contentinfo complementary search form region article table grid treegrid tablist " +
    "tabpanel menu menubar toolbar tree radiogroup group tooltip progressbar meter",
);
const OTHER_ROLES = words("heading img image cell gridcell columnheader rowheader list separator");

const TAG_ROLES = new Map(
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
const PICKER_TYPES = words("date time datetime-local month week color range");

/** What only Chrome knows of custom elements that use ElementInternals. @type {WeakMap<Element, {role: string, name: string}>} */
const internals = new WeakMap();

/** @param {Element} el @returns {string} */
function roleOf(el) {
  const given = attribute(el, "role");
  if (given) {
    for (const role of given.toLowerCase().split(/\s+/)) {
      if (role === "none" || role === "presentation") {
        // ARIA ignores these on what can take the focus.
        return CONTROL_ROLES.has(nativeRole(el)) ? nativeRole(el) : "";
      }
      const known = [CONTROL_ROLES, ROW_ROLES, LIVE_ROLES, DIALOG_ROLES, STRUCTURE_ROLES, OTHER_ROLES];
      if (known.some((roles) => roles.has(role))) return role === "image" ? "img" : role;
    }
  }
  return nativeRole(el);
}

/** @param {Element} el @returns {string} */
function nativeRole(el) {
  const tag = el.localName;
  if (tag === "a" || tag === "area") return el.hasAttribute("href") || el.hasAttribute("xlink:href") ? "link" : "";
  if (el instanceof HTMLInputElement) {
    if (el.list && el.type !== "range" && el.type !== "color") return "combobox";
    return INPUT_ROLES.get(el.type) ?? "textbox";
  }
  if (el instanceof HTMLSelectElement) return el.multiple || el.size > 1 ? "listbox" : "combobox";
  if (isEditor(el)) return "textbox";
  if (tag === "object" && /** @type {HTMLObjectElement} */ (el).contentWindow) return "iframe";
  if (tag === "header" || tag === "footer") {
    if (el.parentElement?.closest("article,aside,main,nav,section")) return "";
    return tag === "header" ? "banner" : "contentinfo";
  }
  const role = TAG_ROLES.get(tag) ?? internals.get(el)?.role;
  if (role) return role;
  const live = el.getAttribute("aria-live");
  return live && live !== "off" && el.childElementCount < 10 && (el.textContent ?? "").length < 300 ? "status" : "";
}

/** Whether el is the root of a rich text editor. @param {Element} el */
function isEditor(el) {
  if (attribute(el, "contenteditable") === null && el.localName !== "body") return false;
  if (!(el instanceof HTMLElement) || !el.isContentEditable) return false;
  return el.localName === "body" || !el.parentElement?.isContentEditable;
}

/** @param {Element} el */
function isControl(el) {
  return CONTROL_ROLES.has(roleOf(el));
}

/** @param {Element | null} el @returns {el is HTMLInputElement | HTMLTextAreaElement} */
function isTextField(el) {
  if (el instanceof HTMLTextAreaElement) return true;
  return el instanceof HTMLInputElement && !/^(button|submit|reset|image|file|checkbox|radio|hidden)$/.test(el.type);
}

/** @param {Element} el */
function isDisabled(el) {
  return el.matches(":disabled") || el.closest('[aria-disabled="true"]') !== null;
}

/** A password that the page has since revealed is still one. @type {WeakSet<Element>} */
const passwordFields = new WeakSet();

/** The kind of secret that a field takes: password, code, card or none. @param {Element} el */
function secretKind(el) {
  if (!(el instanceof HTMLInputElement) || !isTextField(el)) return "";
  if (el.type === "password") passwordFields.add(el);
  if (passwordFields.has(el)) return "password";
  const label = el.getAttribute("aria-label") ?? el.labels?.[0]?.textContent ?? "";
  const hints = `${el.getAttribute("autocomplete")} ${el.name} ${el.id} ${label}`
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[\W_]+/g, " ")
    .toLowerCase();
  if (/\b(password|passwd|passphrase|passcode)\b/.test(hints)) return "password";
  if (/\b(t?otp|2fa|mfa|(one time|verification|authentication|sms) code)\b/.test(hints)) return "code";
  return /\b(cc (number|num|csc)|card ?(number|num|no)|cv[vc]2?|security code)\b/.test(hints) ? "card" : "";
}

/** @param {Element} el @param {string} role */
function shownValue(el, role) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(", ");
  if (el instanceof HTMLInputElement && el.type === "file") return [...(el.files ?? [])].map((f) => f.name).join(", ");
  if (isTextField(el)) return secretKind(el) ? "" : el.value;
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return String(el.value);
  if (Reflect.get(el, "editContext") && !el.textContent) return drawnBeside(el);
  if (role === "textbox" || role === "combobox") return tidy(/** @type {HTMLElement} */ (el).innerText ?? "");
  return el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow") ?? "";
}

/** The text of an editor that draws it next to its field: the longest there, to leave out a gutter. @param {Element} el */
function drawnBeside(el) {
  const texts = [...(el.parentElement?.children ?? [])].map((part) =>
    tidy(/** @type {HTMLElement} */ (part).innerText ?? ""),
  );
  return texts.sort((a, b) => b.length - a.length)[0] ?? "";
}

/** The states that a snapshot prints after the name. @param {Element} el */
function statesOf(el) {
  const states = [];
  const checked = el.getAttribute("aria-checked");
  if (el instanceof HTMLInputElement && (el.type === "checkbox" || el.type === "radio")) {
    if (el.indeterminate) states.push("mixed");
    else if (el.checked) states.push("checked");
  } else if (checked === "true" || checked === "mixed") {
    states.push(checked === "true" ? "checked" : "mixed");
  }
  if (el instanceof HTMLInputElement) {
    if (el.type === "file" || (PICKER_TYPES.has(el.type) && el.type !== "range")) states.push(`type=${el.type}`);
    if (secretKind(el)) states.push(el.value ? "value=[redacted]" : "secret");
  }
  if (el.getAttribute("aria-pressed") === "true") states.push("pressed");
  if (el instanceof HTMLOptionElement ? el.selected : el.getAttribute("aria-selected") === "true") {
    states.push("selected");
  }
  // Without ARIA, a class is all that says which tab or filter is on.
  const marked = /(?:^|\s)(?:is-)?(active|selected)(?:\s|$)/.exec(el.getAttribute("class") ?? "");
  if (
    marked &&
    !states.length &&
    !isTextField(el) &&
    !el.matches("[aria-selected],[aria-checked],[aria-pressed],[aria-current],[aria-expanded]")
  )
    states.push(`class=${marked[1]}`);
  const details = el.localName === "summary" && el.parentElement;
  const expanded = details ? String(details.hasAttribute("open")) : el.getAttribute("aria-expanded");
  if (expanded === "true" || expanded === "false") states.push(expanded === "true" ? "expanded" : "collapsed");
  if ((el.getAttribute("aria-current") ?? "false") !== "false") states.push("current");
  if (/^(a|de)scending$/.test(el.getAttribute("aria-sort") ?? "")) states.push(el.getAttribute("aria-sort"));
  if (isDisabled(el)) states.push("disabled");
  if (isTextField(el) && el.readOnly) states.push("readonly");
  if (el.hasAttribute("required") || el.getAttribute("aria-required") === "true") states.push("required");
  if (el.getAttribute("aria-invalid") === "true" || el.matches("input:user-invalid")) states.push("invalid");
  if (el.getAttribute("draggable") === "true") states.push("draggable");
  if (el instanceof HTMLSelectElement) states.push(optionsOf(el));
  return states.join(" ");
}

/** @param {HTMLSelectElement} select */
function optionsOf(select) {
  const most = 12;
  const labels = [];
  for (let i = 0; i < Math.min(select.length, most); i++)
    labels.push(JSON.stringify(clip(select.options[i].label, 40)));
  if (select.length > most) labels.push(`+${select.length - most}`);
  return `options=[${labels.join(",")}]`;
}

/** @param {Element} el @param {CSSStyleDeclaration} style */
function scrolls(el, style) {
  // One axis is quicker to ask for, and is visible only if the other cannot scroll.
  if (style.overflowY === "visible" || el === document.documentElement) return false;
  if (!/auto|scroll/.test(style.overflow)) return false;
  if (el === document.body && getComputedStyle(document.documentElement).overflow === "visible") return false;
  return el.scrollHeight > el.clientHeight + 4 || el.scrollWidth > el.clientWidth + 4;
}

/**
 * Asks probe.js whether el has a listener of its own or, for typing, one around it.
 * @param {Element} el @param {"press" | "pointer" | "click" | "down" | "keys" | "noTyping"} kind
 */
function listensTo(el, kind) {
  const type = `${TOKEN}:${kind}`;
  const root = el.getRootNode();
  // To the probe, a target in a closed shadow root looks like its host. A submitter does not.
  if (root !== document && el instanceof HTMLElement)
    return !dispatchEvent(new SubmitEvent(type, { cancelable: true, submitter: el }));
  if (/** @type {ShadowRoot} */ (root).mode === "closed") return false;
  return !el.dispatchEvent(new Event(type, { cancelable: true, composed: true }));
}
