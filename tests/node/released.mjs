// The reports that a release gave, as kept in tests/pins.

import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "../../scripts/shell.mjs";

export const pinsFolder = join(root, "tests/pins");

/** Wording may change from release to release, so it is not pinned. */
const WORDING = ["reasons", "notices", "statement", "evidence", "cause", "label"];

/** The numbers of a report, to 13 digits. The first compared case stands once, under `cases`. */
export function pinnable(report) {
  const kept = (key, value) => {
    if (WORDING.includes(key)) return undefined;
    return typeof value === "number" ? Number(value.toPrecision(13)) : value;
  };
  return JSON.parse(JSON.stringify(report.cases ? { cases: report.cases } : report, kept));
}

/** Each pin of a format: its `name`, the `link` that opens it, the `text` of a typed model, and its `reports`. */
export function readPins(format) {
  const folder = join(pinsFolder, format);
  return readdirSync(folder).map((file) => ({
    name: basename(file, ".json"),
    ...JSON.parse(readFileSync(join(folder, file), "utf8")),
  }));
}

const isRecord = (value) => value !== null && typeof value === "object";
const isNumeric = (value) => [value].flat(2).every((entry) => typeof entry === "number");
/** A mean with its standard error, or a slope with its interval. */
const isEstimate = (value) => isRecord(value) && ("se" in value || "slope" in value);

/** Whether numbers agree to nine digits of the largest, or are both rounding noise beside 1. */
export function agrees(found, pinned) {
  if (isEstimate(pinned)) return Object.keys(pinned).every((key) => agrees(found?.[key], pinned[key]));
  if (!isNumeric(pinned) || !isNumeric(found)) return JSON.stringify(found) === JSON.stringify(pinned);
  const [these, those] = [found, pinned].map((value) => [value].flat(2));
  const tolerance = 1e-9 * Math.max(...those.map(Math.abs)) + 1e-14;
  return (
    these.length === those.length && those.every((entry, at) => Math.abs(these[at] - entry) <= tolerance)
  );
}

/** Each `[path, found, pinned]` at which a report departs from its pin. A report may hold more keys. */
export function departures(found, pinned, path) {
  if (!isRecord(pinned) || !isRecord(found) || isNumeric(pinned) || isEstimate(pinned))
    return agrees(found, pinned) ? [] : [[path, found, pinned]];
  return Object.keys(pinned).flatMap((key) => departures(found[key], pinned[key], `${path}.${key}`));
}
