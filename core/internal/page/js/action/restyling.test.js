import assert from "node:assert/strict";
import { test } from "node:test";
import { classChanges, propertyChange, styleChanges } from "./restyling.js";

test("classes of the focus and the pointer are no change", () => {
  assert.deepEqual(classChanges("row open", "done row Mui-focusVisible is-hovered"), ["+done", "-open"]);
});

test("a style's changes are told by what they do", () => {
  const before = "left: 1px; color: red; width: 2px; background: url(a;b)";
  const after = "left: 9px; width: 2px; --mdc-ripple-x: 3; background: url(c?token=1;d); opacity: .5";
  assert.deepEqual(styleChanges(before, after), ["moved", "another picture", "opacity=.5", "no color"]);
  assert.equal(propertyChange("transform", "rotate(90deg)"), "transform=rotate(90deg)");
});
