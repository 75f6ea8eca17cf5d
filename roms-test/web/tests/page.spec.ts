// The built page in a real browser. `MDSPIRAL` names the command line that it is held against.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "@playwright/test";
import { unzipSync, zipSync } from "fflate";
import { servePage } from "../tools/browser.js";

const COMMAND = resolve(process.env.MDSPIRAL ?? "../../target/debug/mdspiral");
const JUMP = "1-62:Right 63-72:A 76-110:A";
const MARKUP = "<img src=x onerror=document.title='run'>";

let server;
let complaints;
test.beforeAll(async () => (server = await servePage()));
test.afterAll(() => server.stop());
test.beforeEach(async ({ page }) => {
  complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  mkdirSync(folder(), { recursive: true });
  await page.goto(server.url);
  await state(page, "playing");
});
test.afterEach(() => expect(complaints).toEqual([]));

const folder = (name = "") => resolve(test.info().outputDir, name);
const mdspiral = (...words) => execFileSync(COMMAND, words, { cwd: folder(), encoding: "utf8", stdio: "pipe" });
const state = (page, name) => expect(page.locator("#screen")).toHaveAttribute("data-state", name);
const tick = async (page) => Number(await page.locator("#timeline").inputValue());
const turn = (page) => page.getByRole("spinbutton", { name: "turn" });
const picture = (page) => page.locator("#picture").evaluate((canvas) => canvas.toDataURL());

async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: button }).click()]);
  return readFileSync(await download.path());
}

async function saveScenario(page) {
  const files = unzipSync(await saved(page, "as a test"));
  for (const [name, bytes] of Object.entries(files)) writeFileSync(folder(name), bytes);
  return Object.keys(files).toSorted();
}

async function playScript(page, script) {
  await page.getByLabel("Input").fill(script);
  await page.keyboard.press("Enter");
  await state(page, "waiting");
}

async function typeAtTop(page, text) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+Home");
  await page.keyboard.insertText(text);
}

test("its trace, ROM and patch equal the command line's", async ({ page }) => {
  await turn(page).fill("56");
  await playScript(page, JUMP);
  await saveScenario(page);
  mdspiral("cartridge", "arena", "-o", "arena.bin");
  for (const [button, name] of [["Patched ROM", "hack.bin"], ["BPS patch", "hack.bps"]]) {
    mdspiral("patch", "arena.bin", "--mod", "spiral", "--set", "turn=56", "-o", name);
    expect((await saved(page, button)).equals(readFileSync(folder(name)))).toBe(true);
  }
  expect(readFileSync(folder("play.csv"), "utf8")).toBe(mdspiral("trace", "hack.bin", "--ticks", "230", "--input", JUMP));
});

test("play by keyboard and gamepad on a dropped ROM becomes a passing scenario, with no request", async ({ page }) => {
  const requests = [];
  page.on("request", (request) => request.url().startsWith("blob:") || requests.push(request.url()));
  mdspiral("cartridge", "arena", "-o", "arena.bin");
  const dump = zipSync({ "arena.bin": readFileSync(folder("arena.bin")).swap16() });
  writeFileSync(folder("my hack.zip"), dump);
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "my hack.zip"));
    return transfer;
  }, [...dump]);
  await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
  await expect(page.locator("#rom-description")).toContainText("swapped byte pairs back");
  await typeAtTop(page, "; edited\n");
  await expect(page.locator("#revert")).toBeEnabled();

  await page.locator("#screen").focus();
  await page.keyboard.down("ArrowRight");
  await page.keyboard.press("x");
  await expect(page.getByLabel("Input")).toHaveValue(/Right/);
  await page.keyboard.up("ArrowRight");
  await page.evaluate(() => (navigator.getGamepads = () => [null, { axes: [-1, 0], buttons: [{}, { pressed: true }] }]));
  await expect(page.getByLabel("Input")).toHaveValue(/B.*Left\+C/);
  await page.keyboard.press("p");
  expect(await saveScenario(page)).toEqual(["lock_on.asm", "play.csv", "play.toml", "spiral.asm"]);
  expect(readFileSync(folder("play.toml"), "utf8")).not.toContain("not quite");
  expect(mdspiral("test", "play.toml")).toContain("1 passed");
  expect(requests).toEqual([]);
});

