// The gallery's files, in the order of the course.

import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "smol-toml";
import { root } from "./shell.mjs";

/** Each entry's id, text, title and lesson. */
export function readGallery() {
  const folder = join(root, "www/gallery");
  const entries = readdirSync(folder)
    .filter((file) => file.endsWith(".toml"))
    .map((file) => {
      const text = readFileSync(join(folder, file), "utf8");
      const { title, lesson } = parse(text);
      return { id: basename(file, ".toml"), text, title, lesson };
    });
  return entries.sort((one, other) => one.lesson.order - other.lesson.order);
}
