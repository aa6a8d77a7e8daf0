/** The command's dealings with files: reading a source, writing a figure, copying the site. */

import { cpSync, createReadStream, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { getSystemErrorMap } from "node:util";
import { InputError } from "../api/node.ts";

/** Far past the limit on a scenario, which is checked with the rest. This only bounds what is read. */
const MAX_BYTES = 16 << 20;

/** The text of a file, or of standard input for `-`. */
export async function readText(file: string): Promise<string> {
  const stream = createReadStream(file, { end: MAX_BYTES, ...(file === "-" && { fd: 0 }) });
  const bytes = await buffer(stream).catch((error) => refuse(`cannot read ${file}`, error));
  // What is cut short is still too large, and is refused as any such scenario is.
  if (bytes.length > MAX_BYTES) return bytes.toString("latin1");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${file} is not UTF-8 text. Save it again with the encoding UTF-8.`);
  }
}

/** Copies the site into `folder`. Unless `force` is set, no file there is changed. */
export function copySite(site: string, folder: string, force: boolean): void {
  try {
    const clashes = readdirSync(site, { recursive: true, encoding: "utf8" }).filter((name) => {
      const [ours, theirs] = [join(site, name), join(folder, name)];
      return (
        statSync(ours).isFile() && existsSync(theirs) && !readFileSync(ours).equals(readFileSync(theirs))
      );
    });
    if (clashes.length > 0 && !force) {
      throw new InputError(
        `${folder} already has a different ${clashes.join(", ")}. Choose another folder, or add --force to replace them.`,
      );
    }
    cpSync(site, folder, { recursive: true });
  } catch (error) {
    refuse(`cannot copy the site to ${folder}`, error);
  }
}

/** Throws an error of the operating system as bad input, in its plain words, and any other error as it is. */
export function refuse(attempt: string, error: unknown): never {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  throw cause ? new InputError(`${attempt}: ${cause}.`) : error;
}
