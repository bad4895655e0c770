// Widgets made of ARIA roles, which take a value only through keys and clicks.

import { nameOf } from "../aria/names.js";
import { borrowedName } from "../aria/nearby.js";
import { roleOf } from "../aria/roles.js";
import { shownValue, statesOf } from "../aria/states.js";
import { byID, elementsByID } from "../dom/ids.js";
import { parentOf } from "../dom/tree.js";
import { isShown } from "../dom/view.js";
import { Refusal } from "../refusal.js";
import { describe } from "../target/describe.js";
import { clip, tidy } from "../text.js";

/** @param {{id: number}} request */
export function readStepper({ id }) {
  const el = byID(id);
  const [now, min, max] = ["now", "min", "max"].map((part) =>
    Number.parseFloat(el.getAttribute(`aria-value${part}`) ?? ""),
  );
  return { now, min, max }; // NaN crosses as null
}

/** The radios in a group. @param {Element} el */
export function radiosIn(el) {
  return [...el.querySelectorAll("input[type=radio],[role=radio]")];
}

/** @param {{id: number, name: string}} request */
export function radioNamed({ id, name }) {
  const radios = radiosIn(byID(id));
  const names = radios.map((radio) => nameOf(radio, "radio") || borrowedName(radio));
  const radio =
    radios[names.findIndex((label) => label.toLowerCase() === tidy(name).toLowerCase())] ??
    radios.find((candidate) => candidate.getAttribute("value") === name);
  if (radio) return describe(radio);
  const listed = names.slice(0, 20).map((label) => JSON.stringify(clip(label, 40)));
  throw new Refusal("not_found", `has no choice ${JSON.stringify(name)}, but ${listed.join(", ")}`);
}

/**
 * What a custom select and one of its options show. If a click leaves this as it was, nothing was chosen.
 * @param {{id: number, option: number}} request
 */
export function choiceState({ id, option }) {
  const [el, item] = [id, option].map((key) => elementsByID.get(key)?.deref());
  if (!el?.isConnected || !item?.isConnected || !isShown(item) || /\b(selected|checked)\b/.test(statesOf(item)))
    return "";
  const around = /** @type {HTMLElement} */ (parentOf(el) ?? el);
  return JSON.stringify([shownValue(el, roleOf(el)), statesOf(el), item.outerHTML, around.innerText]);
}
