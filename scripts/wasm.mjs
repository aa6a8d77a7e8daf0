// The crate → build/wasm: the WebAssembly module, its JavaScript bindings and their types.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { namedInOrder } from "./order.mjs";
import { ensureBindgen, ensureRust, WASM_TARGET } from "./setup.mjs";
import { fail, root, run } from "./shell.mjs";

const folder = join(root, "build/wasm");
export const wasmFile = join(folder, "twoscale_bg.wasm");

/** Builds the module: small and fast, or with `dev` as soon as can be. */
export async function buildWasm({ dev }) {
  ensureRust();
  const bindgen = ensureBindgen();
  const env = dev ? process.env : { ...process.env, CARGO_ENCODED_RUSTFLAGS: releaseFlags().join("\x1f") };
  // The crate type is given here, since Cargo skips link-time optimisation for a library that is also an rlib.
  const library = ["--lib", "--crate-type", "cdylib", "--target", WASM_TARGET];
  run("cargo", ["rustc", ...library, "--profile", dev ? "dev" : "web"], { env });

  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  const compiled = join(target, WASM_TARGET, dev ? "debug" : "web", "twoscale.wasm");
  const inputs = [compiled, new URL(import.meta.url), new URL("order.mjs", import.meta.url)];
  const stamp = inputs
    .reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha256"))
    .digest("hex");
  const stampFile = join(folder, "stamp");
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;

  rmSync(folder, { recursive: true, force: true });
  run(bindgen, [compiled, folder]);
  writeDataTypes();
  if (!dev) writeFileSync(wasmFile, await shrink(readFileSync(wasmFile)));
  writeFileSync(stampFile, stamp);
}

/**
 * Copies the types of plain data, which stand before the first class, to `#wasm/data`. The API's public types name
 * only these, since the rest would make a user's compiler need the DOM's types and `Symbol.dispose`.
 */
function writeDataTypes() {
  const declarations = readFileSync(join(folder, "twoscale.d.ts"), "utf8");
  const [data] = declarations.split(/^(?:\/\*\*\n(?: \*.*\n)+)?export class /m);
  writeFileSync(join(folder, "data.d.ts"), data);
}

function releaseFlags() {
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  return [
    "-Ctarget-feature=+simd128",
    // Less inlining than LLVM's own 325. Below this, theory slows and the module shrinks no further.
    "-Cllvm-args=-inlinehint-threshold=100",
    // More counters in loops, and loads copied into branches, make the code longer here and no faster.
    "-Cllvm-args=-disable-lsr",
    "-Cllvm-args=-enable-load-pre=false",
    // Panic messages hold source paths: remapping keeps the builder's folders out of the site.
    `--remap-path-prefix=${homedir()}=`,
    `--remap-path-prefix=${join(cargoHome, "registry/src")}=`,
    `--remap-path-prefix=${resolve(root)}=`,
  ];
}

/** Optimises a module for its size after gzip, and drops its functions' names. */
async function shrink(bytes) {
  const { default: binaryen } = await import("binaryen");
  const module = binaryen.readBinary(bytes);
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(1);
  binaryen.setGenerateStackIR(true);
  binaryen.setOptimizeStackIR(true);
  // These three make the code shorter but less repetitive, so that it compresses worse.
  binaryen.setOneCallerInlineMaxSize(0);
  binaryen.addPassToSkip("local-cse");
  binaryen.addPassToSkip("ssa-nomerge");
  module.optimize();
  // The functions that are called most come first, and get the short indices.
  module.runPasses(["reorder-functions", "strip-debug", "strip-producers"]);

  const ordered = binaryen.readBinary(namedInOrder(module.emitBinary()));
  ordered.runPasses(["reorder-functions-by-name"]);
  if (!ordered.validate()) fail("Binaryen made an invalid module.");
  return ordered.emitBinary();
}
