// Copies of the built-ins that the hook uses, taken before the page can replace them.

import { TOKEN } from "../../token.js";

const { apply, construct } = Reflect;
const { create, getOwnPropertyDescriptors, setPrototypeOf } = Object;
const nativeListen = EventTarget.prototype.addEventListener;
const nativeDispatch = EventTarget.prototype.dispatchEvent;
const nativeThen = Promise.prototype.then;
const lastingTarget = performance;
const NativeCustomEvent = CustomEvent;
const mapMethods = create(null, getOwnPropertyDescriptors(Map.prototype));
const weakMapMethods = create(null, getOwnPropertyDescriptors(WeakMap.prototype));
const arrayMethods = create(null, getOwnPropertyDescriptors(/** @type {object} */ (Array.prototype)));

/**
 * @param {Function} fn
 * @param {unknown} self
 * @param {unknown[]} args
 * @returns {any}
 */
export function invoke(fn, self, args) {
  return apply(fn, self, args);
}

/**
 * @template K, V
 * @returns {Map<K, V>}
 */
export function safeMap() {
  return setPrototypeOf(new Map(), mapMethods);
}

/**
 * @template {object} K
 * @template V
 * @returns {WeakMap<K, V>}
 */
export function safeWeakMap() {
  return setPrototypeOf(new WeakMap(), weakMapMethods);
}

/**
 * @template T
 * @returns {T[]}
 */
export function safeArray() {
  return setPrototypeOf([], arrayMethods);
}

/**
 * @param {EventTarget} target
 * @param {string} type
 * @param {(event: any) => void} listener
 * @param {boolean | AddEventListenerOptions} options
 */
export function listen(target, type, listener, options) {
  apply(nativeListen, target, [type, listener, options]);
}

/**
 * @param {Promise<unknown>} promise
 * @param {Function | undefined} onValue
 * @param {Function} onError
 */
export function then(promise, onValue, onError) {
  return apply(nativeThen, promise, [onValue, onError]);
}

/**
 * Sends the isolated world an event.
 * @param {string} type
 * @param {string} [detail]
 */
export function signal(type, detail) {
  apply(nativeDispatch, window, [new NativeCustomEvent(`${TOKEN}:${type}`, { detail })]);
}

/**
 * Asks the isolated world a question, to which it says yes by cancelling the event. The event is not sent to the
 * window, whose listeners document.open() drops: a popup that is written to may print before anyone listens again.
 * @param {string} type
 * @param {string} detail
 */
export function ask(type, detail) {
  return !apply(nativeDispatch, lastingTarget, [
    new NativeCustomEvent(`${TOKEN}:${type}`, { detail, cancelable: true }),
  ]);
}

/**
 * Routes the calls of a method through trap. A proxy keeps the method's name, length and native look.
 * @param {any} owner
 * @param {string} name
 * @param {ProxyHandler<any>["apply"]} trap
 */
export function wrap(owner, name, trap) {
  if (typeof owner[name] === "function") owner[name] = new Proxy(owner[name], { apply: trap });
}

/**
 * Shows onMade each object that a global class makes.
 * @param {string} name
 * @param {(made: any) => void} onMade
 */
export function wrapConstructor(name, onMade) {
  const globals = /** @type {any} */ (window);
  globals[name] = new Proxy(globals[name], {
    construct(native, args, subclass) {
      const made = /** @type {object} */ (construct(native, args, subclass));
      onMade(made);
      return made;
    },
  });
}
