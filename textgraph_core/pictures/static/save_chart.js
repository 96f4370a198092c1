// Two buttons that save a chart. Plotly is large, so it loads on the first click.

import { element, load } from "./dom.js";

const PRINT_SCALE = 4;
const BUTTON = `display: block; width: 100%; margin: 4px 0; padding: 8px; font: inherit; color: inherit;
  background: none; border: 1px solid var(--st-border-color); border-radius: 8px; cursor: pointer`;
let loaded;

export function render({ parentElement, data }) {
  const root = parentElement.querySelector("div");
  root.replaceChildren();
  for (const format of ["svg", "png"]) {
    const button = element("button", "", root, format.toUpperCase());
    button.style.cssText = BUTTON;
    button.onclick = async () => {
      await (loaded ??= load("script", { src: "/textgraph/plotly/plotly.min.js" }, document.head));
      const figure = JSON.parse(data.figure);
      const { width, height } = figure.layout;
      const href = await Plotly.toImage(figure, { format, width, height, scale: format === "png" ? PRINT_SCALE : 1 });
      Object.assign(document.createElement("a"), { href, download: `${data.name}.${format}` }).click();
    };
  }
}
