import assert from "node:assert/strict";
import { test } from "node:test";
import { declaredRole, inputRole } from "./vocabulary.js";

test("the first known role of a list counts", () => {
  assert.equal(declaredRole("fancy Switch button"), "switch");
  assert.equal(declaredRole("presentation"), "none");
  assert.equal(declaredRole("fancy"), "");
});

test("suggestions make a text field a combobox, but not a slider", () => {
  assert.equal(inputRole("email", true), "combobox");
  assert.equal(inputRole("range", true), "slider");
  assert.equal(inputRole("email", false), "textbox");
});
