// Why something happened in a page. A cause is the id of one of the agent's calls,
// which is above zero, or one of the numbers below. page/cause.go has the same ones.

/** The page's own recurring work, such as an interval. */
export const BACKGROUND = -2;
/** Work that the hook cannot follow, such as a WebSocket message. */
export const UNKNOWN = -1;
/** What loading the document started. */
export const LOAD = 0;

/**
 * The cause to report of something that has two. The latest call comes first, so that the background never hides
 * what a call did.
 * @param {number | undefined} a
 * @param {number | undefined} b
 */
export function strongerCause(a, b) {
  if (a === undefined) return b;
  return b === undefined || a > b ? a : b;
}
