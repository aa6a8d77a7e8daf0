// The command as people use it: arguments, files, exit statuses and the server.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { casesFolder, commandFile, readCase, scratch, twoscale } from "./support.mjs";

const lambert = join(casesFolder, "lambert.toml");
const brief = ["--set", "steps=500", "--set", "paths=64"];

function output(args, options) {
  const { status, stdout, stderr } = twoscale(args, options);
  assert.equal(status, 0, stderr);
  return stdout;
}

function assertRefused(args, pattern) {
  const { status, stdout, stderr } = twoscale(args);
  assert.deepEqual([status, stdout], [2, ""], args.join(" "));
  assert.match(stderr, pattern);
}

test("the help names every command, and the version is the package's", () => {
  const help = output(["--help"]);
  for (const name of [
    "serve",
    "site",
    "theory",
    "simulate",
    "sweep",
    "figure",
    "link",
    "scenario",
    "gallery",
  ]) {
    assert.match(help, new RegExp(`^  twoscale ${name} `, "m"));
  }
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
  assert.equal(output(["--version"]).trim(), version);
});

test("a file, standard input and a link give the same report", () => {
  const expected = output(["simulate", lambert, ...brief]);
  assert.equal(JSON.parse(expected).paths, 64);
  assert.equal(
    output(["simulate", "-", ...brief, "--threads", "1"], { input: readCase("lambert") }),
    expected,
  );
  assert.equal(output(["simulate", output(["link", lambert, ...brief]).trim()]), expected);
});

test("a changed gallery entry has a short link, and prints as a scenario", () => {
  const [id] = output(["gallery"]).split(" ");
  const link = output(["link", id, "--set", "alpha=0.0123", "--base", "https://example.org/a/"]).trim();
  assert.equal(link, `https://example.org/a/#example=${id}&alpha=0.0123`);
  assert.match(output(["scenario", link]), /^alpha = 0.0123/m);
});

test("a sweep of exact moments samples nothing", () => {
  const args = [
    "sweep",
    join(casesFolder, "xi-effect.toml"),
    "--set",
    "sweep.alpha_power=[0.6,0.75]",
    "--exact",
  ];
  const { points } = JSON.parse(output(args));
  const alone = JSON.parse(output(["theory", args[1], "--set", "alpha_power=0.6"]));
  assert.deepEqual(
    [points[0].at, points[0].tail, points[0].exact],
    [{ alpha_power: 0.6 }, null, alone.exact],
  );
});

test("bad arguments get a message and status 2", (t) => {
  const latin1 = join(scratch(t), "latin1.toml");
  writeFileSync(latin1, Buffer.from('title = "é"', "latin1"));
  assertRefused(["simulat", lambert], /no command simulat/);
  assertRefused(["simulate"], /one SOURCE/);
  assertRefused(["simulate", "missing.toml"], /not a file, a gallery id or a link/);
  assertRefused(["simulate", casesFolder], /cannot read/);
  assertRefused(["simulate", latin1], /UTF-8/);
  assertRefused(["simulate", lambert, "--fast"], /--fast/);
  assertRefused(["simulate", lambert, "--port", "1"], /no option --port/);
  assertRefused(["simulate", lambert, "--set", "alpha"], /NAME=VALUE/);
  assertRefused(["simulate", lambert, "--set", "alpah=0.1"], /alpha/);
  assertRefused(["simulate", lambert, "--threads", "0"], /threads/);
  assertRefused(["figure", lambert, "-o", "figure.pdf"], /\.svg/);
  assertRefused(["figure", lambert, "-o", join(latin1, "no", "figure.svg")], /cannot write/);
});

test("a message passes no control characters to the terminal", () => {
  const { status, stderr } = twoscale(["theory", "-"], { input: 'format = 1\n"\\u001b[2J" = 1\n' });
  assert.equal(status, 2);
  assert.ok(stderr.includes("[2J") && !stderr.includes("\x1b"), stderr);
});

test("figures are written in every format, with their link", (t) => {
  const folder = scratch(t);
  const marks = { svg: "<svg", csv: ",", tex: "\\begin{tikzpicture}", html: "<twoscale-figure" };
  for (const [format, mark] of Object.entries(marks)) {
    const file = join(folder, `figure.${format}`);
    output(["figure", lambert, ...brief, "-o", file, "--base", "https://example.org/"]);
    const written = readFileSync(file, "utf8");
    assert.ok(written.includes(mark) && written.includes("https://example.org/"), format);
  }
});

test("the site is copied, but over nobody's files", (t) => {
  const folder = join(scratch(t), "notes");
  mkdirSync(folder);
  writeFileSync(join(folder, "index.html"), "mine");
  assertRefused(["site", folder], /index\.html.*--force/);
  assert.deepEqual(
    [readFileSync(join(folder, "index.html"), "utf8"), existsSync(join(folder, "twoscale.wasm"))],
    ["mine", false],
  );
  output(["site", folder, "--force"]);
  output(["site", folder]);
  assert.ok(existsSync(join(folder, "twoscale.wasm")));
});

test("the server gives the site on loopback, and nothing outside it", async (t) => {
  const server = spawn(process.execPath, [commandFile, "serve", "--port", "0"]);
  t.after(() => server.kill());
  const [, port] = String(await once(server.stdout, "data")).match(/http:\/\/127\.0\.0\.1:(\d+)\//);
  const request = async (path) =>
    (await once(get({ host: "127.0.0.1", port, path }), "response"))[0].resume();
  assert.equal((await request("/")).statusCode, 200);
  assert.equal((await request("/twoscale.wasm")).headers["content-type"], "application/wasm");
  for (const path of ["/../package.json", "/..%2fpackage.json", "/%2e%2e/package.json", "/%", "/%00"]) {
    assert.equal((await request(path)).statusCode, 404, path);
  }
  assertRefused(["serve", "--port", port], /already in use/);
});
