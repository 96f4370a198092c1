// Mounts the panel on a page of its own, with no server behind it. See ../page.py.

import { Panel } from "./panel.js";
import { tr } from "./words.js";

const { scene, titles } = JSON.parse(document.getElementById("scene").textContent);
const panel = new Panel(document.querySelector(".tg"), document.body);
panel.ondraw = () => {
  const hasMoved = panel.level in titles && panel.level !== scene.slider.value;
  document.querySelector("h1").textContent = titles[panel.level] ?? scene.title;
  if (hasMoved) panel.remark.textContent = tr("The colours are still those of {setting} {value}.", { setting: scene.slider.name, value: scene.slider.value });
};
panel.update({ ...scene, alone: true, answers: 0, present: false }, () => {});
