// Runs the manual's examples: every whole scenario, and every script that imports the package. Follows its links.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { start } from "../../lib/api.js";
import { root } from "../../scripts/shell.mjs";
import { twoscale as command, scratch } from "./support.mjs";

const twoscale = await start();
after(() => twoscale.close());

const read = (page) => readFileSync(join(root, page), "utf8");
const pages = [...readdirSync(root), ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith(".md"),
);
const CODE = /^```(\w+)\n(.*?)^```$/gms;
const examples = pages.flatMap((page) => {
  const text = read(page);
  return [...text.matchAll(CODE)].map(({ 1: language, 2: code, index }) => {
    return { place: `${page}:${text.slice(0, index).split("\n").length}`, language, code };
  });
});

const scenarios = examples.filter(({ language, code }) => language === "toml" && /^format\s*=/m.test(code));
const scripts = examples.filter(
  ({ language, code }) => language === "js" && code.includes('from "twoscale"'),
);
const sessions = examples.filter(
  ({ language, code }) => language === "sh" && /^(npx )?twoscale /m.test(code),
);

test("the manual has examples of each kind", () => {
  assert.ok([scenarios, scripts, sessions].every((found) => found.length > 0));
});

test("every link leads to a file, and to one of its headings", () => {
  const found = (page, pattern) => [...read(page).replace(CODE, "").matchAll(pattern)];
  const anchor = ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
  const links = pages.flatMap((page) =>
    found(page, /\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)/g).map(([, path, heading]) => ({
      page,
      file: path ? join(dirname(page), path) : page,
      heading,
    })),
  );
  const resolves = ({ file, heading }) =>
    existsSync(join(root, file)) &&
    (!heading ||
      found(file, /^#+ (.*)/gm)
        .map(anchor)
        .includes(heading));
  assert.ok(links.length > pages.length);
  assert.deepEqual(
    links.filter((link) => !resolves(link)),
    [],
  );
});

test("the README opens with the lines of the scenario that its figure shows", () => {
  const { code } = examples.find(({ place }) => place.startsWith("README.md"));
  assert.ok(read("examples/tdc.toml").includes(`update = '''\n${code}'''`));
});

for (const { place, code } of scenarios) {
  test(`the scenario at ${place}`, async () => assert.match(await twoscale.figure(code), /<svg/));
}

for (const { place, code } of scripts) {
  test(`the script at ${place}`, (t) => {
    const cwd = scratch(t);
    mkdirSync(join(cwd, "node_modules"));
    symlinkSync(root, join(cwd, "node_modules/twoscale"), "junction");
    writeFileSync(join(cwd, "example.mjs"), code);
    const { status, stderr } = spawnSync(process.execPath, ["example.mjs"], {
      cwd,
      encoding: "utf8",
      timeout: 120_000,
    });
    assert.equal(status, 0, stderr);
  });
}

for (const { place, code } of sessions) {
  test(`the commands at ${place}`, (t) => {
    const cwd = scratch(t);
    for (const [, line, file] of code.matchAll(
      /^(?:npx )?twoscale (?!serve)(.*?)(?: > (\S+))?(?: +#.*)?$/gm,
    )) {
      const args = line.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^["']|["']$/g, ""));
      // A command may name a file of the reader's own.
      for (const name of args.filter((word) => word.endsWith(".toml") && !readdirSync(cwd).includes(word))) {
        writeFileSync(join(cwd, name), twoscale.gallery["steady-state"]);
      }
      const { status, stdout, stderr } = command(args, { cwd });
      assert.equal(status, 0, `${line}: ${stderr}`);
      if (file) writeFileSync(join(cwd, file), stdout);
    }
  });
}
