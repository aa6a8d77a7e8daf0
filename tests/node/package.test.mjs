// The tarball, installed in an empty folder. `node tests/node/from-git.mjs` does the same from a git URL.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.mjs";
import { checkInstall } from "./installed.mjs";
import { scratch } from "./support.mjs";

test("the packed package runs, is typed and serves the page, with no Rust", async (t) => {
  // Packed from a copy without its scripts, since npm would otherwise build again under the other tests.
  const folder = scratch(t);
  const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  for (const name of manifest.files)
    cpSync(join(root, name), join(folder, "copy", name), { recursive: true });
  writeFileSync(join(folder, "copy/package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const [{ filename }] = JSON.parse(execFileSync("npm", ["pack", "--json", "./copy"], { cwd: folder }));
  await checkInstall(folder, join(folder, filename), ["--offline"]);
});