test("it keeps the console's rate on any monitor, with sound for every frame", async ({ page }) => {
  await page.addInitScript(() => {
    let [next, nowMs] = [[], 0];
    window.requestAnimationFrame = (callback) => next.push(callback);
    window.showFrames = (hertz, count) => {
      for (let frame = 0; frame < count; frame++) {
        nowMs += 1000 / hertz;
        next.splice(0).forEach((callback) => callback(nowMs));
      }
    };
    const start = AudioBufferSourceNode.prototype.start;
    window.sounds = [];
    AudioBufferSourceNode.prototype.start = function (seconds) {
      sounds.push(this.buffer.length);
      start.call(this, seconds);
    };
  });
  await page.reload();
  await expect(page.locator("#rom-name")).toHaveText("arena.bin");
  await page.evaluate(() => showFrames(60, 30));
  for (const hertz of [30, 60, 144]) {
    const before = await tick(page);
    await page.evaluate((it) => showFrames(it, 2 * it), hertz);
    expect(Math.abs((await tick(page)) - before - 2 * 59.92)).toBeLessThan(1.5);
  }
  await page.keyboard.press("z");
  await expect.poll(() => page.evaluate(() => (showFrames(60, 1), sounds.length))).toBeGreaterThan(3);
  for (const samples of await page.evaluate(() => sounds)) expect(Math.abs(samples - 44100 / 59.92)).toBeLessThan(3);
});

test("a change replays the jump with both paths, and the timeline goes to and fro", async ({ page }) => {
  await playScript(page, JUMP);
  await turn(page).fill("56");
  await expect(page.locator("#earlier-label")).toHaveText("before: turn=64");
  await state(page, "waiting");
  await page.locator("#timeline").fill("100");
  await expect(page.locator("#time")).toHaveText("tick 100");
  const colours = await page.locator("#paths").evaluate((canvas) => [
    ...new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)),
  ]);
  expect(colours).toEqual(expect.arrayContaining([0xffffffff, 0xff57a0ff]));
  const at100 = await picture(page);
  await page.keyboard.press(",");
  await expect(page.locator("#time")).toHaveText("tick 99");
  expect(await picture(page)).not.toBe(at100);
  await page.keyboard.press(".");
  await expect(page.locator("#time")).toHaveText("tick 100");
  expect(await picture(page)).toBe(at100);
});

test("a wrong file, a mistake and a crash are named, and nothing is lost", async ({ page }) => {
  await playScript(page, JUMP);
  await page.setInputFiles("#rom-file", { name: `${MARKUP}.bin`, mimeType: "", buffer: Buffer.from("hello") });
  await expect(page.locator("#problem")).toContainText(`error: ${MARKUP}.bin: `);

  await typeAtTop(page, "\tmove.w\t#1,nowhere\n");
  await expect(page.locator("#link-error")).toContainText("the mod spiral cannot be assembled");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("nowhere");
  await page.getByRole("button", { name: "Revert" }).click();
  await expect(page.locator("#link-error")).toBeHidden();

  await typeAtTop(page, "\thook\tAfterAirControl, Crash\nCrash:\tillegal\n");
  await state(page, "stopped");
  await expect(page.locator("#trouble")).toContainText(/crash in tick \d+.*illegal.*spiral\.asm:2/s);
  await page.getByRole("button", { name: "Revert" }).click();
  await state(page, "waiting");
  await expect(page.getByLabel("Input")).toHaveValue(JUMP);
  await expect(page).toHaveTitle("mdspiral playground");
});

test("a project survives a reload and travels in a link, which replaces nothing", async ({ page }) => {
  await page.getByRole("checkbox", { name: "my_mod" }).check();
  await expect(page.getByLabel("Source of my_mod.asm")).toBeVisible();
  await typeAtTop(page, `x\tsetting\t1, 0..2, "${MARKUP}"\n`);
  await turn(page).fill("50");
  await page.getByRole("button", { name: "Copy a link" }).click();
  await expect(page.locator("#kept")).toContainText("Copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await turn(page).fill("40");
  await page.reload();
  await expect(turn(page)).toHaveValue("40");

  await page.goto(link);
  await expect(turn(page)).toHaveValue("50");
  await expect(page.locator("#mods")).toContainText(MARKUP);
  await turn(page).fill("51");
  await page.reload();
  await expect(turn(page)).toHaveValue("51");
  await page.goto(link.slice(0, -40));
  await expect(page.locator("#problem")).toContainText("this link cannot be read");
  await page.getByRole("link", { name: "open them" }).click();
  await expect(turn(page)).toHaveValue("40");
  await expect(page).toHaveTitle("mdspiral playground");
});

test("in a narrow window nothing sticks out, and Tab reaches every control", async ({ page }) => {
  await page.setViewportSize({ width: 340, height: 700 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
  const controls = page.locator("button:enabled, select, input, .cm-content").filter({ visible: true });
  await controls.evaluateAll((all) => all.forEach((it) => it.addEventListener("focus", () => (it.wasReached = true))));
  await page.locator("#open-rom").focus();
  for (let presses = (await controls.count()) + 2; presses > 0; presses--) {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
  }
  expect(await controls.evaluateAll((all) => all.filter((it) => !it.wasReached).map((it) => it.outerHTML))).toEqual([]);
});
