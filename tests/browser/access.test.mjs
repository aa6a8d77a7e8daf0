// The page for everyone: by keyboard, with a screen reader, on a phone and in a hall.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { reaches, useSite } from "./harness.mjs";
import { button, typeFormula } from "./reader.mjs";

const site = useSite();

async function assertAccessible(page, where) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ preload: false, resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${where}: ${id} at ${target}`)),
    [],
  );
}

const settled = (page) => page.locator('.sheet[aria-busy="false"]').waitFor({ state: "attached" });

for (const [colorScheme, viewport] of [
  ["light", { width: 1280, height: 800 }],
  ["dark", { width: 390, height: 800 }],
]) {
  test(`axe-core finds no serious violation, ${colorScheme} at ${viewport.width} px`, async (t) => {
    const page = await site.open(t, "", { colorScheme, viewport });
    await reaches(page, "done");
    await settled(page);
    assert.equal(await page.locator("html").getAttribute("data-theme"), colorScheme);
    for (const name of ["Theory", "Edit the model", "Panels", "Lesson"]) {
      await page.getByRole("tab", { name }).click();
      await assertAccessible(page, name);
      assert.ok(
        await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
        `${name} is too wide`,
      );
    }
    await button(page, "Step").click();
    await page.getByRole("group", { name: "The last step" }).waitFor();
    await settled(page);
    await typeFormula(page, "g", "y +");
    await reaches(page, "error");
    await assertAccessible(page, "a step and a mistake");
    await button(page, "Gallery").click();
    await assertAccessible(page, "the gallery");
  });
}

test("the keyboard alone edits a formula, moves a slider, steps and turns the page", async (t) => {
  const page = await site.open(t);
  await reaches(page, "done");
  const focused = () =>
    page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  async function tabTo(name) {
    for (let presses = 0; (await focused()) !== name; presses++) {
      assert.ok(presses < 60, `Tab never reaches ${name}`);
      await page.keyboard.press("Tab");
    }
  }

  await tabTo("Lesson");
  await page.keyboard.press("ArrowRight");
  await page.locator(".sheet").waitFor();
  await page.keyboard.press("Home");

  await tabTo("Edit g");
  await page.keyboard.press("Enter");
  await page.keyboard.type(" + sin(y)/8");
  await page.locator(".update-drift", { hasText: /sin.*8/ }).waitFor();
  await page.keyboard.press("Enter");
  assert.equal(await focused(), "Edit g");

  await tabTo("alpha");
  const value = async () =>
    Number(await page.getByRole("textbox", { name: "Value of alpha", exact: true }).inputValue());
  const before = await value();
  await page.keyboard.press("ArrowRight");
  assert.ok((await value()) > before);

  await page.keyboard.press("s");
  await page.getByText("Step 1 of the first path").waitFor();
  await page.keyboard.press("]");
  await page.getByText(/· 2 of \d+/).waitFor();
  await page.locator('.transport[data-run="done"]').waitFor();
  await page.keyboard.press("g");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.getByText(/· 3 of \d+/).waitFor();
  assert.deepEqual(page.errors, []);
});

test("lecture mode enlarges the type, and the choice of dark outlasts a reload", async (t) => {
  const page = await site.open(t, "", { viewport: { width: 1920, height: 1080 } });
  await reaches(page, "done");
  const plotType = () =>
    page
      .locator(".plot")
      .first()
      .evaluate((plot) => Number.parseFloat(getComputedStyle(plot).fontSize));
  const usual = await plotType();
  await button(page, "Lecture").click();
  assert.ok((await plotType()) >= 24);
  await page.keyboard.press("Escape");
  assert.equal(await plotType(), usual);

  await button(page, "Dark colours").click();
  await page.reload();
  await reaches(page, "done");
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
});
