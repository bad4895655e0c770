import assert from "node:assert/strict";
import { test } from "node:test";
import { addText, endRun, newBlock, rowText } from "./lines.js";

function textsOf(...parts) {
  const block = newBlock({});
  for (const [text, scope = {}, verbatim] of parts) addText(block, text, scope, verbatim);
  endRun(block);
  return block.lines.map((line) => line.name);
}

test("text nodes join into one run", () => {
  assert.deepEqual(textsOf(["\n  "], ["Red\n  "], ["flag"]), ["Red flag"]);
});

test("code keeps its indentation, also where that has a node of its own", () => {
  assert.deepEqual(textsOf(["    ", {}, true], ["return"], [" 1\n  x", {}, true]), ["    return 1\n  x"]);
});

test("the markup's own indentation stays out of code", () => {
  assert.deepEqual(textsOf(["\n  Run\n  "], ["a  b", {}, true], ["\n   now"]), ["Run a  b now"]);
});

test("a run that only repeats a control's name is dropped", () => {
  assert.deepEqual(textsOf(["Email", { borrowed: true }]), []);
});

test("a row is named by its texts and links, and not by a guess", () => {
  const link = { kind: "control", role: "link", name: "Spa" };
  assert.deepEqual(rowText([link]), []);
  assert.deepEqual(rowText([link, { kind: "text", name: "7 km" }, { ...link, name: "trash", guessed: true }]), [
    "Spa",
    "7 km",
  ]);
});
