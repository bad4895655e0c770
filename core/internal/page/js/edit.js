// Fields: finding the one that takes the text, focusing it and reading it back.

/** @param {Element | null} el @returns {el is HTMLElement} */
function takesText(el) {
  return (
    isTextField(el) || (el instanceof HTMLElement && (el.isContentEditable || Boolean(Reflect.get(el, "editContext"))))
  );
}

/** The field that el is, labels or wraps. @param {Element} el @returns {HTMLElement | null} */
function fieldOf(el) {
  if (el instanceof HTMLInputElement || el instanceof HTMLSelectElement || takesText(el)) {
    return /** @type {HTMLElement} */ (el.matches("input,select,textarea") ? el : (climb(el, isEditor) ?? el));
  }
  const label = el.closest("label");
  if (label?.control) return label.control;
  const inner = [...(shadowOf(el) ?? el).querySelectorAll("input,textarea,select,[contenteditable],[role=textbox]")];
  if (inner.length > 5) return null;
  const fields = inner.filter((field) => isShown(field) && field.getAttribute("aria-hidden") !== "true");
  return fields.length === 1 ? /** @type {HTMLElement} */ (fields[0]) : null;
}

/** The field without a label that borrows its name from el's text. @param {Element} el */
function fieldNamedBy(el) {
  if (isControl(el) || el.querySelector("input,select,textarea")) return null;
  const text = plainText(el, 60);
  const beside = [el.previousElementSibling, el.nextElementSibling].map((other) => other && fieldOf(other));
  return beside.find((field) => text && field && !nameOf(field, "") && borrowedName(field) === text) ?? null;
}

/** @param {Element} el */
function contentOf(el) {
  if (isTextField(el)) return el.value;
  // An editor that draws its own text keeps none in its field.
  return el instanceof HTMLElement && el.isContentEditable ? el.innerText.replace(/\n+$/, "") : null;
}

/**
 * Inspects a field and, if it is a plain one in plain sight, focuses it too.
 * That saves two round trips a field, which are most of a form's time.
 * `unheard` says that the page listens for nothing that tells keys from text that is inserted at once.
 * @param {{id: number, select: "all" | "end", keys?: boolean}} request
 */
function openField({ id, select, keys }) {
  const field = inspectField({ id });
  const el = byID(field.id);
  const plain = field.kind === "text" && isTextField(el) && !field.readonly && !field.proxy && !refusesPresses(el);
  if (!plain || window !== top || !isShown(el) || isMoving(el) || !pointOn(el).point) return field;
  onlyTyped ??= true;
  const opened = focusField({ id: field.id, select });
  // Only now, since some pages attach their masks on focus.
  const unheard = keys && !climb(el, mayHideListeners) && listensTo(el, "noTyping");
  return { ...field, opened, unheard };
}

/** The probe cannot see into a closed shadow root. @param {Element} el */
function mayHideListeners(el) {
  return el.localName.includes("-") || Boolean(shadowOf(el));
}

/** Whether text has arrived since a field was last focused. */
let edited = false;
addEventListener("input", (event) => (edited ||= event.isTrusted), { capture: true, passive: true });

/**
 * checkField for text that may still be on its way, since input and script reach the page
 * by different ways. It is null if none arrives.
 * @param {Parameters<typeof checkField>[0]} request
 */
async function checkOnArrival(request) {
  if (!edited) await nextEvent("input", 30);
  return edited ? checkField(request) : null;
}

/**
 * Reads a field back and, if it holds just what is wanted and the page has done with it, opens the next.
 * @param {{id: number, want?: string, next?: number}} request
 */
async function checkField({ id, want, next }) {
  const isIdle = () => {
    const { hooked, busy } = hookState();
    return hooked && !busy;
  };
  await nextTask();
  // Pages move the focus or correct the text from a timer of no delay, which runs before a later one.
  if (!isIdle()) await new Promise((resolve) => setTimeout(resolve));
  labelIndex.clear();
  const reading = readField({ id });
  if (!next || reading.content !== want || !isIdle()) return reading;
  try {
    return { ...reading, next: openField({ id: next, select: "all" }) };
  } catch (error) {
    if (error instanceof Refusal) return reading; // it is asked again in its turn
    throw error;
  }
}

