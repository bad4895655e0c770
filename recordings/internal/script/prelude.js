import { expect as impatient, test } from "@playwright/test";

const expect = impatient.configure({ timeout: 20_000 });

/** @typedef {import("@playwright/test").Locator} Locator */
/** @typedef {import("@playwright/test").BrowserContext} BrowserContext */

/**
 * Reads a secret that the recording does not hold.
 * @param {string} name
 */
export function secret(name) {
  const value = process.env[`PITWALL_SECRET_${name}`];
  if (value === undefined) throw new Error(`Set PITWALL_SECRET_${name}`);
  return value;
}

/**
 * Waits for the first of the locators that matches exactly one element. Those that are shown come first.
 * @param {...Locator} locators
 */
export async function one(...locators) {
  const ways = [...locators.map((locator) => locator.filter({ visible: true })), ...locators];
  let found = ways[0];
  await expect
    .poll(
      async () => {
        for (found of ways) {
          if ((await found.count().catch(() => 0)) === 1) return true;
        }
        return false;
      },
      { message: `exactly one element for ${locators[0]}` },
    )
    .toBe(true);
  return found;
}

/**
 * Says whether any frame of the page shows the text.
 * @param {import("@playwright/test").Page} page
 * @param {string | RegExp} text
 */
export async function shows(page, text) {
  const counts = page.frames().map((frame) => frame.getByText(text).filter({ visible: true }).count());
  return (await Promise.allSettled(counts)).some((count) => count.status === "fulfilled" && count.value > 0);
}

/**
 * Moves the pointer through points, which are measured from an element's top left corner.
 * @param {Locator} origin
 * @param {{x: number, y: number}[]} points
 */
export async function moveThrough(origin, points) {
  const corner = (await origin.boundingBox()) ?? { x: 0, y: 0 };
  for (const { x, y } of points) await origin.page().mouse.move(corner.x + x, corner.y + y, { steps: 5 });
}

/**
 * Scrolls a step at a time until something has come.
 * @param {Locator} scroller
 * @param {{x: number, y: number, screens: boolean}} step
 * @param {() => Promise<boolean>} came
 */
export async function scrollUntil(scroller, step, came) {
  const advance = async () => {
    if (await came()) return true;
    await scroller.evaluate((el, { x, y, screens }) => {
      el.scrollBy(screens ? x * el.clientWidth : x, screens ? y * el.clientHeight : y);
    }, step);
    return false;
  };
  await expect.poll(advance, { intervals: [100], timeout: 30000 }).toBe(true);
}

/**
 * Gives files to the chooser that a click on the element opens, or else drops them on it.
 * @param {Locator} target
 * @param {string[]} paths
 */
export async function upload(target, paths) {
  await target.waitFor();
  const opening = target.page().waitForEvent("filechooser", { timeout: 3000 });
  const [chooser] = await Promise.all([opening.catch(() => null), target.click()]);
  await (chooser ? chooser.setFiles(paths) : target.drop({ files: paths }));
}

/**
 * Runs in the page: an expression, a function or statements, in which the element is `el`.
 * @param {Element} el
 * @param {string} code
 */
export async function script(el, code) {
  const compile = (/** @type {string} */ body) => new Function("el", `return (async () => {${body}\n})()`);
  let run;
  try {
    run = compile(`return (${code.trim().replace(/;+$/, "")}\n)`);
  } catch {
    run = compile(code);
  }
  const value = await run(el);
  return typeof value === "function" ? value(el) : value;
}

/**
 * Follows the tabs and responses of a context, and answers its dialogs in order.
 * @param {BrowserContext} context
 * @param {(boolean | string)[]} answers
 */
export function follow(context, answers) {
  const tabs = context.pages();
  /** @type {string[]} */
  const responses = [];
  context.on("page", (page) => tabs.push(page));
  context.on("response", (r) => {
    const status = r.status() === 304 ? 200 : r.status();
    responses.push(`${status} ${r.request().method()} ${new URL(r.url()).pathname}`);
  });
  const loaded = followLoading(context);
  context.on("dialog", (dialog) => {
    const answer = answers.shift() ?? false;
    return answer === false ? dialog.dismiss() : dialog.accept(answer === true ? undefined : answer);
  });
  return {
    /** @param {number} index */
    async tab(index) {
      await expect.poll(() => tabs.length).toBeGreaterThan(index);
      return tabs[index];
    },
    /**
     * @param {string} title
     * @param {() => Promise<void>} body
     */
    async step(title, body) {
      await loaded();
      responses.length = 0;
      return test.step(title, body);
    },
    /** @param {RegExp} response status, method and path */
    received(response) {
      return expect.poll(() => responses).toContainEqual(expect.stringMatching(response));
    },
  };
}

/**
 * Returns a function that waits until the pages have the scripts that make their controls work.
 * @param {BrowserContext} context
 */
function followLoading(context) {
  const loading = new Set();
  let fresh = false;
  context.on("request", (r) => {
    if (r.serviceWorker() || !["document", "script", "stylesheet"].includes(r.resourceType())) return;
    loading.add(r);
    fresh = true;
  });
  context.on("requestfinished", (r) => loading.delete(r));
  context.on("requestfailed", (r) => loading.delete(r));
  const idle = () => new Promise((done) => requestIdleCallback(done, { timeout: 2000 }));
  return async () => {
    // A script that has run may ask for another. One that never comes is left to the next step's checks.
    const deadline = Date.now() + 10_000;
    while ((fresh || loading.size > 0) && Date.now() < deadline) {
      fresh = false;
      await Promise.allSettled(context.pages().map((page) => page.evaluate(idle)));
    }
    loading.clear();
  };
}
