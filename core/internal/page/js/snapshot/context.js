// Telling apart controls that share a name.

import { surroundings } from "../aria/nearby.js";
import { eachLine } from "./lines.js";

/** @import { Line } from "./lines.js" */

/** Gives a context to controls that share a name and have no row. @param {Line[]} lines */
export function tellApart(lines) {
  /** @type {Map<string, Line[]>} */
  const byName = new Map();
  eachLine(lines, (line, ancestors) => {
    if (line.kind !== "control" || line.states === "scrollable" || ancestors.some((above) => above.kind === "row"))
      return;
    const key = `${line.role} ${line.name}`;
    if (!byName.get(key)?.push(line)) byName.set(key, [line]);
  });
  let left = 300;
  for (const twins of byName.values()) {
    const href = twins[0].el.getAttribute("href");
    if (twins.length < 2 || (href && href !== "#" && twins.every((twin) => twin.el.getAttribute("href") === href)))
      continue;
    for (const twin of twins) if (twin.context === undefined && left-- > 0) twin.context = surroundings(twin.el);
    // A context that all share tells nothing.
    if (twins.every((twin) => twin.context === twins[0].context)) for (const twin of twins) twin.context = "";
  }
}
