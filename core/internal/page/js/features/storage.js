// The frame's local and session storage.

import { Refusal } from "../refusal.js";

/**
 * Changes one store, and returns what it then holds.
 * @param {{kind: string, set?: {name: string, value: string}[], remove?: string[]}} request
 */
export function useStorage({ kind, set, remove }) {
  try {
    const store = kind === "session" ? sessionStorage : localStorage;
    for (const name of remove ?? []) store.removeItem(name);
    for (const { name, value } of set ?? []) store.setItem(name, value);
    const names = Array.from({ length: store.length }, (_, i) => store.key(i) ?? "");
    return names.sort().map((name) => ({ name, value: store.getItem(name) }));
  } catch (error) {
    if (error instanceof DOMException && error.name === "QuotaExceededError") throw new Refusal("too_large", "is full");
    throw new Refusal("unsupported", "is not available on this page; navigate to a site first");
  }
}

/**
 * Fills both stores, if this is the top frame of that origin.
 * @param {{origin: string, local: {name: string, value: string}[], session: {name: string, value: string}[]}} request
 */
export function seedStorage({ origin, local, session }) {
  if (window !== top || location.origin !== origin) return;
  useStorage({ kind: "local", set: local });
  useStorage({ kind: "session", set: session });
}
