// Runs once in a page's own world, with DevTools' getEventListeners, and answers
// the walk's question "does this element listen?" by cancelling its event.
(() => {
  const token = "__PITWALL_TOKEN__";
  const listenersOf = Reflect.get(globalThis, "getEventListeners") ?? countListeners();
  /** @param {string} kind @param {string[]} types */
  const answer = (kind, types) => {
    /** @param {Event} event */
    const reply = (event) => {
      event.stopImmediatePropagation();
      const el = /** @type {SubmitEvent} */ (event).submitter ?? event.composedPath()[0];
      const listeners = listenersOf(el);
      for (let i = 0; i < types.length; i++) if (listeners[types[i]]) event.preventDefault();
    };
    const listen = () => addEventListener(`${token}:${kind}`, reply, true);
    listen();
    // document.open() drops the window's listeners along with the root element.
    new MutationObserver(listen).observe(document, { childList: true });
  };
  const press = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"];
  answer("press", press);
  answer("pointer", [...press, "mouseenter", "mouseover", "pointerenter", "drop"]);
  answer("click", ["click"]);
  answer("down", ["mousedown", "pointerdown", "mouseup", "pointerup"]);
  answer("keys", ["keydown", "keypress", "keyup"]);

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
})();
