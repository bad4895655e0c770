import assert from "node:assert/strict";
import { test } from "node:test";
import { BACKGROUND, strongerCause, UNKNOWN } from "./causes.js";

test("the latest call is the stronger cause, and the background the weakest", () => {
  assert.equal(strongerCause(3, 7), 7);
  assert.equal(strongerCause(BACKGROUND, UNKNOWN), UNKNOWN);
  assert.equal(strongerCause(undefined, BACKGROUND), BACKGROUND);
  assert.equal(strongerCause(4, undefined), 4);
});
