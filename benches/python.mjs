// The Python peers, in an environment of their own that is made on first use.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pythonWith } from "../scripts/python.mjs";
import { root } from "../scripts/shell.mjs";

/** Runs one job of peers/main.py. OpenBLAS is left to choose its own best kernels. */
export function python(job) {
  const { OPENBLAS_CORETYPE: _type, OPENBLAS_L2_SIZE: _cache, ...env } = process.env;
  const program = pythonWith("peers", ["numpy", "numba", "jax"]);
  const options = { input: JSON.stringify(job), env, encoding: "utf8", maxBuffer: 1 << 26 };
  return JSON.parse(execFileSync(program, ["-B", join(root, "benches/peers/main.py")], options));
}
