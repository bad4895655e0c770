// Follows requests and the reading of their bodies.

import { invoke, listen, then, wrap } from "./natives.js";
import { invokeNamingCause } from "./origin.js";
import { startWork, tracked } from "./work.js";

const { clone, arrayBuffer } = Response.prototype;

/**
 * Counts a promise as work.
 * @param {Promise<unknown>} promise
 * @param {(value: any) => void} [peek]
 */
function followPromise(promise, peek) {
  const work = startWork(0);
  /** @param {unknown} value */
  const pass = (value) => {
    peek?.(value);
    return value;
  };
  /** @param {unknown} error */
  const fail = (error) => {
    throw error;
  };
  return then(promise, tracked(pass, work), tracked(fail, work));
}

/**
 * Chrome only has a body to show once someone has read it.
 * @param {Response} response
 */
function readIfFailed(response) {
  if (response.status < 400) return;
  const copy = invoke(clone, response, []);
  then(invoke(arrayBuffer, copy, []), undefined, () => {});
}

export function followRequests() {
  wrap(window, "fetch", (native, self, args) => followPromise(invokeNamingCause(native, self, args), readIfFailed));
  for (const method of ["json", "text", "blob", "arrayBuffer", "bytes", "formData"]) {
    wrap(Response.prototype, method, (native, self, args) => followPromise(invoke(native, self, args)));
  }
  wrap(XMLHttpRequest.prototype, "send", (native, self, args) => {
    const work = startWork(0);
    listen(self, "readystatechange", work.enter, true);
    listen(self, "loadend", work.end, { once: true });
    try {
      return invokeNamingCause(native, self, args);
    } catch (error) {
      work.end();
      throw error;
    }
  });
  wrap(Navigator.prototype, "sendBeacon", invokeNamingCause);
}
