// The address bar and the history follow the scenario, and lose nothing.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { reaches, useSite } from "./harness.mjs";
import { until } from "./notes.mjs";

const SMALL = "example=tracking&steps=2000&paths=64";
const site = useSite();

const alphaField = (page) => page.getByRole("textbox", { name: "Value of alpha" });
const alphaSlider = (page) => page.getByRole("slider", { name: "alpha" });
const alphaOf = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get("alpha");

async function opened(t, address = `index.html#${SMALL}`) {
  const page = await site.open(t, address);
  await reaches(page, "done");
  return page;
}

async function textField(page) {
  await page.getByRole("tab", { name: "Edit the model" }).click();
  await page.getByRole("button", { name: "Text", exact: true }).click();
  return page.getByRole("textbox", { name: /TOML/ });
}

const shows = (field, value) => until(async () => (await field.inputValue()) === value);

test("a long drag leaves the right address, and one step back undoes it", async (t) => {
  const page = await opened(t);
  const [start, entries] = [await alphaField(page).inputValue(), await page.evaluate(() => history.length)];
  // Far more moves than the browser allows writes to the history.
  await alphaSlider(page).evaluate(async (slider) => {
    for (let move = 0; move <= 300; move++) {
      slider.value = Number(slider.min) + (slider.max - slider.min) * (0.2 + (0.5 * (move % 77)) / 77);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      if (move % 25 === 0) await new Promise((later) => setTimeout(later, 100));
    }
  });
  await reaches(page, "done");
  const end = await alphaField(page).inputValue();
  assert.notEqual(end, start);
  await page.waitForURL(() => alphaOf(page) === end);
  assert.equal(await page.evaluate(() => history.length), entries + 1);
  await page.goBack();
  await shows(alphaField(page), start);
  await page.goForward();
  await shows(alphaField(page), end);
});

test("a change made just before a reload, or before following a link, is kept", async (t) => {
  const page = await opened(t);
  const changeThen = (value, leave) =>
    alphaField(page).evaluate(
      (field, [value, leave]) => {
        field.value = value;
        for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
        if (leave.endsWith("reload")) location.reload();
        else location.hash = leave;
        // The address is then written while the reload is under way, as it is on a slow network.
        if (leave === "slow reload") dispatchEvent(new Event("pointerup"));
      },
      [value, leave],
    );
  for (const [value, leave] of [
    ["0.022", "slow reload"],
    ["0.033", "reload"],
  ]) {
    await Promise.all([page.waitForEvent("load"), changeThen(value, leave)]);
    await shows(alphaField(page), value);
    await page.waitForURL(() => alphaOf(page) === value);
  }

  await changeThen("0.044", "example=chase");
  await page.getByRole("heading", { level: 1, name: /chase/i }).waitFor();
  await page.goBack();
  await shows(alphaField(page), "0.044");
  await page.waitForURL(() => alphaOf(page) === "0.044");
});

test("a draft with errors survives a reload, and its link opens it elsewhere", async (t) => {
  const page = await opened(t);
  const field = await textField(page);
  const draft = `${await field.inputValue()}\n[measures]\nhalf = "x/(`;
  await field.fill(draft);
  await page.waitForURL(/#s=1/);
  await page.reload();
  await reaches(page, "error");
  await shows(await textField(page), draft);
  await shows(await textField(await site.open(t, page.url())), draft);
});

test("a scenario too large for a link survives a reload, and its address asks others for the file", async (t) => {
  const page = await opened(t);
  const field = await textField(page);
  const hashes = Array.from(
    { length: 300 },
    (_, at) => `# ${createHash("sha256").update(`${at}`).digest("hex")}\n`,
  );
  const large = (await field.inputValue()) + hashes.join("");
  await field.fill(large);
  await page.waitForURL(/#s=file$/);
  await page.reload();
  await reaches(page, "done");
  await shows(await textField(page), large);
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("dialog").getByText("too large for a safe link").waitFor();

  const elsewhere = await site.open(t, page.url());
  await reaches(elsewhere, "error");
  await elsewhere.getByText("Ask its author for the file").waitFor();
});

test("a cut link says so and draws nothing", async (t) => {
  const page = await site.open(t, "index.html#s=1eJxLyy_KTSxRsFUw");
  await reaches(page, "error");
  await page.getByText("This link is cut or damaged").waitFor();
  assert.equal(await page.locator(".plot").count(), 0);
  assert.match(page.url(), /#s=1eJxLyy_KTSxRsFUw$/);
});
