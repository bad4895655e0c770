const messages = /** @type {HTMLElement} */ (document.querySelector("[id$=messages]"));
const filter = /** @type {HTMLInputElement} */ (document.querySelector("[id$=filter]"));
const item = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const rows = /** @type {NodeListOf<HTMLTableRowElement>} */ (document.querySelectorAll("tbody tr"));

/**
 * @param {"alert" | "status"} role
 * @param {string} text
 */
function say(role, text) {
  const line = document.createElement("p");
  line.role = role;
  line.textContent = text;
  messages.replaceChildren(line);
}

filter.addEventListener("input", () => {
  for (const row of rows) {
    row.hidden = !row.cells[0].textContent.toLowerCase().includes(filter.value.toLowerCase());
  }
});

item.addEventListener("submit", async (event) => {
  event.preventDefault();
  const response = await fetch("/api/items", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(Object.fromEntries(new FormData(item))),
  });
  const saved = await response.json();
  if (!response.ok) say("alert", "Could not save");
  // The second bug to find: this line also runs after a failure, and throws.
  say("status", `Saved ${saved.title.trim()}`);
  item.reset();
});

for (const row of rows) {
  for (const button of row.querySelectorAll("button")) {
    button.addEventListener("click", async () => {
      const response = await fetch(`/api/orders/${row.dataset.order}`, { method: "DELETE" });
      const { deleted } = await response.json();
      if (!response.ok) return say("alert", "Could not delete");
      row.remove();
      say("status", `Deleted ${deleted}`);
    });
  }
}
