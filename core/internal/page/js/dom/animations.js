// Animations that are worth waiting for.

import { climb } from "./tree.js";

export const MOVING_PROPERTY =
  /transform|translate|scale|rotate|left|right|top|bottom|inset|margin|width|height|grid|flex/i;

/** Whether an animation will end, and changes properties that match. @param {Animation} animation @param {RegExp} properties */
export function animates(animation, properties) {
  const { effect } = animation;
  if (animation.playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
  if (animation.timeline !== document.timeline || effect.getComputedTiming().endTime === Infinity) return false;
  return effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => properties.test(name)));
}

/** @param {Element} el */
export function isMoving(el) {
  return climb(el, (at) => at.getAnimations().some((animation) => animates(animation, MOVING_PROPERTY))) !== null;
}
