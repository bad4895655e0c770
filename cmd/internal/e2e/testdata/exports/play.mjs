// Plays a Recorder file with @puppeteer/replay, after putting its secrets in.
import { readFileSync } from "node:fs";
import { createRunner, PuppeteerRunnerExtension, parse } from "@puppeteer/replay";
import puppeteer from "puppeteer-core";

const text = readFileSync(process.argv[2], "utf8");
const flow = parse(JSON.parse(text.replace(/\{\{secret:(\w+)\}\}/g, (_, name) => process.env[`PITWALL_SECRET_${name}`])));
const args = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
const browser = await puppeteer.launch({ executablePath: process.env.CHROME_PATH, pipe: true, args });
try {
  const extension = new PuppeteerRunnerExtension(browser, await browser.newPage(), { timeout: 30_000 });
  await (await createRunner(flow, extension)).run();
} finally {
  await browser.close();
}
