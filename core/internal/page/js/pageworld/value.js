// Runs in a page's own world and turns what an agent's script gave into plain
// data: a function is called, a promise awaited, and nodes, errors, maps and
// cycles are written out. It calls as few built-ins as it can, since the page
// may have replaced them.

/**
 * @param {unknown} result
 * @param {Element} [el]
 */
export async function plainValue(result, el) {
  /** @type {any} */
  const blank = {};
  /** @type {unknown[]} */
  const open = [];
  /**
   * @param {any} value
   * @param {number} depth
   * @returns {unknown}
   */
  const plain = (value, depth) => {
    if (typeof value === "symbol") return `Symbol(${value.description ?? ""})`;
    if (typeof value === "bigint" || typeof value === "function") return `${value}`;
    if (typeof value === "number" && value - value !== 0) return `${value}`;
    if (typeof value !== "object" || value === null) return value;
    if (value === window) return "[object Window]";
    if (typeof value.nodeType === "number" && "ownerDocument" in value) {
      const html = value.outerHTML ?? value.nodeValue ?? value.nodeName;
      return value.nodeType === 1 && html.length > 300 ? `${html.slice(0, 300)}…` : html;
    }
    if (value instanceof Error || value instanceof /./.constructor) return `${value}`;
    for (let i = 0; i < depth; i++) if (open[i] === value) return "[circular]";
    if (depth > 100) return "[too deep]";
    open[depth] = value;
    return contents(value, depth + 1);
  };
  /**
   * @param {any} value
   * @param {number} depth
   */
  const contents = (value, depth) => {
    const list = [];
    if (value instanceof open.constructor) {
      const items = /** @type {unknown[]} */ (value);
      for (let i = 0; i < items.length; i++) list[i] = plain(items[i], depth);
      return list;
    }
    if (typeof value.toJSON === "function" && value.toJSON !== blank.toJSON) return plain(value.toJSON(), depth);
    const isMap = value[Symbol.toStringTag] === "Map";
    if (!isMap && Symbol.iterator in value) {
      for (const item of value) list[list.length] = plain(item, depth);
      return list;
    }
    const data = { __proto__: null, ...value };
    if (isMap) for (const entry of value) data[entry[0]] = entry[1];
    for (const key in data) data[key] = plain(data[key], depth);
    return data;
  };
  return plain(await (typeof result !== "function" ? result : el ? result.call(el, el) : result()), 0);
}
