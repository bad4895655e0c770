// The browser's tabs as CDP targets. Only tabs made here, and popups of attached
// tabs, are attached unasked; the user's own are just listed.

/**
 * @typedef {object} Tab
 * @property {number} tabId
 * @property {string} targetId
 * @property {string} url
 * @property {string} title
 * @property {string} [openerId]
 * @property {string} [sessionId] Set while attached.
 */

export class Tabs {
  autoAttach = false;
  #discovering = false;
  #closed = false;
  #syncQueued = false;
  #lastSession = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Map<number, Tab>} */
  #tabs = new Map();
  /** @type {Map<string, chrome.debugger.DebuggerSession>} Tabs, and the frames and workers in them. */
  #sessions = new Map();
  /** @type {Map<number, number>} The opener of each popup that has not been seen to yet. */
  #popups = new Map();
  /** @type {Map<number, number[]>} Each window's tab in front, and the one before it. */
  #front = new Map();

  /** @param {import("./endpoint.js").Emit} emit */
  constructor(emit) {
    this.emit = emit;
    this.#inTurn(async () => {
      for (const { windowId, id } of await chrome.tabs.query({ active: true })) if (id) this.onActivated(windowId, id);
    });
  }

  /**
   * Runs one change at a time, so that events come in the order CDP gives them.
   * @template T
   * @param {() => Promise<T>} job
   */
  #inTurn(job) {
    const result = this.#queue.then(job);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** @param {Tab} tab */
  #info({ targetId, url, title, openerId, sessionId }) {
    return { targetId, type: "page", url, title, openerId, attached: Boolean(sessionId), canAccessOpener: false };
  }

  /**
   * @param {string} method
   * @param {Tab} tab
   */
  #announce(method, tab) {
    if (this.#discovering) this.emit(method, { targetInfo: this.#info(tab) });
  }

  /** Brings the list up to date, and announces the differences. */
  async #sync() {
    const gone = new Map(this.#tabs);
    for (const { type, tabId, id: targetId, url, title } of await chrome.debugger.getTargets()) {
      if (type !== "page" || tabId === undefined) continue;
      const tab = this.#tabs.get(tabId);
      gone.delete(tabId);
      if (!tab) {
        const openerId = this.#tabs.get(this.#popups.get(tabId) ?? -1)?.targetId;
        const created = { tabId, targetId, url, title, openerId };
        this.#tabs.set(tabId, created);
        this.#announce("Target.targetCreated", created);
      } else if (tab.url !== url || tab.title !== title) {
        this.#announce("Target.targetInfoChanged", Object.assign(tab, { url, title }));
      }
    }
    for (const tab of gone.values()) {
      this.onDetach(tab.tabId);
      this.#tabs.delete(tab.tabId);
      if (this.#discovering) this.emit("Target.targetDestroyed", { targetId: tab.targetId });
    }
    for (const [tabId, openerTabId] of this.#popups) {
      const [tab, opener] = [this.#tabs.get(tabId), this.#tabs.get(openerTabId)];
      if (!tab && opener) continue;
      this.#popups.delete(tabId);
      // It may have closed again, or be a page that no extension can attach to.
      if (tab && opener) await this.#adopt(tab, opener).catch(() => {});
    }
  }

  /**
   * @param {Tab} popup
   * @param {Tab} opener
   */
  async #adopt(popup, opener) {
    popup.openerId = opener.targetId;
    if (!opener.sessionId) return;
    if (this.autoAttach) await this.#attach(popup);
    // Chrome puts a popup in front. If its opener was not, the user was looking at something else.
    const { windowId, active } = await chrome.tabs.get(popup.tabId);
    const before = this.#front.get(windowId)?.find((tabId) => tabId !== popup.tabId);
    if (active && before && before !== opener.tabId) await chrome.tabs.update(before, { active: true });
  }

  /** @param {Tab} tab */
  async #attach(tab) {
    if (tab.sessionId) return tab.sessionId;
    if (this.#closed) throw new Error("Target closed");
    await chrome.debugger.attach({ tabId: tab.tabId }, "1.3");
    const sessionId = `tab-${tab.tabId}-${++this.#lastSession}`;
    tab.sessionId = sessionId;
    this.#sessions.set(sessionId, { tabId: tab.tabId });
    this.emit("Target.attachedToTarget", { sessionId, targetInfo: this.#info(tab), waitingForDebugger: false });
    return sessionId;
  }

  /** @param {string} targetId */
  #find(targetId) {
    for (const tab of this.#tabs.values()) if (tab.targetId === targetId) return tab;
    throw new Error("No target with given id found");
  }

  /** @param {boolean} on */
  discover(on) {
    return this.#inTurn(async () => {
      await this.#sync();
      const begins = on && !this.#discovering;
      this.#discovering = on;
      if (begins) for (const tab of this.#tabs.values()) this.#announce("Target.targetCreated", tab);
    });
  }

  list() {
    return this.#inTurn(async () => {
      await this.#sync();
      const [front] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
      /** @param {Tab} tab */
      const info = (tab) => ({ ...this.#info(tab), embedderData: { tabActive: tab.tabId === front?.id } });
      return { targetInfos: Array.from(this.#tabs.values(), info) };
    });
  }

  /** @param {string} targetId */
  async describe(targetId) {
    await this.#inTurn(() => this.#sync());
    return { targetInfo: this.#info(this.#find(targetId)) };
  }

  /** @param {{url?: string, newWindow?: boolean}} params */
  create({ url, newWindow }) {
    return this.#inTurn(async () => {
      const options = { url: url || "about:blank" };
      const windows = await chrome.windows.getAll({ windowTypes: ["normal"] });
      const made =
        newWindow || windows.length === 0
          ? (await chrome.windows.create({ ...options, focused: false }))?.tabs?.[0]
          : await chrome.tabs.create({ ...options, active: false });
      await this.#sync();
      const tab = this.#tabs.get(made?.id ?? -1);
      if (!tab) throw new Error("Chrome did not open a tab");
      try {
        if (this.autoAttach) await this.#attach(tab);
      } catch (error) {
        await chrome.tabs.remove(tab.tabId);
        throw error;
      }
      // Memory Saver would otherwise unload it under the agent.
      await chrome.tabs.update(tab.tabId, { autoDiscardable: false });
      return { targetId: tab.targetId };
    });
  }

  /** @param {string} targetId */
  attach(targetId) {
    return this.#inTurn(async () => ({ sessionId: await this.#attach(this.#find(targetId)) }));
  }

  /** @param {string} sessionId */
  detach(sessionId) {
    return this.#inTurn(async () => {
      const { tabId, sessionId: child } = this.debuggee(sessionId);
      if (child) return chrome.debugger.sendCommand({ tabId }, "Target.detachFromTarget", { sessionId });
      await chrome.debugger.detach({ tabId });
      return this.onDetach(tabId);
    });
  }

  /** @param {string} targetId */
  async remove(targetId) {
    const { tabId } = this.#find(targetId);
    // Unlike chrome.tabs, the protocol does not let the page ask "Leave site?".
    await chrome.debugger.sendCommand({ tabId }, "Target.closeTarget", { targetId }).catch((error) => {
      if (!error.message.startsWith("Detached")) return chrome.tabs.remove(tabId);
    });
    return { success: true };
  }

  /** @param {string} targetId */
  async activate(targetId) {
    const tab = await chrome.tabs.update(this.#find(targetId).tabId, { active: true });
    if (tab) await chrome.windows.update(tab.windowId, { focused: true });
  }

  /** Lets go of every tab, and leaves them open. */
  close() {
    this.#closed = true;
    return this.#inTurn(() => {
      const attached = Array.from(this.#tabs.values()).filter((tab) => tab.sessionId);
      return Promise.allSettled(attached.map(({ tabId }) => chrome.debugger.detach({ tabId })));
    });
  }

  /** @param {number | undefined} tabId */
  targetOf(tabId) {
    return this.#tabs.get(tabId ?? -1)?.targetId ?? "";
  }

  /** @param {string} sessionId */
  debuggee(sessionId) {
    const debuggee = this.#sessions.get(sessionId);
    if (!debuggee) throw new Error("Session with given id not found.");
    return debuggee;
  }

  /**
   * Names the session that an event is from, and follows its child sessions.
   * @param {chrome.debugger.DebuggerSession} source
   * @param {string} method
   * @param {any} params
   */
  route({ tabId, sessionId }, method, params) {
    const root = this.#tabs.get(tabId ?? -1)?.sessionId;
    if (!root) return undefined;
    if (method === "Target.attachedToTarget")
      this.#sessions.set(params.sessionId, { tabId, sessionId: params.sessionId });
    if (method === "Target.detachedFromTarget") this.#sessions.delete(params.sessionId);
    return sessionId ?? root;
  }

  /** @param {number | undefined} tabId */
  onDetach(tabId) {
    const tab = this.#tabs.get(tabId ?? -1);
    if (!tab?.sessionId) return;
    for (const [sessionId, debuggee] of Array.from(this.#sessions).reverse()) {
      if (debuggee.tabId !== tabId) continue;
      this.#sessions.delete(sessionId);
      this.emit("Target.detachedFromTarget", { sessionId, targetId: debuggee.sessionId ? undefined : tab.targetId });
    }
    tab.sessionId = undefined;
  }

  onChange() {
    if (this.#syncQueued) return;
    this.#syncQueued = true;
    this.#inTurn(() => {
      this.#syncQueued = false;
      return this.#sync();
    });
  }

  /**
   * @param {number} openerTabId
   * @param {number} tabId
   */
  onPopup(openerTabId, tabId) {
    this.#popups.set(tabId, openerTabId);
    this.onChange();
  }

  /**
   * @param {number} windowId
   * @param {number} tabId
   */
  onActivated(windowId, tabId) {
    this.#front.set(windowId, [tabId, ...(this.#front.get(windowId) ?? []).slice(0, 1)]);
  }
}
