// Runs first in a page's own world. It counts the timers, frames, requests and
// messages that an action starts, and ignores what background work starts, so
// that settling waits for the first and never for the second.

import { TOKEN } from "../token.js";

const LONGEST_TIMER = 300;
const LONGEST_CHAIN = 3;
const BACKGROUND = Infinity;
const { apply, construct } = Reflect;
const listen = EventTarget.prototype.addEventListener;
const dispatch = EventTarget.prototype.dispatchEvent;
const then = Promise.prototype.then;
const Signal = CustomEvent;
// Copies, since the page may replace the built-in ones.
const { create, getOwnPropertyDescriptors, setPrototypeOf } = Object;
const [mapMethods, weakMethods, listMethods] = [Map, WeakMap, Array].map(({ prototype }) =>
  create(null, getOwnPropertyDescriptors(/** @type {object} */ (prototype))),
);

// Loading a document counts as the first action.
let action = 0;
let busy = 0;
/** How many timers lie between the action and the running code. It stays set through promise callbacks. */
let chain = 0;
/** Timers of this action that are too long to wait for, by id. @type {Map<unknown, number>} */
const later = setPrototypeOf(new Map(), mapMethods);

/** @param {string} type @param {string} [detail] */
const signal = (type, detail) => apply(dispatch, window, [new Signal(`${TOKEN}:${type}`, { detail })]);

/** @typedef {{enter: () => void, end: () => void}} Work */

/** Starts a piece of work. @param {number} links How much longer it makes the chain. @returns {Work} */
const start = (links) => {
  const [owner, length] = [action, chain + links];
  let counted = length <= LONGEST_CHAIN;
  if (counted) busy++;
  return {
    enter() {
      chain = owner === action ? length : BACKGROUND;
    },
    end() {
      if (counted && owner === action && --busy === 0) signal("idle");
      counted = false;
    },
  };
};

/** @param {Function} callback @param {Work} work @param {() => void} [forget] */
const tracked = (callback, work, forget) =>
  /** @this {unknown} @param {unknown[]} args */
  function (...args) {
    forget?.();
    work.enter();
    try {
      return apply(callback, this, args);
    } finally {
      work.end();
    }
  };

/** A proxy keeps the name, length and native look. @param {any} owner @param {string} name @param {ProxyHandler<any>["apply"]} trap */
const wrap = (owner, name, trap) => {
  if (typeof owner[name] === "function") owner[name] = new Proxy(owner[name], { apply: trap });
};

/** @param {string} schedule @param {string[]} cancels @param {(ms: number) => number} links */
const wrapScheduler = (schedule, cancels, links) => {
  /** @type {Map<unknown, Work>} */
  const waiting = setPrototypeOf(new Map(), mapMethods);
  wrap(window, schedule, (native, self, args) => {
    if (typeof args[0] !== "function") return apply(native, self, args);
    const ms = +args[1] || 0;
    const work = start(links(ms));
    args[0] = tracked(args[0], work, () => waiting.delete(id) && later.delete(id));
    const id = apply(native, self, args);
    waiting.set(id, work);
    if (schedule === "setTimeout" && chain < LONGEST_CHAIN && ms > LONGEST_TIMER && ms <= 2000) later.set(id, ms);
    return id;
  });
  for (const cancel of cancels) {
    wrap(window, cancel, (native, self, args) => {
      waiting.get(args[0])?.end();
      if (waiting.delete(args[0])) later.delete(args[0]);
      return apply(native, self, args);
    });
  }
};
wrapScheduler("setTimeout", ["clearTimeout", "clearInterval"], (ms) => (ms > LONGEST_TIMER ? BACKGROUND : 1));
wrapScheduler("requestAnimationFrame", ["cancelAnimationFrame"], () => 1);
wrap(window, "setInterval", (native, self, args) => {
  if (typeof args[0] === "function") args[0] = tracked(args[0], start(BACKGROUND));
  return apply(native, self, args);
});

/** @param {Promise<unknown>} promise @param {(value: any) => void} [peek] */
const follow = (promise, peek) => {
  const work = start(0);
  const pass = tracked((/** @type {unknown} */ value) => {
    peek?.(value);
    return value;
  }, work);
  const fail = tracked((/** @type {unknown} */ error) => {
    throw error;
  }, work);
  return apply(then, promise, [pass, fail]);
};
const { clone, arrayBuffer } = Response.prototype;
/** Chrome only has a body to show once someone has read it. @param {Response} response */
const readFailure = (response) => {
  if (response.status >= 400) apply(then, apply(arrayBuffer, apply(clone, response, []), []), [undefined, () => {}]);
};
wrap(window, "fetch", (native, self, args) => follow(apply(native, self, args), readFailure));
for (const read of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"]) {
  wrap(Response.prototype, read, (native, self, args) => follow(apply(native, self, args)));
}
wrap(XMLHttpRequest.prototype, "send", (native, self, args) => {
  const work = start(0);
  apply(listen, self, ["readystatechange", work.enter, true]);
  apply(listen, self, ["loadend", work.end, { once: true }]);
  try {
    return apply(native, self, args);
  } catch (error) {
    work.end();
    throw error;
  }
});

// React schedules its renders through a MessageChannel, so the cause must cross it.
/** @type {WeakMap<MessagePort, MessagePort>} */
const peers = setPrototypeOf(new WeakMap(), weakMethods);
/** @type {WeakMap<MessagePort, Work[]>} */
const inboxes = setPrototypeOf(new WeakMap(), weakMethods);
window.MessageChannel = new Proxy(MessageChannel, {
  construct(native, args, subclass) {
    const channel = construct(native, args, subclass);
    peers.set(channel.port1, channel.port2).set(channel.port2, channel.port1);
    return channel;
  },
});
wrap(MessagePort.prototype, "postMessage", (native, self, args) => {
  const result = apply(native, self, args);
  const peer = peers.get(self);
  if (peer?.onmessage) {
    if (!inboxes.has(peer)) {
      inboxes.set(peer, setPrototypeOf([], listMethods));
      const { onmessage } = peer;
      // Listeners run in the order they were added, and ours must come first.
      peer.onmessage = null;
      apply(listen, peer, ["message", () => tracked(() => {}, inboxes.get(peer)?.shift() ?? start(BACKGROUND))()]);
      peer.onmessage = onmessage;
    }
    inboxes.get(peer)?.push(start(0));
  }
  return result;
});

/** @param {string} type @param {() => void} listener */
const on = (type, listener) => apply(listen, window, [type, listener, { capture: true, passive: true }]);
const fromInput = () => {
  chain = 0;
};
Reflect.set(fromInput, TOKEN, true); // tells probe.js that it is not the page's
const inputs = "pointermove pointerdown pointerup click keydown keyup input change focusin wheel scroll drop popstate";
for (const type of [...inputs.split(" "), "DOMContentLoaded"]) on(type, fromInput);
on(`${TOKEN}:begin`, () => {
  action++;
  busy = 0;
  later.clear();
  fromInput();
});
on(`${TOKEN}:ask`, () => {
  let soonest = 0;
  later.forEach((ms) => {
    if (!soonest || ms < soonest) soonest = ms;
  });
  signal("answer", `${busy} ${soonest}`);
});
