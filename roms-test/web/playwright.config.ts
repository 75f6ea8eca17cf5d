import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./tools/browser.js";

export default defineConfig({
  testDir: "tests",
  forbidOnly: true,
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { launchOptions: chromiumOptions(), permissions: ["clipboard-read", "clipboard-write"] },
});
