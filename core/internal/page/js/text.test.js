import assert from "node:assert/strict";
import { test } from "node:test";
import { clip, contentText, cssString, tidy, tidyLines, transformCase } from "./text.js";

test("tidy folds white space and drops what reorders a line", () => {
  assert.equal(tidy(" a\n\t b\u202e\u00a0c "), "a b c");
});

test("tidyLines keeps lines and indentation", () => {
  assert.equal(tidyLines("\n\n  if a:  \r\n\n\u00a0\u00a0\tb\u200b\n\n"), "  if a:\n\n  \tb");
});

test("clip never splits a character, and keeps to its limit", () => {
  assert.equal(clip("abc", 3), "abc");
  assert.equal(clip("abcd", 3), "ab…");
  for (let most = 1; most < 9; most++) {
    const clipped = clip("a🏁🏁🏁🏁", most);
    assert.ok(clipped.isWellFormed() && clipped.length <= most, clipped);
  }
});

test("cssString lets nothing end the string", () => {
  assert.equal(cssString('a"b\\\n'), '"a\\22 b\\5c \\a "');
});

test("transformCase capitalises words, and not what follows an apostrophe", () => {
  assert.equal(transformCase("it's an éclair", "capitalize"), "It's An Éclair");
  assert.equal(transformCase("Go", "uppercase"), "GO");
  assert.equal(transformCase("Go", "none"), "Go");
});

test("contentText is what a pseudo-element says", () => {
  for (const [content, text] of [
    ["none", ""],
    ['"Step " counter(n) ": go"', "Step : go"],
    ['"\uf00c"', ""],
    ['"★" / "Favourite"', "Favourite"],
    ['"a / b"', "a / b"],
    ['url("a/b.png")', ""],
    ['"one\\a two \\"q\\""', 'one two "q"'],
  ]) {
    assert.equal(contentText(content), text, content);
  }
});
