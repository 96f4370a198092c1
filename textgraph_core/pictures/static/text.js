// The document's text, tinted like the graph and sharing its selection.

import { element, translucent } from "./dom.js";

export function drawText(container, panel) {
  const { pieces, removed } = panel.scene.passage;
  const chosen = panel.selectedEdge ?? [panel.selected];
  const scrolled = container.scrollTop;
  container.replaceChildren();
  for (const [written, word] of pieces) {
    if (word === null) {
      container.append(written);
      continue;
    }
    const span = element("span", "word", container, written);
    span.classList.toggle("selected", chosen.includes(word));
    span.classList.toggle("removed", removed.includes(word));
    const [colour, strength] = panel.tintInText(word);
    if (strength > 0) span.style.background = translucent(colour, 0.6 * strength);
    if (strength < 0) span.style.boxShadow = `inset 0 0 0 2px ${translucent(colour, -strength)}`;
    span.onclick = () => panel.selectNode(word);
  }
  container.scrollTop = scrolled;
  const marks = [...container.querySelectorAll(".selected")];
  const inView = (mark) => mark.offsetTop >= scrolled && mark.offsetTop < scrolled + container.clientHeight - 10;
  if (marks.length && !marks.some(inView)) container.scrollTop = marks[0].offsetTop - container.clientHeight / 3;
}
