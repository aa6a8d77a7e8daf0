// What a reader does and sees on the page.

import { createHash } from "node:crypto";
import { reaches } from "./harness.mjs";

export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Opens the page on a scenario of the test's own, by way of the editor’s text. */
export async function openScenario(site, t, text, options) {
  const page = await site.open(t, "", options);
  await page.getByRole("tab", { name: "Edit the model" }).click();
  await button(page, "Text").click();
  await page.locator(".editor textarea:visible").fill(text);
  await page.getByRole("tab", { name: "Lesson" }).click();
  return page;
}

/** The lesson's live numbers, once the run has ended. */
export async function liveNumbers(page) {
  await reaches(page, "done");
  return page.locator(".lesson .live").evaluateAll((all) => all.map(({ value }) => Number(value)));
}

/** A digest of the pixels of every plot. */
export async function picture(page) {
  const images = await page
    .locator(".plot-still")
    .evaluateAll((all) => all.map((canvas) => canvas.toDataURL()));
  return createHash("sha256").update(images.join()).digest("hex");
}

/** Types a value into a slider's field. */
export async function typeValue(page, name, text) {
  const field = page.getByRole("textbox", { name: `Value of ${name}`, exact: true });
  await field.fill(text);
  await field.press("Enter");
}

/** Replaces f or g in the typeset recursion. */
export async function typeFormula(page, name, text) {
  const field = page.getByRole("textbox", { name: `Formula ${name}`, exact: true });
  if (!(await field.isVisible())) await button(page, `Edit ${name}`).click();
  await field.fill(text);
}