/** Says how a field takes its value. @param {{id: number}} request */
function inspectField({ id }) {
  const target = byID(id);
  const el = fieldOf(target) ?? fieldNamedBy(target) ?? target;
  const role = roleOf(el);
  let kind = takesText(el) ? "text" : "other";
  if (el instanceof HTMLSelectElement) kind = "select";
  else if (el instanceof HTMLInputElement && PICKER_TYPES.has(el.type)) kind = "picker";
  else if (el instanceof HTMLInputElement && el.type === "file") kind = "file";
  else if (/^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/.test(role)) kind = "toggle";
  else if (role === "button" && el.hasAttribute("aria-pressed")) kind = "toggle";
  else if (kind === "other" && (role === "slider" || role === "spinbutton")) kind = "stepper";
  else if (kind === "other" && /^(radiogroup|group|)$/.test(role) && radiosIn(el).length) kind = "radios";
  const box = el.getBoundingClientRect();
  return {
    id: idOf(el),
    kind,
    role,
    checked: /\b(checked|pressed)\b/.test(statesOf(el)),
    mixed: /\bmixed\b/.test(statesOf(el)),
    suggests: el instanceof HTMLInputElement && el.list !== null,
    disabled: isDisabled(el),
    pops: el.hasAttribute("aria-haspopup"),
    expanded: el.getAttribute("aria-expanded") === "true",
    readonly: isTextField(el) && el.readOnly,
    multiple: el.hasAttribute("multiple"),
    multiline: !(el instanceof HTMLInputElement),
    // Editors and custom selects take their keys in a field too small to aim at.
    proxy:
      isShown(el) &&
      (box.width < 6 || box.height < 6 || contentOf(el) === null || getComputedStyle(el).opacity === "0"),
    wantsKeys:
      role === "combobox" ||
      el.hasAttribute("aria-autocomplete") ||
      el.getAttribute("maxlength") === "1" ||
      listensTo(el, "keys"),
  };
}

/** Focuses a field, and selects its text or moves to its end. @param {{id: number, select?: "all" | "end"}} request */
function focusField({ id, select }) {
  let el = byID(id);
  el.focus({ preventScroll: true });
  edited = false;
  const active = focused();
  // Some pages swap a field for the real one when it takes the focus.
  if (!el.isConnected && takesText(active)) el = active;
  const held = active !== null && (within(active, el) || (el.isContentEditable && within(el, active)));
  let selected = false;
  if (held && select && isTextField(el)) {
    // Email and number fields have no selection that a script can place.
    selected = select === "all" || el.selectionStart !== null;
    if (select === "all") el.select();
    else if (selected) el.setSelectionRange(el.value.length, el.value.length);
  }
  return { focused: held, selected, content: contentOf(el) };
}

/** @param {{id: number}} request */
function readField({ id }) {
  const el = elementsByID.get(id)?.deref();
  const active = focused();
  // A field that was rebuilt as it was typed in lives on as the focused one.
  const field = el?.isConnected ? el : takesText(active) ? active : null;
  if (!field) return { content: null };
  if (field !== active && field.getAttribute("maxlength") === "1") {
    const boxes = parentOf(parentOf(field) ?? field)?.querySelectorAll('input[maxlength="1"]') ?? [];
    const rest = [...boxes].slice([...boxes].indexOf(field));
    return { content: rest.map(contentOf).join("") };
  }
  const drawn = contentOf(field) === null && /** @type {HTMLElement | null} */ (field.parentElement)?.innerText;
  return { content: contentOf(field), focused: field === active, drawn: drawn ? clip(drawn, 100000) : "" };
}

/**
 * Offers text to an editor as a paste, and says whether it took it. Typed text
 * gains indents and brackets there, and Chrome's own line breaks can confuse its
 * model. The user's clipboard is not involved.
 * @param {{id: number, text: string, drawn: boolean}} request
 */
async function offerPaste({ id, text, drawn }) {
  const el = byID(id);
  if (!drawn && !el.isContentEditable) return false;
  const before = contentOf(el);
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const paste = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  if (el.dispatchEvent(paste)) return false;
  await nextFrame();
  // A page that only forbids pasting cancels the event too.
  return drawn || contentOf(el) !== before || tidy(before ?? "") === tidy(text);
}

