// The gallery's pictures, from one run of each entry in the module that was just built: a thumbnail for the table of
// contents, and the finished figure that an embed shows first. The entries are shared among the cores.

import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker, workerData } from "node:worker_threads";
import { gzipSync } from "node:zlib";
import { readGallery } from "./gallery.mjs";
import { root } from "./shell.mjs";
import { wasmFile } from "./wasm.mjs";

const FOLDERS = ["thumbnails", "pictures"];
const built = (...names) => join(root, "build", ...names);

/** The sheet's margin takes this much of each panel's width and height. */
const MARGINS = 24;
/** A picture comes before the engine, so a heavier one delays the live figure too. */
const MAX_GZIPPED_BYTES = 24e3;

/** Draws the pictures into build/, unless neither the module nor an entry has changed. */
export async function drawPictures() {
  const entries = readGallery();
  const bytes = readFileSync(wasmFile);
  const hash = createHash("sha256")
    .update(bytes)
    .update(readFileSync(new URL(import.meta.url)));
  const stamp = hash.update(JSON.stringify(entries)).digest("hex");
  const stampFile = built("thumbnails.stamp");
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;

  console.error("Drawing the gallery's pictures.");
  for (const folder of FOLDERS) {
    rmSync(built(folder), { recursive: true, force: true });
    mkdirSync(built(folder), { recursive: true });
  }
  const job = {
    module: new WebAssembly.Module(bytes),
    entries,
    taken: new Int32Array(new SharedArrayBuffer(4)),
  };
  const thread = () => once(new Worker(new URL(import.meta.url), { workerData: { job } }), "exit");
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), entries.length) }, thread));
  writeFileSync(stampFile, stamp);
}

/** Puts the pictures of the last drawing, if there was one, into the site. */
export function copyPictures(site) {
  for (const folder of FOLDERS.filter((name) => existsSync(built(name))))
    cpSync(built(folder), join(site, folder), { recursive: true });
}

export function hasPictures(id) {
  return existsSync(built("pictures", `${id}-light.svg`));
}

async function drawEntries({ module, entries, taken }) {
  const wasm = await import("#wasm");
  wasm.initSync({ module });
  for (let at = Atomics.add(taken, 0, 1); at < entries.length; at = Atomics.add(taken, 0, 1)) {
    const { id, text } = entries[at];
    const figures = finishedFigures(wasm, text);
    const first = figures.slice(0, 1);
    const columns = Math.ceil(Math.sqrt(figures.length));
    const rows = Math.ceil(figures.length / columns);
    const drawings = {
      [`thumbnails/${id}`]: [first, { width: 240, height: 135, bare: true }],
      [`pictures/${id}`]: [figures, { columns, ...panel(840 / columns, rows > 1 ? 520 / rows : 400) }],
      [`pictures/${id}-small`]: [first, { fontSize: 12, ...panel(380, 250) }],
    };
    for (const [name, [shown, options]] of Object.entries(drawings)) {
      for (const theme of ["light", "dark"])
        writeFileSync(
          built(`${name}-${theme}.svg`),
          lightened(wasm.figuresSvg(shown, { ...options, theme })),
        );
    }
  }
}

const panel = (width, height) => ({ width: width - MARGINS, height: height - MARGINS });

function finishedFigures(wasm, text) {
  const study = new wasm.Study(text, "panels");
  for (let task = study.nextTask(); task; task = study.nextTask()) study.absorb(wasm.runTask(task));
  const figures = study.figures();
  study.free();
  return figures;
}

/** Rounds the points of lines and clouds to a tenth of a pixel, or more coarsely where there are very many. */
function lightened(svg) {
  for (const parts of [10, 2]) {
    const text = rounded(svg, parts);
    if (gzipSync(text).length <= MAX_GZIPPED_BYTES) return text;
  }
  return rounded(svg, 1);
}

/** With so many `parts` to a pixel. Lines and areas become paths of relative moves, which repeat far more than points do. */
function rounded(svg, parts) {
  const inParts = (number) => Math.round(number * parts);
  const moves = (points) => points.map((number, at) => (number - (points[at - 2] ?? 0)) / parts).join(" ");
  return svg
    .replace(
      /<poly(?:line|gon) points="([^"]+)"/g,
      (_, points) => `<path d="m${moves(points.split(" ").map(inParts))}"`,
    )
    .replace(/ (cx|cy)="([^"]+)"/g, (_, axis, number) => ` ${axis}="${inParts(number) / parts}"`);
}

if (workerData?.job) await drawEntries(workerData.job);
