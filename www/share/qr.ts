/** A link as a QR code. */

import { encode } from "uqr";
import { h } from "../view/dom.ts";

/** A longer link makes a code too fine to scan from a seat. */
const LONGEST = 1700;

/** A canvas with one pixel to a module, to be scaled up by CSS. Undefined if the link is too long. */
export function qrCode(link: string): HTMLCanvasElement | undefined {
  if (link.length > LONGEST) return undefined;
  const { size, data } = encode(link, { ecc: link.length < 300 ? "M" : "L", border: 4 });
  const canvas = h("canvas", {
    width: size,
    height: size,
    role: "img",
    "aria-label": "The link as a QR code",
  });
  const pixels = new ImageData(size, size);
  for (const [at, dark] of data.flat().entries())
    pixels.data.set(dark ? [0, 0, 0, 255] : [255, 255, 255, 255], 4 * at);
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas;
}
