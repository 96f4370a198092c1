// The graph component: a toolbar, one of three views, and the text. See ../scene.py for its data.
// Users' text only ever reaches the page through textContent or a canvas, never as HTML.

import { drawArcs } from "./arcs.js";
import { element, readTheme } from "./dom.js";
import { drawMatrix } from "./matrix.js";
import { NetworkView } from "./network.js";
import { Player } from "./player.js";
import { drawText } from "./text.js";
import { readMessages, tr } from "./words.js";

const LEAST_HEIGHT = 330;

export class Panel {
  // `page` is the element that scrolls. The panel fills the window from its own place in that.
  constructor(root, page) {
    Object.assign(this, { root, page });
    root.panel = this;
    this.asked = 0; // when the latest event was sent
    const toolbar = element("div", "toolbar", root);
    this.viewButtons = element("div", "views", toolbar);
    this.sliderBox = element("label", "slider", toolbar);
    this.sliderName = element("span", "slider-name", this.sliderBox);
    this.slider = Object.assign(element("input", "", this.sliderBox), { type: "range" });
    this.edgeCount = element("span", "edge-count", toolbar);
    this.newCount = element("span", "new-count", toolbar);
    this.wordBox = element("span", "word-count", toolbar);
    const stage = element("div", "stage", root);
    this.canvas = element("div", "network", stage);
    this.drawing = element("div", "drawing", stage);
    const footer = element("div", "footer", root);
    this.player = new Player(footer, stage, this);
    this.legend = element("div", "legend", footer);
    this.remark = element("div", "remark", footer);
    this.text = Object.assign(element("div", "text", root), { dir: "auto" });

    this.network = new NetworkView(this.canvas, this);
    this.slider.oninput = () => this.drag(Number(this.slider.value));
    this.slider.onchange = () => this.release();
    this.resizing = new ResizeObserver(() => this.scene && this.redraw());
    this.resizing.observe(stage);
    // What stands above may wrap, or arrive later.
    this.moving = new ResizeObserver(() => requestAnimationFrame(() => this.fillWindow()));
    for (const part of [page, page.firstElementChild]) this.moving.observe(part);
  }

  fillWindow() {
    const top = this.root.getBoundingClientRect().top + this.page.scrollTop;
    this.root.style.height = `${Math.max(LEAST_HEIGHT, Math.floor(innerHeight - top - 12))}px`;
  }

  destroy() {
    this.resizing.disconnect();
    this.moving.disconnect();
    this.player.run = null;
    this.network.destroy();
  }

  update(scene, setTriggerValue) {
    // An answer to an earlier event must not undo what the user has done since.
    const isNewScene = scene.key !== this.scene?.key;
    const outdated = !isNewScene && scene.answers < this.asked;
    this.scene = scene;
    readMessages(scene);
    this.send = (event, value) => {
      this.asked = Math.max(Date.now(), this.asked + 1);
      setTriggerValue(event, { value, asked: this.asked });
    };
    this.theme = readTheme(this.root, scene.present);
    this.fillWindow();
    this.sliderBox.hidden = !scene.slider;
    if (!outdated) {
      this.view = scene.view;
      this.selected = scene.selected;
      this.selectedEdge = scene.selected_edge;
    }
    if (!outdated && !this.dragging) {
      this.level = scene.slider?.value ?? Infinity;
      this.markAbove = scene.slider?.usual ?? Infinity;
      if (scene.slider) Object.assign(this.slider, { min: scene.slider.low, max: scene.slider.high, value: this.level });
    }
    this.fillToolbar();
    this.player.update(outdated, isNewScene);
    this.redraw();
  }

  // [colour, strength] of a word: its leaning in the round that is shown, or else `usual`.
  tintOf(word, usual = [null, 0]) {
    return this.player.leaning(word) ?? usual;
  }

  tintInText(word) {
    const { tints } = this.scene.passage;
    return this.tintOf(word, Object.hasOwn(tints, word) ? tints[word] : undefined);
  }

