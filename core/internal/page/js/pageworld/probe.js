// Runs once in a page's own world, with DevTools' getEventListeners. It answers
// the question of dom/listeners.js, "does this element listen?", by cancelling its event.
// Its loops count, since the page may have replaced the methods of arrays.

import { TOKEN } from "../token.js";

const PRESS = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"];
const KEYS = ["keydown", "keypress", "keyup"];

const getEventListeners = Reflect.get(globalThis, "getEventListeners");
const listenersOf = getEventListeners ?? countListeners();

/**
 * @param {Event} event
 * @param {string[]} types
 */
function targetListens(event, types) {
  const target = /** @type {SubmitEvent} */ (event).submitter ?? event.composedPath()[0];
  const listeners = listenersOf(target);
  for (let i = 0; i < types.length; i++) {
    if (listeners[types[i]]) return true;
  }
  return false;
}

/**
 * @param {Event} event
 * @param {string[]} types
 */
function nothingOnPathListens(event, types) {
  if (!getEventListeners) return false;
  const path = event.composedPath();
  for (let i = 0; i < path.length; i++) {
    if (hasPageListener(listenersOf(path[i]), types)) return false;
  }
  return true;
}

/**
 * The hook marks its own listeners with the token.
 * @param {Record<string, {listener: any}[]>} listeners
 * @param {string[]} types
 */
function hasPageListener(listeners, types) {
  for (let i = 0; i < types.length; i++) {
    const ofType = listeners[types[i]] ?? [];
    for (let n = 0; n < ofType.length; n++) {
      if (!ofType[n].listener[TOKEN]) return true;
    }
  }
  return false;
}

/**
 * Answers one kind of question from now on.
 * @param {string} kind
 * @param {string[]} types
 */
function answer(kind, types, isSo = targetListens) {
  /** @param {Event} event */
  const reply = (event) => {
    event.stopImmediatePropagation();
    if (isSo(event, types)) event.preventDefault();
  };
  const listen = () => addEventListener(`${TOKEN}:${kind}`, reply, true);
  listen();
  // document.open() drops the window's listeners along with the root element.
  new MutationObserver(listen).observe(document, { childList: true });
}

/**
 * Stands in for getEventListeners, which Chrome gives no extension. There this file runs at document start, and
 * keeps its own count.
 */
function countListeners() {
  /** @type {WeakMap<object, Record<string, Set<unknown>>>} */
  const added = new WeakMap();
  /**
   * @param {"addEventListener" | "removeEventListener"} method
   * @param {"add" | "delete"} change
   */
  const follow = (method, change) => {
    EventTarget.prototype[method] = new Proxy(EventTarget.prototype[method], {
      apply(native, target, args) {
        const result = Reflect.apply(native, target, args);
        const type = args[0];
        const listener = args[1];
        if (target instanceof Element && typeof type === "string" && listener) {
          const byType = added.get(target) ?? Object.create(null);
          added.set(target, byType);
          byType[type] ??= new Set();
          byType[type][change](listener);
        }
        return result;
      },
    });
  };
  follow("addEventListener", "add");
  follow("removeEventListener", "delete");
  /** @param {object} el */
  return (el) => {
    /**
     * @param {object} _
     * @param {string} type
     */
    const get = (_, type) => added.get(el)?.[type]?.size || Reflect.get(el, `on${type}`);
    return new Proxy({}, { get });
  };
}

answer("press", PRESS);
answer("pointer", [...PRESS, "mouseenter", "mouseover", "pointerenter", "drop"]);
answer("click", ["click"]);
answer("down", ["mousedown", "pointerdown", "mouseup", "pointerup"]);
answer("keys", KEYS);
// This is asked the other way round, so that a probe that is missing means that keys are needed.
answer("noTyping", [...KEYS, "beforeinput", "textInput", "input", "selectionchange"], nothingOnPathListens);
answer("noEdits", ["beforeinput", "textInput", "input", "paste"], nothingOnPathListens);
