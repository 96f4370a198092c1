// The arc view: the words in a row as they were written, with each edge as an arc above them.

import { mix, shorten, svg, textWidth } from "./dom.js";

export function drawArcs(container, panel) {
  const { theme, selected, scene: { passage } } = panel;
  const words = passage.arc_words;
  const widths = words.map((word) => textWidth(shorten(word), theme.size, theme) + 10);
  const needed = widths.reduce((sum, width) => sum + width, 0);
  const gap = Math.max(5, Math.min(60, (container.clientWidth - needed) / (words.length + 1)));
  const total = needed + gap * (words.length + 1);
  let x = Math.max(0, (container.clientWidth - total) / 2) + gap;
  const centres = widths.map((width) => (x += width + gap) - gap - width / 2);

  const scrolled = container.scrollLeft;
  const height = container.offsetHeight - 20; // leaves room for a scroll bar
  const base = height - 3 * theme.size;
  container.replaceChildren();
  const picture = svg("svg", { width: Math.max(total, container.clientWidth) - 1, height }, container);
  const arcs = passage.arcs.filter(([, , level]) => level <= panel.level);
  const longest = Math.max(9, ...passage.arcs.map(([from, to]) => Math.abs(to - from)));
  for (const [from, to, level] of arcs) {
    const rise = (base - 10) * (Math.abs(to - from) / longest) ** 0.7;
    const touches = words[from] === selected || words[to] === selected;
    const [left, right] = [centres[from], centres[to]].sort((a, b) => a - b);
    svg("path", {
      d: `M${left} ${base}A${(right - left) / 2} ${rise} 0 0 1 ${right} ${base}`,
      fill: "none",
      stroke: panel.isNew(level) ? theme.accent : theme.ink,
      "stroke-width": theme.line * (touches ? 2.2 : 1.3),
      opacity: selected ? (touches ? 0.9 : 0.1) : panel.isNew(level) ? 0.7 : 0.35,
    }, picture);
  }
  words.forEach((word, place) => {
    const [colour, strength] = Object.hasOwn(passage.tints, word) ? passage.tints[word] : [theme.ink, 0];
    const group = svg("g", { class: "word" }, picture);
    group.onclick = () => panel.selectNode(word);
    svg("rect", {
      x: centres[place] - widths[place] / 2, y: base, width: widths[place], height: theme.size + 10, rx: 5,
      fill: mix(theme.paper, colour, 0.04 + 0.55 * strength),
      stroke: word === selected ? theme.accent : mix(theme.paper, theme.ink, 0.35),
      "stroke-width": word === selected ? 3 : 1,
    }, group);
    svg("text", { x: centres[place], y: base + theme.size + 2, "text-anchor": "middle", "font-size": theme.size }, group, shorten(word));
  });
  container.scrollLeft = scrolled;
  const more = total > container.clientWidth ? " Scroll sideways for more." : "";
  const [first, positions] = passage.arc_span;
  const which = words.length < positions
    ? `Positions ${first + 1}–${first + words.length} of ${positions.toLocaleString("en")}.`
    : "One box for each position.";
  return { levels: arcs.map(([, , level]) => level), all: passage.all_arcs, remark: which + more };
}