  // During a drag, the marked edges are those gained since the lowest point of that drag.
  drag(level) {
    this.markAbove = Math.min(this.dragging ? this.markAbove : this.level, level);
    this.dragging = true;
    this.level = level;
    this.redrawView();
  }

  release() {
    this.dragging = false;
    this.send("slide", this.level);
  }

  selectNode(id) {
    this.selected = id === this.selected ? null : id;
    this.selectedEdge = null;
    this.redraw();
    this.send("node", this.selected);
  }

  selectEdge(a, b) {
    this.selected = null;
    this.selectedEdge = [a, b];
    this.redraw();
    this.send("edge", [a, b]);
  }

  isNew(level) {
    return level > this.markAbove;
  }

  activeEdges() {
    const removed = new Set(this.scene.nodes.filter((node) => node.removed).map((node) => node.id));
    return this.scene.edges.filter((edge) => edge.level <= this.level && (edge.until === null || this.level <= edge.until) && !removed.has(edge.a) && !removed.has(edge.b));
  }

  fillToolbar() {
    const { views, words } = this.scene;
    this.viewButtons.hidden = views.length < 2;
    this.viewButtons.replaceChildren();
    const captions = { graph: tr("Graph"), arcs: tr("Arcs"), matrix: tr("Matrix") };
    for (const view of views) {
      const button = element("button", "", this.viewButtons, captions[view]);
      button.setAttribute("aria-pressed", view === this.view);
      button.onclick = () => {
        this.view = view;
        this.fillToolbar();
        this.redraw();
        this.send("view", view);
      };
    }
    this.wordBox.replaceChildren();
    if (!words || this.view !== "graph" || (this.scene.present && words[0] === words[1])) return;
    const [drawn, all, most] = words;
    const whole = all === 1 ? tr("1 word") : tr("{count} words", { count: all });
    element("span", "", this.wordBox, drawn < all ? tr("{count} of {total} words", { count: drawn, total: all }) : whole);
    const offer = (caption, count) => {
      element("button", "", this.wordBox, caption).onclick = () => this.send("words", count);
    };
    if (this.scene.alone) return; // only the app can lay out other words
    if (drawn > 20) offer(tr("Fewer"), Math.max(15, drawn - 20));
    if (drawn < Math.min(all, most)) offer(tr("More"), Math.min(most, drawn + 30));
  }

  redraw() {
    this.text.hidden = !this.scene.passage;
    if (this.scene.passage) drawText(this.text, this);
    this.canvas.hidden = this.view !== "graph";
    this.drawing.hidden = this.view === "graph";
    this.redrawView();
  }

  // Each view returns the levels of the edges that it drew, the paths of their messages, and a
  // remark. `all` counts the edges that there are, up to each level.
  redrawView() {
    const draw = { graph: () => this.network.draw(), arcs: () => drawArcs(this.drawing, this), matrix: () => drawMatrix(this.drawing, this) };
    const { levels, paths = [], remark, all = this.scene.all_edges } = draw[this.view]();
    const fresh = levels.filter((level) => this.isNew(level)).length;
    const { slider } = this.scene;
    this.paths = paths;
    this.sliderName.textContent = slider ? (slider.captions[this.level - slider.low] ?? `${slider.name} ${this.level}`) : "";
    const total = Math.max(all[Math.min(this.level, all.length - 1)] ?? 0, levels.length);
    const whole = total === 1 ? tr("1 edge") : tr("{count} edges", { count: total });
    this.edgeCount.textContent = levels.length < total ? tr("{count} of {total} edges", { count: levels.length, total }) : whole;
    this.newCount.textContent = fresh ? tr("{count} new", { count: fresh }) : "";
    this.legend.replaceChildren();
    for (const [colour, sign, meaning] of (this.player.isOn ? this.scene.player : this.scene).legend) {
      element("span", sign < 0 ? "key outlined" : "key", this.legend, meaning).style.setProperty("--colour", colour);
    }
    this.remark.textContent = remark;
    this.ondraw?.();
  }
}
