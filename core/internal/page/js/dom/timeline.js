// Times on the document's timeline, which moves a frame at a time.

/** In ms. Chrome rounds an animation's start and the timeline's time apart, so one moment can read as two. */
const CLOCK_ERROR = 1;

/**
 * Whether an animation began in the frame of that time or later, or still waits for its first frame.
 * @param {Animation} animation
 * @param {number} time
 */
export function startedSince(animation, time) {
  return Number(animation.startTime ?? Infinity) > time - CLOCK_ERROR;
}
