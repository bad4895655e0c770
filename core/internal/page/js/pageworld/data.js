// Runs in a page's own world, and stores a value that the agent has sent.

/**
 * @param {string[]} parts The value's bytes, in base64.
 * @param {{key: string, kind: string, size: number}} request
 */
export function storePageData(parts, { key, kind, size }) {
  const store = Reflect.get(globalThis, "pitwallData") ?? Object.create(null);
  store[key] = valueOfBytes(joinParts(parts, size), kind);
  Reflect.set(globalThis, "pitwallData", store);
}

/**
 * @param {string[]} parts
 * @param {number} size
 */
function joinParts(parts, size) {
  const bytes = new Uint8Array(size);
  let offset = 0;
  for (const part of parts) {
    const decoded = atob(part);
    for (let i = 0; i < decoded.length; i++) bytes[offset + i] = decoded.charCodeAt(i);
    offset += decoded.length;
  }
  return bytes;
}

/**
 * @param {Uint8Array} bytes
 * @param {string} kind
 */
function valueOfBytes(bytes, kind) {
  if (kind === "binary") return bytes;
  const text = new TextDecoder().decode(bytes);
  return kind === "json" ? JSON.parse(text) : text;
}
