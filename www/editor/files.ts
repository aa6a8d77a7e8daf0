/** Where a scenario comes from and goes to: a blank page, the gallery, or a file. */

import gallery from "#gallery";
import type { Wasm } from "../runtime/types.ts";
import { download, fileName } from "../share/download.ts";
import { fill, h } from "../view/dom.ts";
import { prose } from "../view/prose.ts";
import { BLANK, BLANK_DRIFTS, BLANK_MDP } from "./blank.ts";
import type { Form } from "./form.ts";
import { button, hint } from "./layout.ts";

/** The buttons New, Open and Save, and the panel below them for the choices and for messages. */
export function fileControls(form: Form): { buttons: HTMLElement[]; panel: HTMLElement } {
  const { store, wasm } = form;
  const panel = h("div", { class: "editor-start" });
  const show = (...content: HTMLElement[]) => {
    fill(panel, ...content);
    starter.setAttribute("aria-expanded", `${content.length > 1}`);
  };
  const startFrom = (label: string, text: string) =>
    button(h("span", {}, ...prose(wasm.typesetProse(label))), () => {
      form.load(text);
      show();
      starter.focus();
    });
  const choices = () => [
    h(
      "div",
      {},
      startFrom("Update lines", BLANK),
      startFrom("Drifts f and g", BLANK_DRIFTS),
      startFrom("A blank decision process", BLANK_MDP),
    ),
    h("div", {}, ...Object.values(gallery).map((text) => startFrom(`${wasm.fieldAt(text, "title")}`, text))),
    hint("Undo brings back what is here now."),
  ];
  const starter = button("New", () => show(...(starter.ariaExpanded === "true" ? [] : choices())));
  show();

  const open = async () => {
    const [file] = picker.files ?? [];
    if (!file) return;
    const read = await textOf(file, wasm);
    picker.value = "";
    if (typeof read === "string") form.load(read);
    show(...(typeof read === "string" ? [] : [h("p", { class: "problem", role: "alert" }, read.refusal)]));
  };
  // No `accept` list: iOS greys out the files whose extension it does not know, and .toml is one.
  const picker = h("input", { type: "file", hidden: true, onchange: open });
  const save = () => download(fileName(`${form.get("title") ?? ""}`, "toml"), store.text);
  return { buttons: [starter, button("Open", () => picker.click()), button("Save", save), picker], panel };
}

async function textOf(file: File, wasm: Wasm): Promise<string | { refusal: string }> {
  try {
    wasm.checkSize(file.size);
  } catch (error) {
    return { refusal: `${file.name} was not opened. ${(error as Error).message}` };
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    return {
      refusal: `${file.name} was not opened: it cannot be read as UTF-8 text. Save it in that encoding.`,
    };
  }
}
