import assert from "node:assert/strict";
import { test } from "node:test";
import { matching, queryWords } from "./query.js";

const line = (kind, role, name, more) => ({ el: {}, kind, role, name, kids: [], ...more });
const search = (lines, query) => matching(lines, queryWords(query));

test("a match keeps the lines around it, and loses those beside it", () => {
  const kids = [line("control", "button", "Pay now"), line("control", "button", "Cancel")];
  const [form] = search([line("structure", "form", "Pay", { kids })], "NOW pay");
  assert.deepEqual(form.kids, [kids[0]]);
});

test("a frame stays, to be searched in turn", () => {
  assert.equal(search([line("frame", "iframe", ""), line("text", "text", "Spa")], "Monza").length, 1);
});

test("of code and of a long value, only the lines that match are kept", () => {
  assert.equal(search([line("text", "text", "a = 1\n  b = 2\nc = 3")], "b")[0].name, "  b = 2");
  assert.equal(
    search([line("control", "textbox", "Log", { value: "one…", whole: "one\ntwo" })], "two")[0].whole,
    "two",
  );
});
