// The graph view, drawn by the vis-network library that pyvis bundles. It never zooms out, so
// labels keep their size.

import { inkOn, mix, paint, shorten, textWidth, translucent } from "./dom.js";
import { Placement } from "./placement.js";
import { tr } from "./words.js";

const PADDING = { top: 3, bottom: 3, left: 6, right: 6 };
const CAPTIONED_NODES = 24;

export class NetworkView {
  constructor(container, panel) {
    Object.assign(this, { container, panel, nodes: new vis.DataSet(), edges: new vis.DataSet() });
    this.sent = { nodes: new Map(), edges: new Map() };
    this.network = new vis.Network(container, { nodes: this.nodes, edges: this.edges }, {
      physics: false,
      autoResize: false,
      layout: { improvedLayout: false },
      nodes: { shape: "box", margin: PADDING, chosen: false },
      edges: { smooth: false, chosen: false, arrowStrikethrough: false },
      interaction: { dragView: false, zoomView: false, selectConnectedEdges: false, tooltipDelay: 150 },
    });
    this.network.on("click", ({ nodes, edges }) => {
      if (nodes.length) panel.selectNode(nodes[0]);
      else if (edges.length) panel.selectEdge(this.edges.get(edges[0]).from, this.edges.get(edges[0]).to);
      else if (panel.selected || panel.selectedEdge) panel.selectNode(null);
    });
    this.names = [];
    this.network.on("afterDrawing", (pen) => this.writeNames(pen));
    container.onmouseleave = () => container.querySelector(".vis-tooltip")?.style.setProperty("visibility", "hidden");
    this.network.on("dragEnd", ({ nodes: [id] }) => {
      if (id === undefined) return;
      const { x, y } = Object.assign(this.placement.boxes.get(id), this.network.getPosition(id));
      if (this.names.length) panel.redrawView();
      panel.send("move", [id, x / this.placement.width, y / this.placement.height]); // for a saved figure
    });
  }

  destroy() {
    this.network.destroy();
  }

  draw() {
    const { scene, theme, level } = this.panel;
    this.fit();
    this.placement.keepOnly(new Set(scene.nodes.map((node) => node.id)));
    const size = this.size;
    // Nodes that the slider has yet to reveal are placed too, so that nothing moves when it does.
    const placed = scene.nodes.filter((node) => this.boxOf(node, size));
    const nodes = placed.filter((node) => node.level <= level);
    const drawn = new Set(nodes.map((node) => node.id));
    const edges = this.panel.activeEdges().filter((edge) => drawn.has(edge.a) && drawn.has(edge.b));

    const { selected, selectedEdge } = this.panel;
    const inFocus = (edge) => (selectedEdge ? selectedEdge.includes(edge.a) && selectedEdge.includes(edge.b) : edge.a === selected || edge.b === selected);
    const near = new Set([selected, ...edges.filter(inFocus).flatMap((edge) => [edge.a, edge.b])]);
    const focusing = near.size > 1;
    const crowding = Math.min(1.6, Math.sqrt(70 / Math.max(edges.length, 1)));
    this.sync("nodes", nodes.map((node) => this.nodeStyle(node, size, focusing && !near.has(node.id))));
    this.sync("edges", edges.map((edge) => this.edgeStyle(edge, focusing ? inFocus(edge) : undefined, crowding)));

    // The selection's names get their places first.
    const named = edges.filter((edge) => edge.relation).sort((a, b) => inFocus(b) - inFocus(a));
    const hadNames = this.names.length > 0;
    this.names = this.placeNames(named, (edge) => focusing && !inFocus(edge));
    const unwritten = named.length - this.names.length;
    if (nodes.length <= CAPTIONED_NODES) this.names.push(...this.placeCaptions(nodes));
    if (this.names.length || hadNames) this.network.redraw();

    const note = unwritten ? tr("{count} of {total} relation names have no room: point at an edge, or see Arcs.", { count: unwritten, total: named.length }) : scene.note;
    const unplaced = scene.nodes.length - placed.length;
    const whole = edges.filter((edge) => !edge.cut);
    const labels = new Map(nodes.map((node) => [node.id, node.label]));
    return {
      levels: whole.map((edge) => edge.level),
      paths: whole.map((edge) => ({ words: [labels.get(edge.a), labels.get(edge.b)], at: (share) => this.along(edge, share) })),
      remark: unplaced ? tr("{count} more do not fit on this screen.", { count: unplaced }) : note,
    };
  }

  along(edge, share) {
    const [from, to] = [edge.a, edge.b].map((id) => this.placement.boxes.get(id));
    return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
  }

  // The label that each word leans to, written under or over it.
  placeCaptions(nodes) {
    const { theme, player } = this.panel;
    const captions = [];
    for (const node of nodes) {
      const text = player.leaning(node.label)?.[2];
      if (!text) continue;
      const box = this.placement.boxes.get(node.id);
      const extent = { width: textWidth(text, theme.size, theme), height: theme.size };
      const x = Math.min(Math.max(box.x, extent.width / 2 + 2), this.placement.width - extent.width / 2 - 2);
      const spots = (box.y < this.placement.height / 2 ? [-1, 1] : [1, -1]).map((side) => ({ x, y: box.y + side * ((box.height + theme.size) / 2 + 6), ...extent }));
      const spot = spots.find((one) => this.placement.isFree(one, [...this.names, ...captions]));
      if (spot) captions.push({ ...spot, text });
    }
    return captions;
  }

