// The gallery's thumbnails: each entry's first panel, from a short run of the module that was just built.

import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readGallery } from "./gallery.mjs";
import { root } from "./shell.mjs";
import { wasmFile } from "./wasm.mjs";

const folder = join(root, "build/thumbnails");
const SIZE = { width: 240, height: 135 };

/** Draws the thumbnails into build/thumbnails, unless neither the module nor an entry has changed. */
export async function drawThumbnails() {
  const entries = readGallery();
  const module = readFileSync(wasmFile);
  const hash = createHash("sha256")
    .update(module)
    .update(readFileSync(new URL(import.meta.url)));
  const stamp = hash.update(JSON.stringify(entries)).digest("hex");
  const stampFile = `${folder}.stamp`;
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;

  console.error("Drawing the gallery's thumbnails.");
  const wasm = await import("#wasm");
  wasm.initSync({ module });
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const { id, text } of entries) {
    const figures = [firstFigure(wasm, text)];
    for (const theme of ["light", "dark"]) {
      writeFileSync(
        join(folder, `${id}-${theme}.svg`),
        wasm.figuresSvg(figures, { ...SIZE, theme, bare: true }),
      );
    }
  }
  writeFileSync(stampFile, stamp);
}

/** Puts the thumbnails of the last drawing, if there was one, into the site. */
export function copyThumbnails(site) {
  if (existsSync(folder)) cpSync(folder, join(site, "thumbnails"), { recursive: true });
}

function firstFigure(wasm, text) {
  let rough = wasm.set(wasm.setWritten(text, "panels", "1"), "precision", 0.15);
  if (wasm.fieldAt(rough, "run.paths") > 256) rough = wasm.set(rough, "paths", 256);
  const study = new wasm.Study(rough, "panels");
  for (let task = study.nextTask(); task; task = study.nextTask()) study.absorb(wasm.runTask(task));
  const [figure] = study.figures();
  study.free();
  return figure;
}
