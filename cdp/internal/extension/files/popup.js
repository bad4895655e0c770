/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

async function render() {
  const { state = "waiting", detail = "" } = await chrome.storage.session.get(["state", "detail"]);
  document.body.dataset.state = element("state").textContent = String(state);
  element("detail").textContent = String(detail);
  element("toggle").textContent = { connected: "Disconnect", off: "Switch on" }[String(state)] ?? "Switch off";
}

element("toggle").onclick = () => chrome.storage.local.set({ off: document.body.dataset.state !== "off" });
chrome.storage.session.onChanged.addListener(render);
// Any change wakes the worker, which tries to connect at once.
chrome.storage.local.set({ opened: Date.now() });
render();
