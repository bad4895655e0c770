// Answers as a browser-level CDP endpoint does. Commands for a session go to
// chrome.debugger; those for the browser, which it refuses, are made from other APIs.
import { Downloads } from "./downloads.js";
import { asProtocolError, KEPT_OUT, unsupported } from "./errors.js";
import { Tabs } from "./tabs.js";

const INTERNAL = /^\s*(chrome[a-z-]*:|edge:|brave:|devtools:|view-source:|about:(?!blank))/i;

/** @typedef {(method: string, params: object) => void} Emit */

export class Endpoint {
  /** @param {(message: object) => void} send */
  constructor(send) {
    this.send = send;
    /** @type {Emit} */
    const emit = (method, params) => send({ method, params });
    this.tabs = new Tabs(emit);
    this.downloads = new Downloads(emit);
    /** The sessions of the requests that wait for Pitwall's verdict, by request. @type {Map<string, string>} */
    this.paused = new Map();
  }

  /** Lets go of every tab. Chrome would send their paused requests, so those are failed first. */
  async close() {
    const failing = [...this.paused].map(async ([requestId, sessionId]) => {
      const failure = { requestId, errorReason: "BlockedByClient" };
      await chrome.debugger.sendCommand(this.tabs.debuggee(sessionId), "Fetch.failRequest", failure);
    });
    await Promise.allSettled(failing);
    await this.tabs.close();
  }

  /** @param {{id?: number, sessionId?: string, method: string, params?: any}} message */
  async receive({ id, sessionId, method, params = {} }) {
    try {
      // Chrome would go there, and then take the tab away.
      if (method === "Page.navigate" && INTERNAL.test(params.url)) throw unsupported(KEPT_OUT);
      if (method.startsWith("Fetch.")) this.paused.delete(params.requestId);
      // Nothing is awaited before sendCommand, so commands keep their order.
      const result = await (sessionId && !method.startsWith("Browser.")
        ? chrome.debugger.sendCommand(this.tabs.debuggee(sessionId), method, params)
        : this.browserCommand(method, params));
      if (id) this.send({ id, result: result ?? {} });
    } catch (error) {
      if (id) this.send({ id, error: asProtocolError(error) });
    }
  }

  /**
   * @param {string} method
   * @param {any} params
   */
  browserCommand(method, params) {
    if (params.browserContextId || method === "Target.createBrowserContext") {
      throw unsupported("An extension cannot make a browser context: all agents share this browser's sign-ins.");
    }
    switch (method) {
      case "Browser.getVersion": {
        const { userAgent } = navigator;
        return { protocolVersion: "1.3", userAgent, product: userAgent.match(/Chrome\/[\d.]+/)?.[0] };
      }
      case "Browser.setDownloadBehavior":
        return this.downloads.configure(params.behavior);
      case "Browser.cancelDownload":
        return this.downloads.cancel(params.guid);
      case "Relay.collected":
        return this.downloads.onCollected(params.guid, params.moved);
      case "Target.setDiscoverTargets":
        return this.tabs.discover(params.discover);
      case "Target.setAutoAttach":
        this.tabs.autoAttach = params.autoAttach;
        return;
      case "Target.getTargets":
        return this.tabs.list();
      case "Target.getTargetInfo":
        return this.tabs.describe(params.targetId);
      case "Target.createTarget":
        return this.tabs.create(params);
      case "Target.attachToTarget":
        return this.tabs.attach(params.targetId);
      case "Target.detachFromTarget":
        return this.tabs.detach(params.sessionId);
      case "Target.closeTarget":
        return this.tabs.remove(params.targetId);
      case "Target.activateTarget":
        return this.tabs.activate(params.targetId);
      default:
        throw unsupported(`Chrome does not offer ${method} to extensions.`);
    }
  }

  /**
   * @param {chrome.debugger.DebuggerSession} source
   * @param {string} method
   * @param {any} params
   */
  onEvent(source, method, params) {
    const sessionId = this.tabs.route(source, method, params);
    if (!sessionId) return;
    if (method === "Fetch.requestPaused") this.paused.set(params.requestId, sessionId);
    this.send({ sessionId, method, params });
    if (method === "Page.downloadWillBegin") this.downloads.onAnnounced(params);
    if (method === "Page.windowOpen") this.downloads.onPopup(params.url, this.tabs.targetOf(source.tabId));
    if (method === "Page.downloadProgress") this.downloads.onProgress(params);
  }
}
