import { expect, test } from "@playwright/test";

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
 * Waits for the first of the locators that matches exactly one element.
 * @param {...Locator} locators
 */
export async function one(...locators) {
  let found = locators[0];
  await expect
    .poll(
      async () => {
        for (found of locators) {
          if ((await found.count()) === 1) return true;
        }
        return false;
      },
      { message: `exactly one element for ${locators[0]}` },
    )
    .toBe(true);
  return found;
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
  context.on("response", (r) => responses.push(`${r.status()} ${r.request().method()} ${new URL(r.url()).pathname}`));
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
    step(title, body) {
      responses.length = 0;
      return test.step(title, body);
    },
    /** @param {RegExp} response status, method and path */
    received(response) {
      return expect.poll(() => responses).toContainEqual(expect.stringMatching(response));
    },
  };
}
