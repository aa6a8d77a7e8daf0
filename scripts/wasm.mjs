// The crate → build/wasm: the WebAssembly module, its JavaScript bindings and their types.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { ensureBindgen, ensureRust, WASM_TARGET } from "./setup.mjs";
import { root, run, runPackage } from "./shell.mjs";

const folder = join(root, "build/wasm");
export const wasmFile = join(folder, "twoscale_bg.wasm");

/** Builds the module: small and fast, or with `dev` as soon as can be. */
export async function buildWasm({ dev }) {
  ensureRust();
  await ensureBindgen();
  const env = dev ? process.env : { ...process.env, CARGO_ENCODED_RUSTFLAGS: releaseFlags().join("\x1f") };
  // The crate type is given here, since Cargo skips link-time optimisation for a library that is also an rlib.
  const library = ["--lib", "--crate-type", "cdylib", "--target", WASM_TARGET];
  run("cargo", ["rustc", ...library, "--profile", dev ? "dev" : "web"], { env });

  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  const compiled = join(target, WASM_TARGET, dev ? "debug" : "web", "twoscale.wasm");
  const recipe = readFileSync(new URL(import.meta.url));
  const stamp = createHash("sha256").update(readFileSync(compiled)).update(recipe).digest("hex");
  const stampFile = join(folder, "stamp");
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;

  rmSync(folder, { recursive: true, force: true });
  run("wasm-bindgen", [compiled, "--target", "web", "--omit-default-module-path", "--out-dir", folder]);
  if (!dev)
    runPackage("binaryen/bin/wasm-opt", [
      wasmFile,
      "-Os",
      "--strip-debug",
      "--strip-producers",
      "-o",
      wasmFile,
    ]);
  writeFileSync(stampFile, stamp);
}

/** Panic messages hold source paths: remapping keeps the builder's folders out of the site. */
function releaseFlags() {
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  return [
    "-Ctarget-feature=+simd128",
    `--remap-path-prefix=${homedir()}=`,
    `--remap-path-prefix=${join(cargoHome, "registry/src")}=`,
    `--remap-path-prefix=${resolve(root)}=`,
  ];
}
