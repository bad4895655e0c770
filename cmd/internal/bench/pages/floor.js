// What bare CDP needs in the page: a walk with no states, nesting, frames or shadow roots.
Object.assign(globalThis, {
  floor: Reflect.get(globalThis, "floor") ?? {
    /** @type {HTMLElement[]} */
    elements: [],

    walk() {
      /** @type {Record<string, string>} */
      const roles = { A: "link", BUTTON: "button", INPUT: "textbox", TEXTAREA: "textbox", SELECT: "combobox" };
      const all = /** @type {NodeListOf<HTMLInputElement>} */ (
        document.querySelectorAll("a[href],button,input,textarea,select,h1,h2,h3")
      );
      const shown = [...all].filter((element) => element.checkVisibility());
      this.elements = shown;
      return shown
        .map((element, ref) => {
          const role = element.type === "checkbox" ? "checkbox" : (roles[element.tagName] ?? "heading");
          // `labels` would search the document once for each control.
          const name = element.ariaLabel ?? (element.closest("label") ?? element).textContent.trim();
          return `[${ref}] ${role} "${name}"`;
        })
        .join("\n");
    },

    /** @param {number} ref */
    select(ref) {
      const input = /** @type {HTMLInputElement} */ (this.elements[ref]);
      input.focus();
      input.select();
    },

    /** @param {number} ref */
    centre(ref) {
      this.elements[ref].scrollIntoView({ block: "nearest" });
      const box = this.elements[ref].getBoundingClientRect();
      return `${box.x + box.width / 2} ${box.y + box.height / 2}`;
    },

    /** @param {string} text */
    appears(text) {
      return new Promise((resolve) => {
        const look = () => {
          if (!document.body.textContent.includes(text)) return;
          observer.disconnect();
          resolve(text);
        };
        const observer = new MutationObserver(look);
        observer.observe(document.body, { subtree: true, childList: true, characterData: true });
        look();
      });
    },
  },
});
