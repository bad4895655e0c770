// Uses controls that Playwright sets by script, and meets the workbench's rules.
import { chromium } from "playwright-core";

const [address, site] = process.argv.slice(2);
const browser = await chromium.connectOverCDP(address);
const [page] = browser.contexts()[0].pages();
page.on("dialog", (dialog) => dialog.accept());
await page.goto(site);
await page.getByLabel("Size").selectOption("Large");
await page.getByLabel("Day").fill("2026-05-24");
await page.getByLabel("Note").fill("new");
await page.keyboard.type("er");
await page.keyboard.press("Tab");
await page.getByLabel("Photo").setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.alloc(50_000) });
await page.getByText("Ask").click();
await page.getByText("Twice").dblclick();
const wipe = await page.getByText("Wipe").boundingBox();
await page.mouse.click(wipe.x + 5, wipe.y + 5).catch((error) => console.log(error.message));
await Promise.all([page.waitForEvent("requestfailed"), page.getByText("Send").click()]);
const [popup] = await Promise.all([page.waitForEvent("popup"), page.getByText("More").click()]);
await popup.getByText("Twice").click();
await page.reload();
const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Keep").click()]);
await download.saveAs("kept.html");
await browser.close();
