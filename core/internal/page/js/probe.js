// Runs once in a page's own world, with DevTools' getEventListeners, and answers
// the walk's question "does this element listen?" by cancelling its event.
(() => {
  const token = "__PITWALL_TOKEN__";
  const listenersOf = Reflect.get(globalThis, "getEventListeners");
  /** @param {string} kind @param {string[]} types */
  const answer = (kind, types) =>
    addEventListener(
      `${token}:${kind}`,
      (event) => {
        event.stopImmediatePropagation();
        const [el] = event.composedPath();
        const listeners = listenersOf(el);
        for (let i = 0; i < types.length; i++) if (listeners[types[i]]) event.preventDefault();
      },
      true,
    );
  answer("press", ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"]);
  answer("keys", ["keydown", "keypress", "keyup"]);
})();
