// Copies a logged object as plain data, three levels deep and in bounded size. It runs no getter.
/** @this {object} */
// biome-ignore lint/correctness/noUnusedVariables: Chrome calls this function on the object
function copyLogged() {
  const LEVELS = 3;
  const MOST_ENTRIES = 30;
  const LONGEST_TEXT = 300;
  /** About how many more characters the copy may take. */
  let room = 4000;

  /** @param {string} whole */
  const text = (whole) => {
    const start = whole.length > LONGEST_TEXT ? `${whole.slice(0, LONGEST_TEXT)}…` : whole;
    room -= start.length;
    return start.toWellFormed();
  };

  /** @param {any} object @returns {Generator<[string, unknown]>} */
  function* entriesOf(object) {
    if (object instanceof Map) {
      for (const [key, value] of object) yield [typeof key === "object" ? "(object)" : String(key), value];
    } else if (isList(object)) {
      for (const value of object) yield ["", value];
    } else {
      for (const key of Object.keys(object)) {
        const property = Object.getOwnPropertyDescriptor(object, key);
        yield [key, property?.get ? "(getter)" : property?.value];
      }
    }
  }

  /** @param {any} object @returns {boolean} */
  const isList = (object) =>
    Array.isArray(object) || object instanceof Set || (ArrayBuffer.isView(object) && Symbol.iterator in object);

  /** @param {any} value @param {number} level @returns {unknown} */
  const copy = (value, level) => {
    room -= 8;
    if (value === null || typeof value === "boolean" || Number.isFinite(value)) return value;
    if (typeof value === "function") return text(`(function ${value.name})`);
    if (globalThis.Node && value instanceof Node) return text(`<${value.nodeName.toLowerCase()}>`);
    if (value instanceof Date) return value.toJSON();
    const isText =
      typeof value !== "object" || value instanceof Error || value instanceof RegExp || value instanceof URL;
    if (isText) return text(String(value));
    if (level > LEVELS) return isList(value) ? "[…]" : "{…}";
    const entries = [];
    for (const [key, item] of entriesOf(value)) {
      if (entries.length === MOST_ENTRIES || room < 0) {
        entries.push(["…", "…"]);
        break;
      }
      // A list of records is one level, or its records would be lost in most real data.
      const isRecord = isList(value) && !isList(item);
      entries.push([text(key), copy(item, isRecord ? level : level + 1)]);
    }
    return isList(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  };
  return copy(this, 1);
}
