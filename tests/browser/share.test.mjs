// The share dialog: its link, its snippets and its files.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { reaches, useSite } from "./harness.mjs";

const SMALL = "example=tracking&steps=2000&paths=64";
const TITLE = '</script><b>"Mine" \\input{x}';
const site = useSite();
const folder = mkdtempSync(join(tmpdir(), "twoscale-"));
after(() => rmSync(folder, { recursive: true }));

async function share(t, state = SMALL) {
  const page = await site.open(t, `index.html#${state}`, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await reaches(page, "done");
  await page.getByRole("button", { name: "Share" }).click();
  const dialog = page.getByRole("dialog", { name: "Share this figure" });
  async function save(label) {
    const button = dialog.getByRole("button", { name: new RegExp(`^${label}`) });
    const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
    const file = join(folder, download.suggestedFilename());
    await download.saveAs(file);
    return file;
  }
  return { page, dialog, save, link: dialog.getByRole("textbox", { name: "Link" }) };
}

test("the link, the preview and the snippets follow the choices and the published address", async (t) => {
  const { page, dialog, link } = await share(t);
  assert.equal(await link.inputValue(), `${site.url}index.html#${SMALL}`);
  await dialog.getByText("works only on your own computer").waitFor();
  await dialog.getByRole("img", { name: "QR code" }).waitFor();

  await dialog.getByRole("group", { name: "Panels" }).getByRole("checkbox").first().uncheck();
  await dialog.getByLabel("Theme").selectOption("dark");
  await dialog.getByLabel("Published at").fill("example.org/~ada/my notes/index.html");
  await dialog.getByLabel("Published at").press("Enter");
  await dialog.getByRole("button", { name: "Copy link" }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(
    copied,
    /^https:\/\/example\.org\/%7Eada\/my%20notes\/index\.html#example=tracking&.*&panels=2[\d,]*&theme=dark$/,
  );
  assert.equal(await dialog.getByText("works only on your own computer").count(), 0);

  const preview = dialog.frameLocator("iframe");
  await dialog.locator("iframe").scrollIntoViewIfNeeded();
  await reaches(preview, "done");
  assert.equal(await preview.locator(".plot").count(), (await page.locator(".plot").count()) - 1);

  for (const host of ["HTML", "Quarto", "MyST", "MkDocs", "reveal.js", "Jupyter", "LaTeX", "Element"]) {
    await dialog.getByLabel("Where to embed").selectOption(host);
    const code = await dialog.getByLabel("Code to paste").inputValue();
    const plain = code.replaceAll("&amp;", "&").replace(/\\(?=[#%&_])/g, "");
    assert.ok(
      plain.includes("https://example.org/%7Eada/my%20notes/") && plain.includes(copied.split("#")[1]),
      code,
    );
  }
  assert.deepEqual(
    page.fetched.filter((url) => url.includes("example.org")),
    [],
  );
  assert.deepEqual(page.errors, []);
});

test("each picture and table carries the link that made it", async (t) => {
  const { save, link } = await share(t);
  const address = await link.inputValue();
  for (const label of ["PNG", "SVG", "pgfplots", "CSV"]) {
    const content = readFileSync(await save(label));
    assert.ok(content.toString("latin1").replaceAll("&amp;", "&").includes(address), label);
    if (label === "PNG") assert.ok(content.readUInt32BE(16) >= 1500, "The picture is too small for print.");
  }
});

test("the HTML file runs from file:// with no network, and gives the link's numbers", async (t) => {
  const { save } = await share(t, `${SMALL}&title=${encodeURIComponent(TITLE)}`);
  const file = await save("HTML");
  assert.match(file, /[\\/][a-z-]+\.html$/);
  const [offline, online] = [
    await site.open(t, pathToFileURL(file).href, { offline: true }),
    await site.open(t, `embed.html#${SMALL}`),
  ];
  const values = [];
  for (const page of [offline, online]) {
    await reaches(page, "done");
    values.push(await page.locator("twoscale-figure").evaluate((figure) => figure.result.values));
  }
  assert.deepEqual(values[0], values[1]);
  assert.equal(await offline.title(), TITLE);
  assert.deepEqual(
    offline.fetched.filter((url) => !url.startsWith("blob:")),
    [pathToFileURL(file).href],
  );
  assert.deepEqual(offline.errors, []);
});
