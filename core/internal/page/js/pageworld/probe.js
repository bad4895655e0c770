// Runs once in a page's own world, with DevTools' getEventListeners, and answers
// the walk's question "does this element listen?" by cancelling its event.

import { TOKEN } from "../token.js";

const seesAll = Reflect.get(globalThis, "getEventListeners");
const listenersOf = seesAll ?? countListeners();

/** @param {Event} event @param {string[]} types */
const onTarget = (event, types) => {
  const listeners = listenersOf(/** @type {SubmitEvent} */ (event).submitter ?? event.composedPath()[0]);
  for (let i = 0; i < types.length; i++) if (listeners[types[i]]) return true;
  return false;
};
/** @param {Event} event @param {string[]} types */
const nowhereOnPath = (event, types) => {
  if (!seesAll) return false;
  const path = event.composedPath();
  for (let at = 0; at < path.length; at++) {
    const listeners = listenersOf(path[at]);
    for (let i = 0; i < types.length; i++) {
      const all = listeners[types[i]] ?? [];
      for (let n = 0; n < all.length; n++) if (!all[n].listener[TOKEN]) return false;
    }
  }
  return true;
};
/** @param {string} kind @param {string[]} types */
const answer = (kind, types, listens = onTarget) => {
  /** @param {Event} event */
  const reply = (event) => {
    event.stopImmediatePropagation();
    if (listens(event, types)) event.preventDefault();
  };
  const listen = () => addEventListener(`${TOKEN}:${kind}`, reply, true);
  listen();
  // document.open() drops the window's listeners along with the root element.
  new MutationObserver(listen).observe(document, { childList: true });
};
const press = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"];
answer("press", press);
answer("pointer", [...press, "mouseenter", "mouseover", "pointerenter", "drop"]);
answer("click", ["click"]);
answer("down", ["mousedown", "pointerdown", "mouseup", "pointerup"]);
const keys = ["keydown", "keypress", "keyup"];
answer("keys", keys);
// Asked this way round so that a probe that is missing means keys.
answer("noTyping", [...keys, "beforeinput", "textInput", "input", "selectionchange"], nowhereOnPath);

// Chrome gives an extension no getEventListeners. There this file runs at
// document start, and keeps its own count.
function countListeners() {
  /** @type {WeakMap<object, Record<string, Set<unknown>>>} */
  const added = new WeakMap();
  for (const name of /** @type {const} */ (["addEventListener", "removeEventListener"])) {
    EventTarget.prototype[name] = new Proxy(EventTarget.prototype[name], {
      apply(native, target, args) {
        const result = Reflect.apply(native, target, args);
        if (target instanceof Element && typeof args[0] === "string" && args[1]) {
          const types = added.get(target) ?? Object.create(null);
          added.set(target, types);
          types[args[0]] ??= new Set();
          types[args[0]][name === "addEventListener" ? "add" : "delete"](args[1]);
        }
        return result;
      },
    });
  }
  return (/** @type {object} */ el) =>
    new Proxy(
      {},
      { get: (_, /** @type {string} */ type) => added.get(el)?.[type]?.size || Reflect.get(el, `on${type}`) },
    );
}
