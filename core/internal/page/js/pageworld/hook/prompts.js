// The browser's own prompts are no part of the page. An agent can neither see nor answer them, and they swallow its
// input. While one drives, they are reported and not shown. features/prompts.js is the other end.

import { ask, invoke, safeMap, then, wrap } from "./natives.js";

const NativePromise = Promise;
const NativeException = DOMException;
const { permissions } = navigator;
const queryPermission = globalThis.Permissions?.prototype.query;

function isHeld() {
  return ask("prompt", "");
}

/** @param {string} kind */
function report(kind) {
  return ask("prompt", kind);
}

/**
 * Calls dismissed if Chrome would now prompt for a permission, and proceed if that is settled.
 * @param {string} name
 * @param {() => unknown} proceed
 * @param {() => unknown} dismissed
 */
function unlessPrompting(name, proceed, dismissed) {
  /** @param {PermissionStatus} status */
  const decide = ({ state }) => (state === "prompt" && report(name) ? dismissed() : proceed());
  return then(invoke(queryPermission, permissions, [{ name }]), decide, proceed);
}

function refusal() {
  return new NativePromise((_, reject) => reject(new NativeException("Permission dismissed", "NotAllowedError")));
}

/**
 * Wraps a method that asks for a permission and returns a promise.
 * @param {any} owner
 * @param {string} method
 * @param {(args: any[]) => string} permissionFor
 * @param {(args: any[]) => unknown} dismissed
 */
function holdPermission(owner, method, permissionFor, dismissed = refusal) {
  if (!owner) return;
  wrap(owner, method, (native, self, args) => {
    const proceed = () => invoke(native, self, args);
    return isHeld() ? unlessPrompting(permissionFor(args), proceed, () => dismissed(args)) : proceed();
  });
}

/**
 * Wraps a method that opens a chooser of the browser's every time.
 * @param {string} className
 * @param {string} method
 * @param {string} kind
 */
function holdChooser(className, method, kind) {
  const owner = prototypeOf(className);
  if (owner) wrap(owner, method, (native, self, args) => (report(kind) ? refusal() : invoke(native, self, args)));
}

/**
 * Many of these exist only in secure contexts.
 * @param {string} className
 */
function prototypeOf(className) {
  return Reflect.get(globalThis, className)?.prototype;
}

function holdLocation() {
  const owner = prototypeOf("Geolocation");
  const error = {
    code: 1,
    message: "User denied Geolocation",
    PERMISSION_DENIED: 1,
    POSITION_UNAVAILABLE: 2,
    TIMEOUT: 3,
  };
  /**
   * A watch needs its id at once, so it gets a negative one that stands for Chrome's.
   * @type {Map<number, number>}
   */
  const watches = safeMap();
  let lastWatch = 0;
  wrap(owner, "getCurrentPosition", (native, self, args) => {
    const proceed = () => invoke(native, self, args);
    if (!isHeld()) return proceed();
    unlessPrompting("geolocation", proceed, () => args[1]?.(error));
    return undefined;
  });
  wrap(owner, "watchPosition", (native, self, args) => {
    if (!isHeld()) return invoke(native, self, args);
    const id = --lastWatch;
    watches.set(id, 0);
    const proceed = () => watches.has(id) && watches.set(id, invoke(native, self, args));
    unlessPrompting("geolocation", proceed, () => watches.has(id) && args[1]?.(error));
    return id;
  });
  wrap(owner, "clearWatch", (native, self, args) => {
    const id = watches.get(args[0]) ?? args[0];
    watches.delete(args[0]);
    return invoke(native, self, [id]);
  });
}

/** Chrome itself is told to show no sheet for a passkey. One offered through autofill opens none. */
function reportPasskeys() {
  const owner = prototypeOf("CredentialsContainer");
  if (!owner) return;
  for (const method of ["get", "create"]) {
    wrap(owner, method, (native, self, args) => {
      if (args[0]?.publicKey && args[0].mediation !== "conditional") report("passkey");
      return invoke(native, self, args);
    });
  }
}

/** @param {any[]} args */
function leaveUndecided(args) {
  args[0]?.("default");
  return "default";
}

export function holdPrompts() {
  wrap(window, "print", (native, self, args) => (report("print") ? undefined : invoke(native, self, args)));
  reportPasskeys();
  holdLocation();
  holdPermission(globalThis.Notification, "requestPermission", () => "notifications", leaveUndecided);
  holdPermission(prototypeOf("PushManager"), "subscribe", () => "notifications");
  holdPermission(prototypeOf("MediaDevices"), "getUserMedia", (args) => (args[0]?.video ? "camera" : "microphone"));
  holdPermission(prototypeOf("Clipboard"), "read", () => "clipboard-read");
  holdPermission(prototypeOf("Clipboard"), "readText", () => "clipboard-read");
  holdPermission(Navigator.prototype, "requestMIDIAccess", () => "midi");
  holdChooser("MediaDevices", "getDisplayMedia", "screen-sharing");
  holdChooser("Bluetooth", "requestDevice", "bluetooth");
  holdChooser("USB", "requestDevice", "usb");
  holdChooser("HID", "requestDevice", "hid");
  holdChooser("Serial", "requestPort", "serial");
}
