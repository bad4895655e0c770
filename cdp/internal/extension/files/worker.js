// Keeps a connection to the workbench whenever there is one and the user allows it.
import { Endpoint } from "./endpoint.js";

const PROTOCOL = 1;
const FIRST_RETRY = 250;
const LAST_RETRY = 3000;
// Chrome stops a worker that has called no extension API for 30 seconds.
const HEARTBEAT = 20_000;

/** @type {WebSocket | undefined} */
let socket;
/** @type {Endpoint | undefined} */
let endpoint;
/** Ends the pause between two attempts. */
let wake = () => {};
let shown = "";

/**
 * @param {"connected" | "waiting" | "off"} state
 * @param {string} [detail]
 */
function show(state, detail = "") {
  if (shown === state + detail) return;
  shown = state + detail;
  chrome.storage.session.set({ state, detail });
  chrome.action.setBadgeText({ text: { connected: "on", waiting: "", off: "off" }[state] });
  chrome.action.setBadgeBackgroundColor({ color: state === "connected" ? "#1a7f37" : "#6e7781" });
}

/** @param {ArrayBuffer} bytes */
const hex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Says why not to connect, or nothing if the listener has proved that it knows the token.
 * @param {{port: number, token: string}} pairing
 */
async function obstacle({ port, token }) {
  const nonce = crypto.randomUUID();
  const response = await fetch(`http://127.0.0.1:${port}/probe?protocol=${PROTOCOL}&nonce=${nonce}`, {
    method: "POST",
    redirect: "error",
    signal: AbortSignal.timeout(5000),
  }).catch(() => undefined);
  if (!response) return "Start Pitwall with --extension. It connects at an agent's first call.";
  if (response.status === 409) return "Pitwall is connected to another browser.";
  if (response.status === 426) return "Pitwall was updated. Reload this extension at chrome://extensions.";
  const text = new TextEncoder();
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", text.encode(token), hmac, false, ["sign"]);
  const proof = hex(await crypto.subtle.sign("HMAC", key, text.encode(nonce)));
  return (await response.text()) === proof ? "" : `The program on port ${port} is not the Pitwall paired with this.`;
}

/**
 * Serves one connection to its end.
 * @param {{port: number, token: string}} pairing
 */
async function serve({ port, token }) {
  const ws = new WebSocket(`ws://127.0.0.1:${port}/cdp`, token);
  const current = new Endpoint((message) => {
    if (ws.readyState === WebSocket.OPEN) ws.send(JSON.stringify(message));
  });
  [socket, endpoint] = [ws, current];
  ws.onopen = () => show("connected", "Agents can open tabs here, and work in one of yours once they select it.");
  ws.onmessage = (event) => current.receive(JSON.parse(event.data));
  await new Promise((resolve) => ws.addEventListener("close", resolve));
  [socket, endpoint] = [undefined, undefined];
  await current.close();
}

const isOff = async () => Boolean((await chrome.storage.local.get("off")).off);

/** Tries once, and reports whether there was a connection. */
async function attempt() {
  if (await isOff()) {
    show("off", "No agent can use this browser.");
    return false;
  }
  // Read each time, so that a renewed pairing needs no reload.
  const pairing = await (await fetch("pairing.json", { cache: "no-store" })).json();
  const why = await obstacle(pairing);
  if (why) show("waiting", why);
  if (why || (await isOff())) return false;
  await serve(pairing);
  return true;
}

async function run() {
  // A worker that was stopped leaves its tabs attached.
  const attached = (await chrome.debugger.getTargets()).filter((target) => target.attached && target.tabId);
  await Promise.allSettled(attached.map(({ tabId }) => chrome.debugger.detach({ tabId })));
  for (let pause = FIRST_RETRY; ; pause = Math.min(pause * 2, LAST_RETRY)) {
    try {
      if (await attempt()) {
        show("waiting", "Pitwall has gone.");
        pause = FIRST_RETRY;
      }
    } catch (error) {
      show("waiting", `Run "pitwall extension" again (${error}).`);
    }
    await new Promise((resolve) => {
      wake = () => resolve(undefined);
      setTimeout(wake, pause);
    });
  }
}

// Listeners are added as the worker starts, so that they can start it again.
chrome.debugger.onEvent.addListener((source, method, params) => endpoint?.onEvent(source, method, params));
chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
  endpoint?.tabs.onDetach(tabId);
  // Cancel on Chrome's banner means stop, not attach again.
  if (reason === "canceled_by_user") chrome.storage.local.set({ off: true });
});
chrome.webNavigation.onCreatedNavigationTarget.addListener((e) => endpoint?.tabs.onPopup(e.sourceTabId, e.tabId));
chrome.tabs.onActivated.addListener((e) => endpoint?.tabs.onActivated(e.windowId, e.tabId));
for (const event of [chrome.tabs.onCreated, chrome.tabs.onUpdated, chrome.tabs.onRemoved, chrome.tabs.onReplaced]) {
  event.addListener(() => endpoint?.tabs.onChange());
}
chrome.downloads.onCreated.addListener((item) => endpoint?.downloads.onCreated(item));
chrome.downloads.onChanged.addListener(({ id }) => endpoint?.downloads.onChanged(id));
chrome.storage.local.onChanged.addListener(({ off }) => {
  if (off?.newValue) socket?.close();
  wake();
});
chrome.runtime.onStartup.addListener(() => wake());
chrome.alarms.onAlarm.addListener(() => wake());
chrome.alarms.create("restart", { periodInMinutes: 0.5 });
setInterval(() => chrome.runtime.getPlatformInfo(), HEARTBEAT);
run();
