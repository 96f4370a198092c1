// The document's text, tinted like the graph and sharing its selection.

import { element, translucent } from "./dom.js";

export function drawText(container, panel) {
  const { pieces, tints, removed } = panel.scene.passage;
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
    if (Object.hasOwn(tints, word)) span.style.background = translucent(tints[word][0], 0.6 * tints[word][1]);
    span.onclick = () => panel.selectNode(word);
  }
  container.scrollTop = scrolled;
  const marks = [...container.querySelectorAll(".selected")];
  const inView = (mark) => mark.offsetTop >= scrolled && mark.offsetTop < scrolled + container.clientHeight - 10;
  if (marks.length && !marks.some(inView)) container.scrollTop = marks[0].offsetTop - container.clientHeight / 3;
}
