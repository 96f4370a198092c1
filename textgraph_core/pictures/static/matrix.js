// The adjacency matrix of as many of the leading words as fit at a readable size.

import { shorten, svg } from "./dom.js";
import { tr } from "./words.js";

export function drawMatrix(container, panel) {
  const { theme, selected, scene } = panel;
  const size = theme.size - 2;
  const margin = 5.5 * size;
  const room = container.offsetHeight - margin - 4;
  const candidates = scene.nodes.filter((node) => !node.removed).map((node) => node.id);
  const inFocus = new Set([selected, ...panel.activeEdges().flatMap(({ a, b }) => (a === selected ? [b] : b === selected ? [a] : []))]);
  const priority = (word) => (word === selected ? 2 : inFocus.has(word) ? 1 : 0);
  candidates.sort((a, b) => priority(b) - priority(a));
  const written = scene.passage.pieces.map(([, word]) => word);
  const words = candidates.slice(0, Math.floor(room / (size + 2))).sort((a, b) => written.indexOf(a) - written.indexOf(b));
  const cell = Math.min(44, room / Math.max(words.length, 1));
  const left = (container.clientWidth - cell * words.length) / 2;
  const places = new Map(words.map((word, place) => [word, place]));

  container.replaceChildren();
  const picture = svg("svg", { width: container.clientWidth, height: container.offsetHeight - 2 }, container);
  words.forEach((word, place) => {
    const middle = (place + 0.5) * cell;
    const style = { class: "word", "font-size": size, "dominant-baseline": "middle", "font-weight": word === selected ? 700 : 400 };
    const band = { fill: word === selected ? theme.accent : theme.ink, opacity: word === selected ? 0.18 : 0.025 };
    svg("rect", { ...band, x: left, y: margin + place * cell, width: cell * words.length, height: cell - 1 }, picture);
    svg("rect", { ...band, x: left + place * cell, y: margin, width: cell - 1, height: cell * words.length }, picture);
    for (const label of [
      svg("text", { ...style, x: left - 6, y: margin + middle, "text-anchor": "end" }, picture, shorten(word)),
      svg("text", { ...style, transform: `translate(${left + middle} ${margin - 6}) rotate(-60)` }, picture, shorten(word, /^\p{sc=Han}/u.test(word) ? 5 : 11)),
    ]) label.onclick = () => panel.selectNode(word);
  });
  const edges = panel.activeEdges().filter((edge) => !edge.cut && places.has(edge.a) && places.has(edge.b));
  for (const edge of edges) {
    const fresh = panel.isNew(edge.level);
    for (const [row, column] of [[edge.a, edge.b], [edge.b, edge.a]].slice(0, scene.directed ? 1 : 2)) {
      const square = svg("rect", {
        class: "word", x: left + places.get(column) * cell, y: margin + places.get(row) * cell, width: cell - 1, height: cell - 1,
        fill: fresh ? theme.accent : edge.strength < 0 ? theme.paper : (edge.colour ?? theme.ink),
        stroke: !fresh && edge.strength < 0 ? edge.colour : "none", "stroke-width": 2,
        opacity: fresh || edge.colour ? 0.85 : 0.45,
      }, picture);
      square.onclick = () => panel.selectEdge(edge.a, edge.b);
      svg("title", {}, square, scene.directed ? `${row} → ${column} ${edge.relation}` : `${row} – ${column}`);
    }
  }
  const all = scene.words[1];
  const which = words.length < all ? `${tr("{count} of {total} words, in the text's order.", { count: words.length, total: all })} ` : "";
  const meaning = scene.directed ? tr("A filled cell is an edge from its row to its column.") : tr("A filled cell is an edge.");
  return { levels: edges.map((edge) => edge.level), remark: which + meaning };
}
