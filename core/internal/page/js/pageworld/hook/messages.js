// Follows messages through a MessageChannel, which is how React schedules its renders.

import { invoke, listen, safeArray, safeWeakMap, wrap, wrapConstructor } from "./natives.js";
import { NOT_AWAITED, startWork } from "./work.js";

/** @import { Work } from "./work.js" */

/**
 * The other end of each port.
 * @type {WeakMap<MessagePort, MessagePort>}
 */
const peers = safeWeakMap();
/**
 * The messages on their way to each port.
 * @type {WeakMap<MessagePort, Work[]>}
 */
const inboxes = safeWeakMap();

/** @param {MessagePort} port */
function inboxOf(port) {
  const known = inboxes.get(port);
  if (known) return known;
  /** @type {Work[]} */
  const inbox = safeArray();
  inboxes.set(port, inbox);
  const receive = () => {
    const work = inbox.shift() ?? startWork(NOT_AWAITED);
    work.enter();
    work.end();
  };
  // Listeners run in the order they were added, and ours must come first.
  const { onmessage } = port;
  port.onmessage = null;
  listen(port, "message", receive, false);
  port.onmessage = onmessage;
  return inbox;
}

export function followMessages() {
  wrapConstructor("MessageChannel", ({ port1, port2 }) => {
    peers.set(port1, port2);
    peers.set(port2, port1);
  });
  wrap(MessagePort.prototype, "postMessage", (native, self, args) => {
    const result = invoke(native, self, args);
    const peer = peers.get(self);
    if (peer?.onmessage) inboxOf(peer).push(startWork(0));
    return result;
  });
}
