// The crate's modules import in one direction only: the order in which src/lib.rs declares them.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.mjs";

const code = (file) => readFileSync(join(root, "src", file), "utf8").replace(/^\s*\/\/.*$/gm, "");
const layers = [
  ...code("lib.rs")
    .split("#[cfg(test)]")[0]
    .matchAll(/mod (\w+);/g),
].map((match) => match[1]);
const files = readdirSync(join(root, "src"), { recursive: true }).filter(
  (file) => file.endsWith(".rs") && file !== "lib.rs",
);
const layerOf = (file) => file.match(/^\w+/)[0];

test("no module imports from a later one", () => {
  assert.ok(layers.length > 10 && files.length > 100);
  for (const file of files) {
    const later = layers.slice(layers.indexOf(layerOf(file)) + 1);
    const paths = [...code(file).matchAll(/crate::(\w+|\{[^;]*)/g)].flatMap((match) =>
      match[1].match(/\w+/g),
    );
    assert.deepEqual(
      paths.filter((name) => later.includes(name)),
      [],
      file,
    );
  }
});

test("only the bindings know the JavaScript crates", () => {
  const knowing = files.filter((file) => /wasm_bindgen|web_sys|js_sys/.test(code(file)));
  assert.deepEqual([...new Set(knowing.map(layerOf))], ["wasm"]);
});

/** The files and folders in `folder`, each with the others that it imports from, by path or through `mod.rs`. */
function siblingImports(folder) {
  const nameOf = (file) => relative(folder, file).split(sep)[0].replace(".rs", "");
  const members = files.filter((file) => file.startsWith(folder + sep) && nameOf(file) !== "mod");
  const homes = new Map(members.map((file) => [nameOf(file), nameOf(file)]));
  for (const [, home, names] of code(join(folder, "mod.rs")).matchAll(/use (\w+)::([^;]*);/g))
    for (const name of homes.has(home) ? (names.match(/\w+/g) ?? []) : [])
      if (!homes.has(name)) homes.set(name, home);
  const imports = new Map(members.map((file) => [nameOf(file), new Set()]));
  for (const file of members) {
    const depth = relative(folder, file).split(sep).length - Number(file.endsWith("mod.rs"));
    const prefixes = ["super::".repeat(depth), `crate::${folder.replaceAll(sep, "::")}::`];
    const paths = new RegExp(`(?<!::)\\b(?:${prefixes.join("|")})(\\w+|\\{[^;]*)`, "g");
    for (const [, names] of code(file).split("#[cfg(test)]")[0].matchAll(paths))
      for (const name of names.match(/\w+/g).filter((name) => homes.has(name)))
        imports.get(nameOf(file)).add(homes.get(name));
  }
  return imports;
}

test("the files of a module do not import from one another in a circle", () => {
  const circles = [];
  for (const folder of files.filter((file) => file.endsWith("mod.rs")).map(dirname)) {
    const [imports, cleared] = [siblingImports(folder), new Set()];
    const visit = (name, trail) => {
      if (trail.includes(name))
        circles.push(`${folder}: ${[...trail.slice(trail.indexOf(name)), name].join(" → ")}`);
      else if (!cleared.has(name))
        for (const next of imports.get(name)) if (next !== name) visit(next, [...trail, name]);
      cleared.add(name);
    };
    for (const name of imports.keys()) visit(name, []);
  }
  assert.deepEqual(circles, []);
});
