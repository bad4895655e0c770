import assert from "node:assert/strict";
import { test } from "node:test";
import { startedSince } from "./timeline.js";

test("an animation of the action's own frame is the action's, however its start was rounded", () => {
  for (const startTime of [116.7 - 3e-14, 116.7, 116.702, 133.4, null]) {
    assert.equal(startedSince({ startTime }, 116.7), true, `start ${startTime}`);
  }
});

test("an animation of an earlier frame is not, even at 240 frames a second", () => {
  for (const startTime of [0, 100, 112.5]) {
    assert.equal(startedSince({ startTime }, 116.7), false, `start ${startTime}`);
  }
});
