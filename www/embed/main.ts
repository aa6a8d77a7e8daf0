/** embed.html: the figure of this page's own link, filling the frame. */

import "./element.ts";

const figure = document.createElement("twoscale-figure");

function follow(): void {
  figure.setAttribute("link", location.href);
}

figure.addEventListener("twoscale-state", () => {
  document.documentElement.dataset.state = figure.dataset.state;
});
addEventListener("hashchange", follow);
// reveal.js tells a frame when its slide comes and goes.
addEventListener("message", ({ data, source }) => {
  if (source === parent && (data === "slide:start" || data === "slide:stop")) {
    figure.toggleAttribute("resting", data === "slide:stop");
  }
});

follow();
figure.setAttribute("height", "100vh");
document.body.style.margin = "0";
document.querySelector("main")?.append(figure);
