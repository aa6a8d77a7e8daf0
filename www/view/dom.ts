/** Building DOM. Strings always become text; only MathML from Rust is parsed, by `math`. */

export type Child = Node | string | false | null | undefined;
export type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

/** Keeps phones and browsers from correcting what is not prose. */
export const VERBATIM = {
  autocomplete: "off",
  autocapitalize: "off",
  autocorrect: "off",
  spellcheck: "false",
};

/**
 * An element. A function under a key such as `onclick` listens to that event. `true` sets an attribute
 * with no value, and `false` or `undefined` leaves it out.
 */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key.slice(2), value as EventListener);
    else if (value !== false && value !== undefined)
      element.setAttribute(key, value === true ? "" : `${value}`);
  }
  fill(element, ...children);
  return element;
}

/** Replaces the children of `element`, leaving out those that are absent. */
export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** A `<math>` element from MathML that Rust wrote and escaped, with or without the outer `<math>`. */
export function math(mathml: string): Element {
  const template = document.createElement("template");
  template.innerHTML = mathml.startsWith("<math") ? mathml : `<math>${mathml}</math>`;
  return template.content.firstElementChild as Element;
}

/** Returns a function that calls `render` only when its data differs from the last call's. */
export function whenChanged<Data>(render: (data: Data) => void): (data: Data) => void {
  let last: string | undefined;
  return (data) => {
    const key = JSON.stringify([data]);
    if (key === last) return;
    last = key;
    render(data);
  };
}
