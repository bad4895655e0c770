// Stopping a page that keeps itself busy.

/** Cancels all of the page's timers and animation frames, whose ids count up for all worlds together. */
export function clearTimers() {
  for (let id = setTimeout(() => {}); id > 0; id--) clearTimeout(id);
  for (let id = requestAnimationFrame(() => {}); id > 0; id--) cancelAnimationFrame(id);
}