  // Each relation's name at a free spot along its edge, if there is one.
  placeNames(edges, isDimmed) {
    const { theme } = this.panel;
    const size = Math.max(12, theme.size - 3);
    const names = [];
    for (const edge of edges) {
      const extent = { width: textWidth(edge.relation, size, theme), height: size };
      const spots = [0.5, 0.4, 0.6, 0.3, 0.7].map((share) => ({ ...this.along(edge, share), ...extent }));
      const spot = spots.find((one) => this.placement.isFree(one, names));
      if (spot) names.push({ ...spot, text: edge.relation, dimmed: isDimmed(edge) });
    }
    return names;
  }

  writeNames(pen) {
    const { ink, paper, font } = this.panel.theme ?? {};
    for (const { x, y, height, text, dimmed } of this.names) {
      Object.assign(pen, { font: `${height}px ${font}`, textAlign: "center", textBaseline: "middle", lineWidth: 4, lineJoin: "round" });
      Object.assign(pen, { strokeStyle: paper, fillStyle: mix(paper, ink, dimmed ? 0.3 : 0.85) });
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    }
  }

  // Start a new placement when the scene or the canvas changes.
  fit() {
    const { clientWidth: width, clientHeight: height } = this.container;
    const key = [this.panel.scene.key, width, height, this.panel.theme.size].join();
    if (key === this.key) return;
    this.key = key;
    const { scene, theme } = this.panel;
    const roomy = scene.nodes.length <= 12 && width / scene.nodes.length > 70;
    this.size = roomy ? theme.size + 7 : scene.nodes.length > 70 && !scene.present ? 13 : theme.size;
    this.placement = new Placement(width, height);
    this.network.setSize(`${width}px`, `${height}px`);
    this.network.moveTo({ position: { x: width / 2, y: height / 2 }, scale: 1 });
  }

  boxOf(node, size) {
    const own = fontSize(node, size);
    const width = textWidth(shorten(node.label), own, this.panel.theme) + PADDING.left + PADDING.right + 2;
    return this.placement.place(node, width, own + PADDING.top + PADDING.bottom + 2);
  }

  nodeStyle(node, size, dimmed) {
    const { ink, paper, accent, font } = this.panel.theme;
    const solid = node.kind !== "word";
    const chosen = node.id === this.panel.selected;
    const painted = paint(this.panel.theme, ...this.panel.tintOf(node.label, [node.colour, node.strength]));
    const fill = node.removed ? paper : solid ? (node.colour ?? ink) : painted.fill;
    const fade = (colour) => (dimmed || node.removed ? mix(paper, colour, 0.55) : colour);
    const { x, y } = this.placement.boxes.get(node.id);
    return {
      id: node.id, x, y,
      label: shorten(node.label),
      title: node.title || undefined,
      font: { size: fontSize(node, size), face: font, color: solid && !dimmed ? inkOn(fill) : fade(ink) },
      color: { background: fade(fill), border: chosen ? accent : fade(solid ? mix(fill, ink, 0.35) : painted.border) },
      borderWidth: chosen ? 3 : painted.width,
      shapeProperties: { borderDashes: node.removed || !node.known ? [3, 3] : false },
    };
  }

  // `focus` is undefined when nothing is selected.
  edgeStyle(edge, focus, crowding) {
    const { ink, accent, line } = this.panel.theme;
    const fresh = this.panel.isNew(edge.level);
    // While the rounds are shown, colour is the words' alone.
    const [colour, strength] = this.panel.player.isOn ? [null, 0] : [edge.colour, Math.abs(edge.strength)];
    const usual = fresh ? 0.8 * crowding : Math.max(0.25 * line * crowding, colour ? 0.3 + 0.6 * strength : 0);
    const opacity = focus === undefined ? usual : focus ? 0.9 : 0.12;
    return {
      id: JSON.stringify([edge.a, edge.b]), from: edge.a, to: edge.b,
      title: edge.title || undefined,
      color: translucent(fresh ? accent : (colour ?? ink), Math.round(Math.min(opacity, 1) * 16) / 16),
      width: line * (1 + (fresh ? 0.3 : 2.5 * strength) + (focus ? 0.6 : 0)),
      dashes: edge.cut ? [8, 8] : colour && edge.strength < 0 ? [1, 5] : false,
      arrows: { to: { enabled: this.panel.scene.directed && !edge.cut, scaleFactor: 0.7 } },
    };
  }

  // vis-network is slow to restyle, so it is only told what has changed.
  sync(kind, items) {
    const before = this.sent[kind];
    const now = new Map(items.map((item) => [item.id, JSON.stringify(item)]));
    this[kind].remove([...before.keys()].filter((id) => !now.has(id)));
    this[kind].update(items.filter((item) => before.get(item.id) !== now.get(item.id)));
    this.sent[kind] = now;
  }
}

function fontSize(node, size) {
  return node.kind === "label" ? size + 2 : size;
}