/** @param {Element} el */
function announceEdit(el) {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Sets an input whose picker no key or pointer can reach. @param {{id: number, value: string}} request */
function setPicker({ id, value }) {
  const el = /** @type {HTMLInputElement} */ (byID(id));
  if (el.type === "time") value = value.replace(/^\d:/, "0$&");
  if (el.type === "color") value = value.replace(/^#(\w)(\w)(\w)$/, "#$1$1$2$2$3$3");
  const trial = /** @type {HTMLInputElement} */ (el.cloneNode());
  trial.value = value;
  const fits =
    el.type === "range" ? Number(trial.value) === Number(value) : trial.value.toLowerCase() === value.toLowerCase();
  if (!fits && !(el.type === "datetime-local" && trial.value)) {
    const forms = new Map([
      ["date", "YYYY-MM-DD"],
      ["time", "HH:MM"],
      ["datetime-local", "YYYY-MM-DDTHH:MM"],
      ["month", "YYYY-MM"],
      ["week", "YYYY-Www"],
      ["color", "#rrggbb"],
    ]);
    const range = `a number from ${el.min || 0} to ${el.max || 100} in steps of ${el.step || 1}`;
    throw new Refusal("invalid_args", `takes ${forms.get(el.type) ?? range}, not ${JSON.stringify(value)}`);
  }
  el.focus();
  el.value = value;
  announceEdit(el);
  return trial.value;
}

/** @param {HTMLSelectElement} select @param {string} wanted */
function optionFor(select, wanted) {
  const options = [...select.options];
  const lower = tidy(wanted).toLowerCase();
  const option =
    options.find((o) => tidy(o.label) === tidy(wanted)) ??
    options.find((o) => o.value === wanted) ??
    options.find((o) => tidy(o.label).toLowerCase() === lower);
  if (option) return option;
  const near = options.filter((o) => o.label.toLowerCase().includes(lower));
  const listed = (near.length ? near : options).map((o) => JSON.stringify(clip(o.label, 40)));
  const more = listed.length > 20 ? ` and ${listed.length - 20} more` : "";
  throw new Refusal(
    "not_found",
    `has no option ${JSON.stringify(wanted)}, but ${listed.slice(0, 20).join(", ")}${more}`,
  );
}

/** Chooses options of a native select, named by values or by the element itself. @param {{id: number, values?: string[], toggle?: boolean}} request */
function choose({ id, values, toggle }) {
  const el = byID(id);
  const select = /** @type {HTMLSelectElement} */ (el.closest("select"));
  let chosen = el instanceof HTMLOptionElement ? [el] : (values ?? []).map((value) => optionFor(select, value));
  if (toggle && select.multiple) chosen = [...select.options].filter((option) => option.selected !== (option === el));
  if (chosen.length !== 1 && !select.multiple) throw new Refusal("invalid_args", "takes exactly one option");
  const off = chosen.find((option) => option.matches(":disabled"));
  if (off) throw new Refusal("disabled", `has its option ${JSON.stringify(off.label)} disabled`);
  select.focus();
  for (const option of select.options) option.selected = chosen.includes(option);
  announceEdit(select);
  const labels = (/** @type {Iterable<HTMLOptionElement>} */ options) => [...options].map((o) => o.label);
  return { wanted: labels([...select.options].filter((o) => chosen.includes(o))), now: labels(select.selectedOptions) };
}

/** @param {{id: number, values: string[]}} request */
function optionLabels({ id, values }) {
  const select = fieldOf(byID(id));
  return select instanceof HTMLSelectElement ? values.map((value) => optionFor(select, value).label) : values;
}

/** What was on the page before a custom select opened, and so is none of its options. @type {WeakSet<Element>} */
let shownBefore = new WeakSet();

function beforeOpening() {
  shownBefore = new WeakSet();
  eachLine(baselineLines(), (line) => shownBefore.add(line.el));
}

/** The options that a custom select shows, by exact name or else in any case. @param {{id: number, name: string}} request */
function shownOptions({ id, name }) {
  const el = byID(id);
  // Another list on the page may have an option of the same name.
  const list = roleOf(el) === "listbox" ? el : el.ariaControlsElements?.[0];
  /** @type {Line[]} */
  const options = [];
  /** Many a list has no roles, or is a menu. @type {Line[]} */
  const others = [];
  eachLine(allLines(), (line) => {
    if (line.el === el || (list && !within(line.el, list))) return;
    if (/^(option|menuitemradio|menuitemcheckbox)$/.test(line.role)) options.push(line);
    else if (/^(menuitem|treeitem|clickable)$/.test(line.role) && (list || !shownBefore.has(line.el)))
      others.push(line);
  });
  options.push(...others);
  const wanted = tidy(name);
  const match =
    options.find((line) => line.name === wanted) ??
    options.find((line) => line.name.toLowerCase() === wanted.toLowerCase()) ??
    options.find((line) => (line.el.getAttribute("data-value") ?? line.el.getAttribute("value")) === wanted);
  const chosen = /\b(selected|checked)\b/.test(match?.states ?? "") && match?.el.closest("[aria-multiselectable=true]");
  return {
    match: match ? describe(match.el) : null,
    chosen: Boolean(chosen),
    names: options.slice(0, 20).map((line) => line.name),
  };
}

/** The native select around an option, or 0. @param {{id: number}} request */
function selectAround({ id }) {
  const select = byID(id).closest("select");
  return select ? idOf(select) : 0;
}

function describeFocused() {
  const el = focused();
  return el && el !== document.body && el !== document.documentElement ? describe(el) : null;
}
