// Runs in a page's own world, on the base64 parts of a value.

/** @param {string[]} parts @param {{key: string, kind: string, size: number}} request */
export function storePageData(parts, { key, kind, size }) {
  const bytes = new Uint8Array(size);
  let at = 0;
  for (const part of parts) {
    const decoded = atob(part);
    for (let i = 0; i < decoded.length; i++) bytes[at++] = decoded.charCodeAt(i);
  }
  const text = () => new TextDecoder().decode(bytes);
  const store = Reflect.get(window, "pitwallData") ?? Object.create(null);
  store[key] = kind === "binary" ? bytes : kind === "json" ? JSON.parse(text()) : text();
  Reflect.set(window, "pitwallData", store);
}
