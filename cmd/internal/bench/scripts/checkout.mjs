// The checkout as a Playwright script. It runs once for each page that it is given, and prints the
// milliseconds from connecting to having closed.
import { createRequire } from "node:module";

const [packages, address, note, ...pages] = process.argv.slice(2);
const { chromium } = createRequire(`${packages}/`)("playwright-core");
const fields = JSON.parse(process.env.FIELDS ?? "{}");

for (const url of pages) {
  const began = performance.now();
  const browser = await chromium.connectOverCDP(address);
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(url);
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
  await page.getByLabel("Note").fill(note);
  await page.getByLabel("Accept the terms").check();
  await page.getByRole("button", { name: "Place order" }).click();
  await page.getByText("Order placed").waitFor();
  await page.getByRole("link", { name: "View receipt" }).click();
  await page.getByRole("heading", { name: "Receipt" }).waitFor();
  await context.close();
  await browser.close();
  console.log(performance.now() - began);
}
