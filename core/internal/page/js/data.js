/**
 * Runs in the page's own world, on the base64 parts of a value.
 * @this {string[]}
 * @param {{key: string, kind: string, size: number}} request
 */
// biome-ignore lint/correctness/noUnusedVariables: Chrome calls this file as one function.
function storePageData({ key, kind, size }) {
  const bytes = new Uint8Array(size);
  let at = 0;
  for (const part of this) {
    const decoded = atob(part);
    for (let i = 0; i < decoded.length; i++) bytes[at++] = decoded.charCodeAt(i);
  }
  const text = () => new TextDecoder().decode(bytes);
  const store = Reflect.get(window, "pitwallData") ?? Object.create(null);
  store[key] = kind === "binary" ? bytes : kind === "json" ? JSON.parse(text()) : text();
  Reflect.set(window, "pitwallData", store);
}
