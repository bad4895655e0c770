// Runs first in a page's own world, and in workers. To pause a request, Chrome copies its
// whole body several times over. So a large one is announced before it is sent, ruled on
// by that announcement, and then not paused. One that this script misses is paused as usual.
(() => {
  const name = "__PITWALL_BINDING__";
  const LARGE = 1 << 20;
  /** How much of a large text is shown to the human. */
  const START = 1 << 16;
  /** Pitwall answers every second while the human thinks. A longer silence means that it has gone. */
  const SILENCE = 5000;
  /** Cannot be loaded, so a request for it fails as a blocked one does. */
  const NOWHERE = "blob:blocked";
  /** Loads without the network, and not at once, so a request for it can still be aborted. */
  const EMPTY = "data:,";

  /** @type {any} */
  const scope = globalThis;
  const announce = scope[name];
  delete scope[name];
  if (typeof announce !== "function" || typeof scope.fetch !== "function") return;
  const { apply, construct } = Reflect;
  // biome-ignore lint/suspicious/noShadowRestrictedNames: the page may replace the global later
  const { Request, Blob, FormData, URL, URLSearchParams, Promise, XMLHttpRequest } = scope;
  // A worker has no timers yet when this runs.
  const setTimeout = scope.setTimeout ?? ((/** @type {any[]} */ ...args) => scope.setTimeout(...args));
  const clearTimeout = scope.clearTimeout ?? ((/** @type {number} */ id) => scope.clearTimeout(id));
  const { stringify } = JSON;
  const { isView } = ArrayBuffer;

  /** @param {any} owner @param {string} method @param {ProxyHandler<any>["apply"]} trap */
  const wrap = (owner, method, trap) => {
    owner[method] = new Proxy(owner[method], { apply: trap });
  };

  /** @param {any} body @returns {number} */
  const sizeOf = (body) => {
    if (typeof body === "string") return body.length;
    if (body instanceof Blob) return body.size;
    if (!(body instanceof FormData || body instanceof URLSearchParams)) return body?.byteLength ?? 0;
    let size = 0;
    for (const value of body.values()) size += sizeOf(value);
    return size;
  };

  /** What rules can read of a body. @param {any} body */
  const describe = (body) => {
    const text = body instanceof URLSearchParams ? String(body) : (body ?? "");
    if (typeof text !== "string") return { body: "", partial: true };
    return text.length > LARGE ? { body: text.slice(0, START), partial: true } : { body: text, partial: false };
  };

  /** Who waits for a verdict, by the announcement's number. @type {Record<number, (verdict: string) => void>} */
  const waiting = Object.create(null);
  /** How many announced requests are under way, by URL. @type {Record<string, number>} */
  const underWay = Object.create(null);
  let underWayInAll = 0;
  let lastID = 0;
  let pitwallHasGone = false;

  scope.addEventListener(name, (/** @type {CustomEvent} */ { detail }) => {
    pitwallHasGone = false;
    waiting[detail.id]?.(detail.verdict);
  });

  /** The URL as Chrome's patterns see it, or "" if it is not one of the web. @param {unknown} address */
  const resolve = (address) => {
    const url = URL.parse(String(address), scope.document?.baseURI ?? scope.location.href);
    return url?.protocol.startsWith("http") ? url.href.split("#")[0] : "";
  };

  /**
   * While Chrome does not pause a URL, small requests to it have to be announced as well.
   * @param {unknown} address @param {any} body
   */
  const mustAnnounce = (address, body) => {
    if (pitwallHasGone) return false;
    return sizeOf(body) > LARGE ? resolve(address) !== "" : underWayInAll > 0 && resolve(address) in underWay;
  };

  /**
   * Announces a request. Call end when it is over or given up.
   * @param {{method: string, url: string, type?: string}} request @param {any} body
   * @param {(allowed: boolean) => void} proceed
   */
  const ask = (request, body, proceed) => {
    const id = ++lastID;
    let watchdog = 0;
    const stopWaiting = () => {
      clearTimeout(watchdog);
      delete waiting[id];
    };
    /** @param {string} verdict */
    const hear = (verdict) => {
      stopWaiting();
      if (verdict !== "wait") return proceed(verdict !== "block");
      waiting[id] = hear;
      watchdog = setTimeout(() => {
        pitwallHasGone = true;
        hear("go");
      }, SILENCE);
    };
    hear("wait");
    underWay[request.url] = (underWay[request.url] ?? 0) + 1;
    underWayInAll++;
    announce(stringify({ id, ...request, ...describe(body) }));
    return function end() {
      stopWaiting();
      announce(stringify({ id, ended: true }));
      underWayInAll--;
      underWay[request.url] = (underWay[request.url] ?? 1) - 1;
      if (underWay[request.url] === 0) delete underWay[request.url];
    };
  };

  // A Request does not tell how large its body is.
  /** @type {WeakMap<object, unknown>} */
  const bodies = new WeakMap();
  const bodyOf = bodies.get.bind(bodies);
  const keepBody = bodies.set.bind(bodies);
  scope.Request = new Proxy(Request, {
    construct(native, args, subclass) {
      const request = construct(native, args, subclass);
      const body = args[1]?.body ?? bodyOf(args[0]);
      return keepBody(request, body) && request;
    },
  });
  Request.prototype.constructor = scope.Request;
  wrap(Request.prototype, "clone", (native, self, args) => {
    const copy = apply(native, self, args);
    return keepBody(copy, bodyOf(self)) && copy;
  });

  wrap(scope, "fetch", (native, self, args) => {
    const [input, init] = args;
    const body = init?.body ?? bodyOf(input);
    if (!mustAnnounce(input instanceof Request ? input.url : input, body)) return apply(native, self, args);
    let end = () => {};
    return new Promise((/** @type {Function} */ answer, /** @type {Function} */ fail) => {
      const request = construct(Request, args);
      const { method, signal } = request;
      signal.throwIfAborted();
      signal.addEventListener("abort", () => fail(signal.reason));
      const type = request.headers.get("content-type") ?? "";
      end = ask({ method, url: resolve(request.url), type }, body, (allowed) => {
        if (allowed) answer(apply(native, self, [request]));
        else fail(new TypeError("Failed to fetch"));
      });
    }).finally(() => end());
  });

  if (!XMLHttpRequest) return;
  /** @type {WeakMap<object, {method: string, address: unknown, async: boolean, cancel?: () => void}>} */
  const opened = new WeakMap();
  const openingOf = opened.get.bind(opened);
  const keepOpening = opened.set.bind(opened);
  const { open, send } = XMLHttpRequest.prototype;

  /** Gives the page the events of a request, with no network. @param {unknown} xhr @param {string} url */
  const pretendToSend = (xhr, url) => {
    apply(open, xhr, ["POST", url]);
    apply(send, xhr, ["-"]);
  };

  wrap(XMLHttpRequest.prototype, "open", (native, self, args) => {
    const result = apply(native, self, args);
    openingOf(self)?.cancel?.();
    keepOpening(self, { method: String(args[0]).toUpperCase(), address: args[1], async: args.length < 3 || !!args[2] });
    return result;
  });
  wrap(XMLHttpRequest.prototype, "abort", (native, self, args) => {
    const cancel = openingOf(self)?.cancel;
    if (cancel) {
      cancel();
      pretendToSend(self, EMPTY);
    }
    return apply(native, self, args);
  });
  wrap(XMLHttpRequest.prototype, "send", (native, self, args) => {
    const opening = openingOf(self);
    const [body] = args;
    if (!opening?.async || self.readyState !== 1 || !mustAnnounce(opening.address, body))
      return apply(native, self, args);
    // The page may reuse its buffer as soon as send returns.
    const copy = body instanceof ArrayBuffer || isView(body) ? new Blob([body]) : body;
    const end = ask({ method: opening.method, url: resolve(opening.address) }, body, (allowed) => {
      opening.cancel = undefined;
      self.addEventListener("loadend", end, { once: true });
      if (allowed) apply(native, self, [copy]);
      else pretendToSend(self, NOWHERE);
    });
    opening.cancel = () => {
      opening.cancel = undefined;
      end();
    };
    return undefined;
  });
})();
