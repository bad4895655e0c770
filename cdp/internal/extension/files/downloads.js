// Downloads of attached tabs. A tab tells which frame began one, and
// chrome.downloads where its file is; the two are paired by URL, in order.
// The user's own downloads have no partner, and are left alone.
import { unsupported } from "./errors.js";

// Both halves are reported at the same moment, so an older one is the user's.
const PAIRING_WINDOW = 5000;
// How long a server may take to answer a new window with a file.
const RESPONSE_WINDOW = 60_000;

/** @typedef {{guid: string, url: string, id?: number, cancelled?: boolean, collecting?: boolean, size?: number}} Download */

export class Downloads {
  #on = false;
  /** @type {Map<string, Download>} */
  #running = new Map();
  /** @type {Set<chrome.downloads.DownloadItem>} */
  #unpaired = new Set();
  /** @type {Set<{url: string, frameId: string}>} What attached tabs have lately opened in a new window. */
  #opened = new Set();

  /** @param {import("./endpoint.js").Emit} emit */
  constructor(emit) {
    this.emit = emit;
  }

  /** @param {string} behavior */
  configure(behavior) {
    if (behavior !== "allowAndName" && behavior !== "default") {
      throw unsupported(`an extension cannot set the download behaviour ${behavior}`);
    }
    this.#on = behavior === "allowAndName";
  }

  /** @param {string} guid */
  async cancel(guid) {
    const download = this.#running.get(guid);
    if (!download) throw new Error("No download item found for the given GUID");
    download.cancelled = true;
    await this.#follow(download);
  }

  /** @param {{guid: string, url: string}} params */
  onAnnounced(params) {
    if (!this.#on || this.#running.has(params.guid)) return;
    this.#running.set(params.guid, { guid: params.guid, url: params.url });
    this.emit("Browser.downloadWillBegin", params);
    this.#pair();
  }

  /** @param {{guid: string, state: string}} params */
  onProgress(params) {
    // Completion waits until the file has been moved.
    if (!this.#running.has(params.guid) || params.state === "completed") return;
    if (params.state === "canceled") this.#running.delete(params.guid);
    this.emit("Browser.downloadProgress", params);
  }

  /** @param {chrome.downloads.DownloadItem} item */
  onCreated(item) {
    this.#unpaired.add(item);
    setTimeout(() => this.#unpaired.delete(item), PAIRING_WINDOW);
    this.#pair();
    this.#claim(item.id);
  }

  /**
   * @param {string} url
   * @param {string} frameId The opener's.
   */
  onPopup(url, frameId) {
    const opened = { url, frameId };
    this.#opened.add(opened);
    setTimeout(() => this.#opened.delete(opened), RESPONSE_WINDOW);
  }

  /**
   * A window that is opened only for a download can be gone before it is attached.
   * Its download is announced as the opener's, once the file has a name.
   * @param {number} id
   */
  async #claim(id) {
    const item = Array.from(this.#unpaired).find((item) => item.id === id);
    const opened = Array.from(this.#opened).find(({ url }) => url === item?.url);
    if (!this.#on || !item || !opened) return;
    const [now] = await chrome.downloads.search({ id });
    if (!now?.filename || !this.#unpaired.delete(item)) return;
    this.#opened.delete(opened);
    const download = { guid: crypto.randomUUID(), url: item.finalUrl, id };
    this.#running.set(download.guid, download);
    const suggestedFilename = now.filename.split(/[\\/]/).pop();
    this.emit("Browser.downloadWillBegin", { ...download, frameId: opened.frameId, suggestedFilename });
    this.#follow(download);
  }

  /** @param {number} id */
  onChanged(id) {
    this.#claim(id);
    for (const download of this.#running.values()) if (download.id === id) this.#follow(download);
  }

  /**
   * @param {string} guid
   * @param {boolean} moved
   */
  onCollected(guid, moved) {
    const download = this.#running.get(guid);
    if (!download) return;
    if (moved) chrome.downloads.erase({ id: download.id });
    this.#end(download, moved ? "completed" : "canceled");
  }

  #pair() {
    for (const download of this.#running.values()) {
      if (download.id !== undefined) continue;
      // Chrome shortens long data: URLs in one report and not in the other.
      const start = download.url.slice(0, download.url.startsWith("data:") ? 512 : undefined);
      /** @param {string} url */
      const same = (url) => url === download.url || (start !== download.url && url.startsWith(start));
      const item = Array.from(this.#unpaired).find(({ url, finalUrl }) => same(finalUrl) || same(url));
      if (!item) continue;
      this.#unpaired.delete(item);
      download.id = item.id;
      for (const opened of this.#opened) if (opened.url === item.url && this.#opened.delete(opened)) break;
      this.#follow(download);
    }
  }

  /** @param {Download} download */
  async #follow(download) {
    if (download.id === undefined) return;
    const [item] = await chrome.downloads.search({ id: download.id });
    if (download.collecting) return;
    if (!item || item.state === "interrupted") {
      this.#end(download, "canceled");
    } else if (item.state === "complete") {
      Object.assign(download, { collecting: true, size: item.bytesReceived });
      this.emit("Relay.collect", { guid: download.guid, path: item.filename });
    } else if (download.cancelled) {
      await chrome.downloads.cancel(item.id);
    }
  }

  /**
   * @param {Download} download
   * @param {"completed" | "canceled"} state
   */
  #end({ guid, size = 0 }, state) {
    if (!this.#running.delete(guid)) return;
    this.emit("Browser.downloadProgress", { guid, state, receivedBytes: size, totalBytes: size });
  }
}
