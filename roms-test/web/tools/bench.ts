// `npm run bench -- [ROM]`: the page's size, and what a frame and a change cost in headless Chromium.

import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium, type Page } from "@playwright/test";
import { chromiumOptions, servePage } from "./browser.js";

const SCRIPT = "68-248:Right 249-252:A 255-284:A 285-700:Right 400-420:A 520-540:A";
const FRAMES = 600;

/** Times all that the page does in each animation frame: console, sound, picture and plot. */
const TIME_FRAMES = `
  const request = requestAnimationFrame.bind(window);
  window.spentMs = [];
  window.requestAnimationFrame = (callback) => request((now) => {
    const start = performance.now();
    callback(now);
    spentMs.push(performance.now() - start);
  });`;

async function tick(page: Page): Promise<number> {
  return Number(await page.locator("#timeline").inputValue());
}

const files = readdirSync("dist").map((name) => readFileSync(resolve("dist", name)));
const compressedBytes = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
console.log(`size: ${(compressedBytes / 1e6).toFixed(2)} MB with gzip`);

const [server, browser] = await Promise.all([servePage(), chromium.launch(chromiumOptions())]);
const page = await browser.newPage();
await page.addInitScript(TIME_FRAMES);
await page.goto(server.url);
await page.waitForSelector("#screen[data-state=playing]");
const rom = process.argv[2];
if (rom) {
  await page.setInputFiles("#rom-file", resolve(process.env.INIT_CWD ?? "", rom));
  await page.waitForSelector("#show-arena:visible");
}
await page.fill("#script", SCRIPT);
await page.press("#script", "Enter");
await page.waitForSelector("#screen[data-state=replaying]");
await page.evaluate("spentMs.length = 0");
const first = await tick(page);
while ((await tick(page)) < first + FRAMES) {
  await page.waitForTimeout(500);
}
await page.click("#pause");
const spentMs: number[] = await page.evaluate("spentMs");
const meanMs = spentMs.reduce((sum, it) => sum + it) / ((await tick(page)) - first);
console.log(`a frame with picture and sound: ${meanMs.toFixed(2)} ms`);

const start = performance.now();
await page.getByRole("spinbutton", { name: "turn" }).fill("56");
await page.waitForSelector("#screen[data-state=replaying]");
console.log(`from a changed setting to its replay: ${(performance.now() - start).toFixed(0)} ms`);
await Promise.all([browser.close(), server.stop()]);
