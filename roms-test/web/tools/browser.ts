// The built page and the system's Chromium, for the tests and the benchmark.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { LaunchOptions } from "@playwright/test";
import { context } from "esbuild";

export function chromiumOptions(): LaunchOptions {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const executablePath = names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
  if (!executablePath) throw new Error(`none of ${names.join(", ")} is on the PATH`);
  return { executablePath, args: ["--disable-quic"] };
}

/** Serves dist/ on a free port of this machine. */
export async function servePage(): Promise<{ url: string; stop: () => Promise<void> }> {
  const server = await context({});
  const { port } = await server.serve({ host: "127.0.0.1", port: 0, servedir: "dist" });
  return { url: `http://127.0.0.1:${port}/`, stop: () => server.dispose() };
}
