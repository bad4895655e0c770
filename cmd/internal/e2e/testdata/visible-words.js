// The words that a person sees in the viewport. It is the measure of the screen, and shares no code with it.
(() => {
  const words = [];
  const range = new Range();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const parent = node.parentElement;
    if (!parent?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    for (const match of (node.nodeValue ?? "").matchAll(/[\p{L}\p{N}]{2,}/gu)) {
      range.setStart(node, match.index);
      range.setEnd(node, match.index + match[0].length);
      const box = range.getBoundingClientRect();
      const y = box.top + box.height / 2;
      const ends = [box.left + 1, box.right - 1];
      if (box.width > 2 && ends.every((x) => parent.contains(document.elementFromPoint(x, y)))) words.push(match[0]);
    }
  }
  return `words: ${words.join(" ")} :end`;
})();
