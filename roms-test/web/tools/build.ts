// Builds the page into dist/. With --serve it also serves it, and follows edits to page/.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { context } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
const TARGET_FOLDER = resolve("../../target/wasm");
const CONDA_RUST = "1.96.0";

function run(program: string, words: string[], env: NodeJS.ProcessEnv = process.env): void {
  execFileSync(program, words, { env, stdio: "inherit" });
}

/** An environment whose Rust has the WebAssembly library: conda-forge's, or else rustup's. */
function rustForWebAssembly(): NodeJS.ProcessEnv {
  const library = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET]);
  if (existsSync(library.toString().trim())) return process.env;
  if (spawnSync("micromamba", ["--version"]).error) {
    run("rustup", ["target", "add", TARGET]);
    return process.env;
  }
  const prefix = resolve(TARGET_FOLDER, "toolchain");
  if (!existsSync(prefix)) {
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
    run("micromamba", ["create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge", ...packages]);
  }
  return { ...process.env, PATH: `${resolve(prefix, "bin")}${delimiter}${process.env.PATH}` };
}

const env = { ...rustForWebAssembly(), CARGO_TARGET_DIR: TARGET_FOLDER };
run("cargo", ["build", "--locked", "--release", "-p", "mdspiral-web", "--target", TARGET], env);
const module = resolve(TARGET_FOLDER, TARGET, "release/mdspiral_web.wasm");
run("cargo", ["run", "--locked", "-p", "mdspiral-web-bind", "--features", "tool", "--", module, "engine"], env);

// The page imports the module's address, not its exports.
rmSync("engine/mdspiral_web_bg.wasm.d.ts");

rmSync("dist", { recursive: true, force: true });
const bundler = await context({
  entryPoints: ["page/index.html", "page/main.ts", "page/style.css"],
  loader: { ".html": "copy", ".wasm": "file" },
  bundle: true,
  minify: true,
  format: "esm",
  outdir: "dist",
});
await bundler.rebuild();
if (process.argv.includes("--serve")) {
  const { port } = await bundler.serve({ host: "127.0.0.1", servedir: "dist" });
  console.log(`The playground is at http://127.0.0.1:${port}/`);
} else {
  await bundler.dispose();
}
