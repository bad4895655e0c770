import assert from "node:assert/strict";
import { test } from "node:test";
import { fileStem, iconOfClasses, iconOfID, isValue, placeOfLink, readableClasses } from "./hints.js";

test("an icon is named by its class, its sprite or its file", () => {
  assert.equal(iconOfClasses("fa-solid fa-trash-can"), "trash can");
  assert.equal(iconOfClasses("svg octicon-pencil"), "pencil");
  assert.equal(iconOfClasses("btn primary"), "");
  assert.equal(iconOfID("/sprites.svg#icon-trash"), "trash");
  assert.equal(iconOfID("DeleteOutlinedIcon"), "delete");
  assert.equal(iconOfID("#a1f93c"), "");
  assert.equal(fileStem("/img/bin.png?v=2"), "bin");
  assert.equal(fileStem("data:image/png;base64,a.b"), "");
});

test("classes that a build tool made up say nothing", () => {
  assert.equal(readableClasses(["css-1x9z", "close-button", "sc_a8"]), "close-button");
});

test("amounts, dates and signs are values", () => {
  for (const text of ["10", "$4.50", "3 pcs", "12 Mar", "—"]) assert.ok(isValue(text), text);
  for (const text of ["Qty", "Day 1", "2nd address", "名前"]) assert.ok(!isValue(text), text);
});

test("a link is named by where it leads, unless that is an id or a script", () => {
  assert.equal(placeOfLink("/items/7/delete/?next=1"), "delete");
  assert.equal(placeOfLink("#billing"), "billing");
  for (const href of ["#", "/items/7", "javascript:go", "/t/a8f31c"]) assert.equal(placeOfLink(href), "", href);
});
