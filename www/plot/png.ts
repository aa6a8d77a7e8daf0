/** Figures as a PNG file at print resolution. */

import type { FigureOptions } from "#wasm";
import type { Wasm } from "../runtime/types.ts";
import { Layer } from "./layer.ts";

/** 300 dots to the inch, of which CSS has 96. */
const DENSITY = 300 / 96;
const CSS_PIXELS_PER_METRE = 96 / 0.0254;
/** The largest canvas that Safari on a phone draws. */
const MOST_PIXELS = 4096 * 4096;
/** The signature and the header chunk, which come first in every PNG file. */
const HEAD_BYTES = 33;

function word(value: number): number[] {
  return [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);
}

/** A chunk of a PNG file: its length, its name, its data and their CRC-32. */
function chunk(name: string, data: Iterable<number>): Uint8Array<ArrayBuffer> {
  const body = [...new TextEncoder().encode(name), ...data];
  let check = ~0;
  for (const byte of body) {
    check ^= byte;
    for (let bit = 0; bit < 8; bit++) check = (check >>> 1) ^ (check & 1 ? 0xedb88320 : 0);
  }
  return Uint8Array.from([...word(body.length - 4), ...body, ...word(~check)]);
}

/** The file states its resolution, so that a document places it at its true size, and has the link as `Source`. */
export async function figuresPng(
  wasm: Wasm,
  figures: Uint8Array[],
  options: FigureOptions = {},
): Promise<Blob> {
  const sheet = new wasm.FigureSheet(figures, options);
  const [width = 1, height = 1] = sheet.size();
  const density = Math.min(DENSITY, Math.sqrt(MOST_PIXELS / (width * height)) * 0.999);
  const layer = new Layer("");
  sheet.paint(layer.begin([width, height], density));
  sheet.free();
  const image = await new Promise<Blob | null>((resolve) => layer.canvas.toBlob(resolve));
  layer.release();
  if (!image)
    throw new Error("The browser could not make a picture this large. Export fewer panels, or SVG.");
  const dots = word(Math.round(density * CSS_PIXELS_PER_METRE));
  const source = options.link
    ? [chunk("iTXt", new TextEncoder().encode(`Source\0\0\0\0\0${options.link}`))]
    : [];
  const parts = [
    image.slice(0, HEAD_BYTES),
    chunk("pHYs", [...dots, ...dots, 1]),
    ...source,
    image.slice(HEAD_BYTES),
  ];
  return new Blob(parts, { type: "image/png" });
}
