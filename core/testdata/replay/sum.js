fetch("done.html")
  .then((response) => response.text())
  .then((text) => postMessage(`Read ${text.length} bytes`));
