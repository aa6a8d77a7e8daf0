// Checks formatting, lints and types, with every warning an error.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { pythonWith } from "./python.mjs";
import { ensurePackages, ensureRust, WASM_TARGET } from "./setup.mjs";
import { root, run, runPackage } from "./shell.mjs";
import { buildWasm, wasmFile } from "./wasm.mjs";

ensurePackages();
ensureRust();
run("cargo", ["fmt", "--check"]);
run("cargo", ["clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
run("cargo", ["clippy", "--locked", "--lib", "--target", WASM_TARGET, "--", "-D", "warnings"]);
runPackage("@biomejs/biome/bin/biome", ["ci", "--error-on-warnings"]);
const python = pythonWith("linters", ["ruff", "mypy"]);
const inPeers = { cwd: join(root, "benches/peers") };
run(python, ["-m", "ruff", "format", "--check", "--no-cache"], inPeers);
run(python, ["-m", "ruff", "check", "--no-cache"], inPeers);
run(python, ["-m", "mypy", "--cache-dir", join(root, "build/mypy"), "."], inPeers);
// The TypeScript is checked against the types of the bindings.
if (!existsSync(wasmFile)) await buildWasm({ dev: true });
runPackage("typescript/bin/tsc", []);
