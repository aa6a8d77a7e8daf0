/** Handing a file to the reader. */

import { h } from "../view/dom.ts";

/** A title as a file's name, with nothing in it that a shell or TeX would read. */
export function fileName(title: string, extension: string): string {
  const words = title
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["twoscale"];
  return `${words.slice(0, 6).join("-").slice(0, 60)}.${extension}`;
}

export function download(name: string, content: Blob | string): void {
  const url = URL.createObjectURL(content instanceof Blob ? content : new Blob([content]));
  h("a", { href: url, download: name }).click();
  // The browser reads the blob some time after the click.
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
