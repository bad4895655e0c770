export const KEPT_OUT = "Chrome keeps extensions out of chrome:// pages, the Web Store and other extensions' pages.";

/** @param {string} reason */
export const unsupported = (reason) => new Error(`unsupported: ${reason}`);

/**
 * Turns a failure of an extension API into a CDP error.
 * @param {unknown} error
 * @returns {{code: number, message: string}}
 */
export function asProtocolError(error) {
  let message = error instanceof Error ? error.message : String(error);
  let code = -32000;
  // chrome.debugger hands the protocol's own errors over as JSON.
  if (message.startsWith('{"')) ({ code, message } = JSON.parse(message));
  if (/^Cannot (access|attach to)|cannot be scripted|^Navigating to a URL with a privileged/.test(message)) {
    message = `unsupported: ${KEPT_OUT} (${message})`;
  } else if (message.startsWith("Another debugger")) {
    message = "unsupported: DevTools or another debugger has this tab; close it and try again.";
  } else if (message === "Not allowed") {
    message = "unsupported: Chrome does not let an extension do this.";
  } else if (/^(Detached while handling|Debugger is not attached|No tab with)/.test(message)) {
    message = "Target closed";
  }
  return { code, message };
}
