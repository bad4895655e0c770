// Runs in a page's own world and turns what an agent's script gave into plain
// data: a function is called, a promise awaited, and nodes, errors, maps and
// cycles are written out.

/** @param {unknown} result @param {Element} [el] */
async function plainValue(result, el) {
  const open = new Set();
  /** @param {any} value @returns {unknown} */
  const plain = (value) => {
    if (typeof value === "bigint" || typeof value === "symbol" || typeof value === "function") return String(value);
    if (typeof value === "number" && !Number.isFinite(value)) return String(value);
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Element)
      return value.outerHTML.length > 300 ? `${value.outerHTML.slice(0, 300)}…` : value.outerHTML;
    if (value instanceof Node) return value.nodeValue ?? value.nodeName;
    if (value instanceof Error || value instanceof RegExp || value === window) return String(value);
    if (open.has(value)) return "[circular]";
    if (open.size > 100) return "[too deep]";
    open.add(value);
    let data;
    if (typeof value.toJSON === "function") data = plain(value.toJSON());
    else if (value instanceof Map) data = plain(Object.fromEntries(value));
    else if (Symbol.iterator in value) data = Array.from(value, plain);
    else data = Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
    open.delete(value);
    return data;
  };
  return plain(await (typeof result === "function" ? result.call(el, el) : result));
}
