/** A figure brings its own styles and mathematical type, so that it needs no request and no inline style. */

import css from "inline:./figure.css";
import mathFont from "../styles/fonts/math.woff2";

let sheet: CSSStyleSheet | undefined;

/** Gives the figure's styles to the document or shadow root that holds `element`. */
export function adoptStyles(element: Element): void {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    // A shadow root cannot declare a font.
    document.fonts.add(new FontFace("twoscale math", mathFont));
  }
  const root = element.getRootNode();
  const holder = root instanceof ShadowRoot ? root : document;
  if (!holder.adoptedStyleSheets.includes(sheet))
    holder.adoptedStyleSheets = [...holder.adoptedStyleSheets, sheet];
}
