// Keys for what is not a field: sheets, terminals and games that are drawn on a canvas.

import { takesText } from "../aria/fields.js";
import { isControl } from "../aria/roles.js";
import { byID } from "../dom/ids.js";
import { queryAll } from "../dom/mutations.js";
import { within } from "../dom/tree.js";
import { focused } from "../dom/view.js";
import { delay, nextFrame, nextTask } from "../dom/wait.js";
import { isProxyField } from "./field.js";

/** Long enough for a game that looks at the keyboard 20 times a second. */
const GAME_TICK_MS = 60;

/**
 * Sends the keys to a surface, or to the page if the surface takes no focus. A hidden field that has the focus
 * keeps it, since that is how many such surfaces hear text. It says whether the keys now go to a field.
 * @param {{id: number}} request
 */
export function focusSurface({ id }) {
  const el = byID(id);
  const isHiddenField = () => {
    const active = focused();
    return takesText(active) && isProxyField(active);
  };
  if (isHiddenField()) return true;
  const holder = el.closest("[tabindex]");
  if (holder instanceof HTMLElement && (holder === el || !isControl(holder))) holder.focus();
  if (isHiddenField()) return true;
  const active = focused();
  if (active instanceof HTMLElement && !within(el, active)) active.blur();
  return false;
}

/** Waits until a page that polls the keyboard has seen it as it is now. */
export async function letKeysBePolled() {
  await nextTask(); // the next key event would overtake a task that the last has queued, such as sending a form
  if (takesText(focused())) return;
  await nextFrame();
  if (queryAll("canvas").length) await delay(GAME_TICK_MS);
}
