// Signs in to the shop key by key, saves an item and deletes an order.
import puppeteer from "puppeteer-core";

const [address, shop, email, password] = process.argv.slice(2);
const browser = await puppeteer.connect({ browserWSEndpoint: address });
console.log("pages at first:", (await browser.pages()).length);
const page = await browser.newPage();
await page.goto(`${shop}/login`);
await page.type("#email", email);
await page.type("#password", password);
await Promise.all([page.waitForNavigation(), page.click("button")]);
await page.type("#title", "Tyre");
await page.click("form button");
await page.waitForSelector("[role=alert]");
await page.click('[data-order="2"] button');
await page.waitForSelector("[role=status]");
await browser.close();
