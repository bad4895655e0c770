// Signs in to the shop, saves an item and deletes an order.
import { chromium } from "playwright-core";

const [address, shop, email, password] = process.argv.slice(2);
const browser = await chromium.connectOverCDP(address);
console.log("pages at first:", browser.contexts()[0].pages().length);
const context = await browser.newContext();
const page = await context.newPage();
await page.goto(`${shop}/login`);
await page.getByLabel("Email").fill(email);
await page.getByLabel("Password").fill(password);
await page.getByRole("button", { name: "Sign in" }).click();
await page.getByLabel("Title").fill("Tyre");
await page.getByRole("button", { name: "Save" }).click();
await page.getByText("Could not save").waitFor();
await page.getByRole("row", { name: "Beta" }).getByRole("button").click();
await page.getByText("Deleted Beta").waitFor();
await context.close();
await browser.close();
