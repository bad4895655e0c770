// The secret that the isolated world shares with the scripts in the page's own world.

/** Prefixes the events that reach hook.js and probe.js. Each browser gets its own. */
export const TOKEN = "__PITWALL_TOKEN__";
