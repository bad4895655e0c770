import assert from "node:assert/strict";
import { test } from "node:test";
import { clipsEverything, hasPiece, hostSelector, unnest } from "./css.js";

test("hasPiece wants the whole name", () => {
  assert.ok(hasPiece(".done-ish, li.done > a", ".done"));
  assert.ok(hasPiece('[data-theme="dark"]', "[data-theme"));
  assert.ok(!hasPiece(".done-ish", ".done"));
});

test("a nested selector of a pseudo-element becomes that of its element", () => {
  assert.equal(
    hostSelector(unnest("&::after, & > ::before", ".a, .b")),
    ":is(.a, .b):where(*), :is(.a, .b) > :where(*)",
  );
  assert.equal(unnest(".x\\&y", ".a"), ".x\\&y");
});

test("clipsEverything knows the shapes that leave nothing", () => {
  for (const path of [
    "inset(50%)",
    "inset(0px 0px 100%)",
    "inset(0px 100% 0px 0px round 4px)",
    "circle(0px at 0px 0px)",
  ]) {
    assert.ok(clipsEverything(path), path);
  }
  for (const path of ["none", "inset(0px)", "inset(100px)", "inset(10% 20%)", "circle(50%)", 'url("#a")']) {
    assert.ok(!clipsEverything(path), path);
  }
});
