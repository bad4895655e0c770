// Animations that are worth waiting for.

import { isControl } from "../aria/roles.js";
import { allRoots } from "./mutations.js";
import { startedSince } from "./timeline.js";
import { climb, pathOf } from "./tree.js";

const MOVING_PROPERTY = /transform|translate|scale|rotate|left|right|top|bottom|inset|margin|width|height|grid|flex/i;
const VISIBLE_PROPERTY = new RegExp(`${MOVING_PROPERTY.source}|opacity|visibility|display|clip`, "i");
/** The most pixels that an icon measures. */
const ICON_SIZE = 48;

/**
 * Whether an animation will end, and changes properties that match.
 * @param {Animation} animation
 * @param {RegExp} properties
 */
function animates(animation, properties) {
  const { effect } = animation;
  if (animation.playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
  if (animation.timeline !== document.timeline || effect.getComputedTiming().endTime === Infinity) return false;
  return effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => properties.test(name)));
}

/**
 * Whether an animation is moving el, or something around it.
 * @param {Element} el
 */
export function isMoving(el) {
  return pathOf(el).some((at) => at.getAnimations().some((animation) => animates(animation, MOVING_PROPERTY)));
}

/**
 * Whether an animation that began after a time on the document's timeline reveals, hides or moves content.
 * @param {number} time
 */
export function isAnimatingSince(time) {
  return allRoots().some((root) => root.getAnimations().some((animation) => changesContent(animation, time)));
}

/**
 * @param {Animation} animation
 * @param {number} since
 */
function changesContent(animation, since) {
  if (!animates(animation, VISIBLE_PROPERTY) || !startedSince(animation, since)) return false;
  // Ripples, icons, and controls that react to the pointer, show nothing new.
  const { target, pseudoElement } = /** @type {KeyframeEffect} */ (animation.effect);
  if (!target || pseudoElement || climb(target, isControl)) return false;
  if (target.textContent?.trim()) return true;
  return target.firstElementChild !== null && !isIcon(target);
}

/**
 * What el holds counts too, since a wrapper may have no size of its own.
 * @param {Element} el
 */
function isIcon(el) {
  const parts = [el, ...el.querySelectorAll("*")];
  return parts.every((part) => longestSide(part) <= ICON_SIZE) && parts.some(longestSide);
}

/** @param {Element} el */
function longestSide(el) {
  const { width, height } = el.getBoundingClientRect();
  return Math.max(width, height);
}
