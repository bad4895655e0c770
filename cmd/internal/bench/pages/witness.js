// Logs what happens to the page, and sends the log only as the page is left: a
// request during an action would be something for the tools to wait on.

/** @type {{what: string, at: number}[]} */
const log = [];

/** @param {string} what */
const note = (what) => log.push({ what, at: Date.now() });

let added = 0;
document.getElementById("add")?.addEventListener("click", (event) => {
  added++;
  if (event.isTrusted) note(`click ${added}`);
  document.getElementById("basket")?.replaceChildren(`${added} in the basket`);
});

addEventListener("input", (event) => {
  const { name, value } = /** @type {HTMLInputElement} */ (event.target);
  note(`${name}=${value}`);
});

addEventListener("pagehide", () => navigator.sendBeacon("log", JSON.stringify(log)));
