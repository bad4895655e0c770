// Waiting for the next frame, task or event.

/** Waits for the next frame, or a moment in a tab that draws none. @returns {Promise<void>} */
export function nextFrame() {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, 100);
    requestAnimationFrame(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}

/** Resolves in a later task, once the page's promises have run. @returns {Promise<void>} */
export function nextTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** Resolves at an event on window, or after ms. @param {string} type @param {number} ms @returns {Promise<void>} */
export function nextEvent(type, ms) {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      removeEventListener(type, done, true);
      resolve();
    };
    const timer = setTimeout(done, ms);
    addEventListener(type, done, true);
  });
}
