// The crate's modules import in one direction only: the order in which src/lib.rs declares them.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.mjs";

const code = (file) => readFileSync(join(root, "src", file), "utf8").replace(/^\s*\/\/.*$/gm, "");
const layers = [...code("lib.rs").matchAll(/mod (\w+);/g)].map((match) => match[1]);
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
