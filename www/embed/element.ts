/** twoscale-figure.js: defines `<twoscale-figure>`. A page may hold this script more than once. */

import { FigureElement } from "./figure-element.ts";

if (!customElements.get("twoscale-figure")) customElements.define("twoscale-figure", FigureElement);
