/**
 * An author's own controls and read-outs, anywhere in the page: those with `data-twoscale` set to a
 * figure's id, and `name` set to what they change or show.
 */

type Control = HTMLInputElement | HTMLSelectElement | HTMLButtonElement;

/** Calls `onChange` when a reader uses a control of `figure`, until `signal` aborts. */
export function listenToProse(
  figure: Element,
  signal: AbortSignal,
  onChange: (name: string, value: string) => void,
): void {
  function follow({ type, target }: Event): void {
    const control = target instanceof Element ? target.closest<Control>("[data-twoscale][name]") : null;
    if (!control || control.dataset.twoscale !== figure.id || control.matches("output")) return;
    if (control.matches("button") !== (type === "click")) return;
    const value = control.type === "checkbox" ? String((control as HTMLInputElement).checked) : control.value;
    // A field is empty for a moment while it is retyped.
    if (value.trim()) onChange(control.name, value);
  }
  for (const type of ["input", "click"]) figure.getRootNode().addEventListener(type, follow, { signal });
}

/** Puts `values` into the read-outs of `figure`, and into those of its controls that are not in use. */
export function showInProse(figure: Element, values: Record<string, number>): void {
  if (!figure.id) return;
  const root = figure.getRootNode() as Document | ShadowRoot;
  const selector = `:is(input, output)[data-twoscale="${CSS.escape(figure.id)}"]`;
  for (const field of root.querySelectorAll<HTMLInputElement | HTMLOutputElement>(selector)) {
    const value = Object.hasOwn(values, field.name) ? values[field.name] : undefined;
    if (field instanceof HTMLOutputElement) {
      field.value = value === undefined ? "…" : String(Number(value.toPrecision(3))).replaceAll("-", "−");
    } else if (value !== undefined && field !== root.activeElement && /range|number|text/.test(field.type)) {
      field.value = String(value);
    }
  }
}
