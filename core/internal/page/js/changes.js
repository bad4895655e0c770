// What has changed since the last walk: mutations, and what no mutation shows.

/** Attributes that change what everything below an element is. */
const DEEP_ATTRIBUTES = words("aria-hidden inert role aria-disabled disabled open contenteditable slot name");
const TOAST = /toast|snack|notif|flash|alert|message/i;

/** @type {Set<ShadowRoot>} */
const shadowRoots = new Set();
/** The reader whose lines the Go side holds as the agent's baseline. @type {Reader | null} */
let baseline = null;
/** Called after each batch of mutations. @type {Set<() => void>} */
const mutationListeners = new Set();

const observer = new MutationObserver(noteMutations);

/** @param {Node} root */
function observeRoot(root) {
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** @param {ShadowRoot} root */
function rememberRoot(root) {
  if (shadowRoots.has(root)) return;
  shadowRoots.add(root);
  observeRoot(root);
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  if (!records.length) return;
  const memory = baseline?.memory;
  for (const record of memory ? records : []) {
    const { target, attributeName } = record;
    const el = target instanceof ShadowRoot ? target.host : target instanceof Element ? target : parentOf(target);
    if (!memory || !el) continue;
    memory.invalidate(el, attributeName !== null && DEEP_ATTRIBUTES.has(attributeName));
    suspectToast(el);
    for (const node of record.addedNodes) {
      if (!(node instanceof Element)) continue;
      memory.added.add(node);
      if (target === document.body) appended.add(node);
      suspectToast(node);
    }
    if (!baseline?.partial) continue;
    for (const node of record.removedNodes) {
      if (node instanceof Element && !memory.seen.has(node) && !memory.added.has(node)) memory.removedUnread++;
    }
  }
  for (const listener of mutationListeners) listener();
}

/** What a Reader keeps between walks. */
class Memory {
  constructor() {
    /** @type {WeakMap<Element, Line[]>} */
    this.blocks = new WeakMap();
    /** @type {WeakSet<Element>} */
    this.seen = new WeakSet();
    /** @type {WeakSet<Element>} */
    this.concealed = new WeakSet();
    /** @type {WeakSet<Element>} */
    this.added = new WeakSet();
    /** Changed elements and their ancestors. @type {WeakSet<Element>} */
    this.touched = new WeakSet();
    /** @type {WeakSet<Element>} */
    this.stale = new WeakSet();
    /** Controls by the elements that name them. @type {WeakMap<Element, Set<Element>>} */
    this.named = new WeakMap();
    /** @type {Map<Element, {control: boolean, state: string}>} */
    this.watched = new Map();
    /** Blocks with unread parts. @type {Set<Element>} */
    this.incomplete = new Set();
    this.removedUnread = 0;
  }

  /** @param {Element} el */
  isFresh(el) {
    return this.added.has(el) || this.concealed.has(el);
  }

  /** @param {Element} el */
  see(el) {
    this.seen.add(el);
    this.concealed.delete(el);
    this.watch(el, false);
  }

  /** @param {Element} el */
  hide(el) {
    this.seen.add(el);
    this.concealed.add(el);
    this.watch(el, false);
  }

  /** @param {Element} el @param {Line[]} lines @param {boolean} incomplete */
  keep(el, lines, incomplete) {
    this.blocks.set(el, lines);
    if (incomplete) this.incomplete.add(el);
  }

  /** @param {Element} el @param {boolean} control */
  watch(el, control) {
    if (!control && this.watched.has(el)) return;
    this.watched.set(el, { control, state: quietState(el, control) });
  }

  /** Notes that el's name comes from within these. @param {Element} el @param {(Element | null | undefined)[]} sources */
  nameFrom(el, sources) {
    for (const source of sources) if (source) this.named.set(source, (this.named.get(source) ?? new Set()).add(el));
  }

  /** @param {Element} el @param {boolean} deep */
  invalidate(el, deep) {
    if (deep) this.stale.add(el);
    climb(el, (at) => {
      if (this.touched.has(at)) return true;
      this.touched.add(at);
      this.blocks.delete(at);
      for (const control of this.named.get(at) ?? []) this.invalidate(control, false);
      return false;
    });
  }

  /** Finds the changes that no mutation shows: :hover menus, values set by script. @param {boolean} adopt */
  refresh(adopt) {
    noteMutations(observer.takeRecords());
    for (const [el, watch] of this.watched) {
      if (!el.isConnected) {
        this.watched.delete(el);
        this.invalidate(el, false); // it may have named a control
        continue;
      }
      const state = quietState(el, watch.control);
      if (state === watch.state) continue;
      this.invalidate(el, true);
      for (const label of labelsOf(el)) this.invalidate(label, false);
      watch.state = state;
    }
    if (!adopt) return;
    for (const el of this.incomplete) this.blocks.delete(el);
    this.incomplete.clear();
  }

  settle() {
    this.added = new WeakSet();
    this.touched = new WeakSet();
    this.stale = new WeakSet();
  }
}

/** What can change about el without a mutation. @param {Element} el @param {boolean} control */
function quietState(el, control) {
  const live = !control && ((attribute(el, "role") ?? attribute(el, "aria-live")) !== null || mayFloat(el));
  const shown = el.checkVisibility({ visibilityProperty: true, opacityProperty: live });
  if (control && el instanceof HTMLInputElement) return `${shown}${el.checked}${el.indeterminate}${el.value}`;
  if (control && el instanceof HTMLSelectElement) return shown + shownValue(el, "");
  if (control && el instanceof HTMLTextAreaElement) return shown + el.value;
  if (shown && el.shadowRoot) return "host";
  return shown ? (el.localName.includes("-") && el.matches(":defined") ? "defined" : "shown") : "";
}

/** @type {Set<Element>} */
const toastSuspects = new Set();
/** Added to the body itself, as only what floats above the page is. @type {WeakSet<Element>} */
const appended = new WeakSet();
/** Messages seen since the last read, by text. @type {Map<string, {el: Element, role: string}>} */
const toasts = new Map();

/** Whether el is where a toast without a role would be, or is called like one. @param {Element} el */
function mayFloat(el) {
  return el.localName === "div" && (el.parentNode === document.body || TOAST.test(el.className));
}

/** @param {Element} el */
function suspectToast(el) {
  if (toastSuspects.size >= 30 || toasts.size >= 10) return;
  // Looking needs layout, which a frame computes anyway.
  if (!toastSuspects.size) nextFrame().then(lookForToasts);
  toastSuspects.add(el);
}

function lookForToasts() {
  const live = "[role=alert],[role=status],[aria-live]:not([aria-live=off])";
  for (const suspect of toastSuspects) {
    if (!suspect.isConnected || suspect.childElementCount > 10 || suspect === document.body) continue;
    const floats = () =>
      TOAST.test(suspect.getAttribute("class") ?? "") ||
      appended.has(suspect) ||
      getComputedStyle(suspect).position === "fixed";
    const el = suspect.closest(live) ?? suspect.querySelector(live) ?? (floats() ? suspect : null);
    const text = el && isShown(el) ? plainText(el, 200) : "";
    if (el && text && text.length < 200) toasts.set(text, { el, role: roleOf(el) || "text" });
  }
  toastSuspects.clear();
}

/** The messages that came and went since the last call. */
function takeToasts() {
  const gone = [];
  for (const [name, { el, role }] of toasts) {
    const faded = !el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (faded || plainText(el, 200) !== name) gone.push({ role, name });
  }
  toasts.clear();
  return gone;
}
