// The arc view: the words in a row as they were written, with each edge as an arc above them.

import { paint, shorten, svg, textWidth } from "./dom.js";
import { tr } from "./words.js";

export function drawArcs(container, panel) {
  const { theme, selected, scene: { passage, directed } } = panel;
  const words = passage.arc_words;
  const arcs = passage.arcs.filter(([, , level]) => level <= panel.level);
  const nameSize = Math.max(12, theme.size - 2);
  const nameWidth = (name) => textWidth(name, nameSize, theme) + 8;
  const widths = words.map((word) => textWidth(shorten(word), theme.size, theme) + 10);
  // The gap before each word is wide enough for the name on an arc from its neighbour.
  const gaps = [...words, null].map(() => 5);
  for (const [from, to, , name] of arcs) {
    if (!name || Math.abs(to - from) > 1) continue;
    const later = Math.max(from, to);
    gaps[later] = Math.max(gaps[later], nameWidth(name) + 26 - (widths[from] + widths[to]) / 2);
  }
  const needed = [...widths, ...gaps].reduce((sum, width) => sum + width, 0);
  const spare = Math.max(0, Math.min(55, (container.clientWidth - needed) / gaps.length));
  const total = needed + spare * gaps.length;
  let x = Math.max(0, (container.clientWidth - total) / 2);
  const centres = widths.map((width, place) => (x += gaps[place] + spare + width) - width / 2);

  const scrolled = container.scrollLeft;
  const height = container.offsetHeight - 20; // leaves room for a scroll bar
  const base = height - 3 * theme.size;
  container.replaceChildren();
  const picture = svg("svg", { width: Math.max(total, container.clientWidth) - 1, height }, container);
  const riseOf = arcs.some(([, , , name]) => name) ? risesByNesting(arcs, base) : risesByLength(passage.arcs, base);
  const [names, paths] = [[], []];
  for (const arc of arcs) {
    const [from, to, level, name] = arc;
    const rise = riseOf(arc);
    const touches = words[from] === selected || words[to] === selected;
    // A named arc leaves from beside the middle, so that the arrow which arrives there stands clear.
    const start = centres[from] + (name ? Math.sign(to - from) * 7 : 0);
    const [left, right] = [start, centres[to]].sort((a, b) => a - b);
    const colour = panel.isNew(level) ? theme.accent : theme.ink;
    const opacity = selected ? (touches ? 0.9 : 0.1) : panel.isNew(level) || name ? 0.7 : 0.35;
    const group = svg("g", { class: "arc", opacity }, picture);
    const foot = directed ? base - 7 : base;
    svg("path", {
      d: `M${left} ${base}V${foot}A${(right - left) / 2} ${rise} 0 0 1 ${right} ${foot}V${base}`,
      fill: "none", stroke: colour, "stroke-width": theme.line * (touches ? 2.2 : 1.3),
    }, group);
    if (directed) svg("path", { class: "arrow", d: `M${centres[to]} ${base}l-5 -10h10z`, fill: colour }, group);
    const along = (share) => ({
      x: (left + right) / 2 - Math.cos(Math.PI * share) * (right - left) / 2 - container.scrollLeft,
      y: foot - rise * Math.sin(Math.PI * share),
    });
    paths.push({ words: [words[Math.min(from, to)], words[Math.max(from, to)]], at: along });
    if (name) names.push({ name, x: (left + right) / 2, y: foot - rise, faint: selected && !touches, ends: [words[from], words[to]] });
  }
  for (const { name, x, y, faint, ends } of names) {
    const group = svg("g", { class: "word relation" }, picture);
    group.onclick = () => ends[0] !== ends[1] && panel.selectEdge(...ends);
    svg("rect", { x: x - nameWidth(name) / 2, y: y - 0.6 * nameSize, width: nameWidth(name), height: 1.2 * nameSize, fill: theme.paper }, group);
    svg("text", { x, y, "text-anchor": "middle", "dominant-baseline": "central", "font-size": nameSize, opacity: faint ? 0.3 : 1 }, group, name);
  }
  words.forEach((word, place) => {
    const { fill, border, width } = paint(theme, ...panel.tintInText(word));
    const group = svg("g", { class: "word" }, picture);
    group.onclick = () => panel.selectNode(word);
    svg("rect", {
      x: centres[place] - widths[place] / 2, y: base, width: widths[place], height: theme.size + 10, rx: 5,
      fill, stroke: word === selected ? theme.accent : border, "stroke-width": word === selected ? 3 : width,
    }, group);
    svg("text", { x: centres[place], y: base + theme.size + 2, "text-anchor": "middle", "font-size": theme.size }, group, shorten(word));
  });
  container.scrollLeft = scrolled;
  const more = total > container.clientWidth + 1 ? ` ${tr("Scroll sideways for more.")}` : "";
  const [first, positions] = passage.arc_span;
  const which = words.length < positions
    ? tr("Positions {first}–{last} of {total}.", { first: first + 1, last: first + words.length, total: positions })
    : names.length ? tr("Arrows point from a head to its dependents.")
    : panel.scene.views[0] === "arcs" ? panel.scene.note : tr("One box for each position.");
  return { levels: arcs.map(([, , level]) => level), paths, all: passage.all_arcs, remark: which + more };
}

// `arcs` are those of the slider's widest setting, so that none moves during a drag.
function risesByLength(arcs, base) {
  const longest = Math.max(9, ...arcs.map(([from, to]) => Math.abs(to - from)));
  return ([from, to]) => (base - 20) * (Math.abs(to - from) / longest) ** 0.7;
}

// Each arc is a step higher than all the shorter ones that it overlaps, so that no names collide.
function risesByNesting(arcs, base) {
  const spans = arcs.map((arc) => ({ arc, left: Math.min(arc[0], arc[1]), right: Math.max(arc[0], arc[1]) }));
  spans.sort((a, b) => a.right - a.left - (b.right - b.left));
  const floors = new Map();
  spans.forEach(({ arc, left, right }, place) => {
    const under = spans.slice(0, place).filter((other) => other.left < right && other.right > left);
    floors.set(arc, 1 + Math.max(0, ...under.map((other) => floors.get(other.arc))));
  });
  const step = Math.min(60, (base - 25) / Math.max(...floors.values()));
  return (arc) => step * floors.get(arc);
}
