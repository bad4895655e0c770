// Loads modules, makes requests and sends a large body, and then tells the site how long each took.

/**
 * Returns how many milliseconds a task took.
 * @param {() => Promise<unknown>} task
 */
async function timed(task) {
  const began = performance.now();
  await task();
  return performance.now() - began;
}

/**
 * @param {string} code what each answer must hold
 * @param {number} fetches
 * @param {number} bytes
 */
async function work(code, fetches, bytes) {
  /** As many as Chrome opens connections to one host. */
  const LANES = 6;
  const body = new Uint8Array(bytes).fill(7);
  let sum = 0;
  let asked = 0;
  let answers = 0;
  const lane = async () => {
    while (asked < fetches) {
      const answer = await (await fetch(`item-${asked++}`)).json();
      if (answer.code === code) answers++;
    }
  };
  const times = {
    modules: await timed(async () => {
      sum = (await import(new URL("graph", location.href).href)).default;
    }),
    fetches: await timed(() => Promise.all(Array.from({ length: LANES }, lane))),
    upload: await timed(async () => (await fetch("upload", { method: "POST", body })).json()),
  };
  await fetch("report", { method: "POST", body: JSON.stringify({ ...times, sum, answers }) });
}

Object.assign(window, { work });
