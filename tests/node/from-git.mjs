// Installs the last commit from a local git URL. That builds it from nothing, so this takes minutes and
// is no part of `npm test`. Run it with `node tests/node/from-git.mjs`.

import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/shell.mjs";
import { checkInstall } from "./installed.mjs";
import { scratch } from "./support.mjs";

test("the package installs from a git URL", (t) => checkInstall(scratch(t), `git+${pathToFileURL(root)}`));
