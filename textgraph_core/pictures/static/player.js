// Steps through the rounds of message passing. Dots carry each sender's colour along its edges, and
// the words take their new colours as the dots arrive.

import { element } from "./dom.js";
import { tr } from "./words.js";

const TRAVEL_MS = 1400;
const REST_MS = 1000;

export class Player {
  constructor(parent, stage, panel) {
    Object.assign(this, { panel, round: null, run: null });
    this.box = element("div", "player", parent);
    this.dots = element("canvas", "dots", stage);
  }

  get data() {
    return this.panel.scene.player;
  }

  get isOn() {
    return this.round !== null && this.data?.leanings.length > this.round;
  }

  // [colour, strength, caption], or nothing while the words have their own colours.
  leaning(word) {
    if (!this.isOn) return undefined;
    const all = this.data.leanings[this.round];
    return Object.hasOwn(all, word) ? all[word] : [null, 0, ""];
  }

  update(outdated, isNewScene) {
    if (isNewScene || !this.data) this.run = null;
    if (!outdated && !this.run) this.round = this.data?.shown ?? null;
    if (this.run?.waiting && this.isOn) this.animate();
    this.fill();
  }

  fill() {
    this.box.hidden = !this.data;
    if (!this.data) return;
    const steps = [[this.data.resting, null], [tr("Start"), 0]].filter(([caption]) => caption);
    for (let round = 1; round <= this.data.rounds; round++) steps.push([round === 1 || this.data.rounds < 3 ? tr("Round {number}", { number: round }) : `${round}`, round]);
    // Buttons are kept where they can be, so that a click during a rerun is not lost.
    if (this.captions !== steps.join()) {
      this.captions = steps.join();
      this.box.replaceChildren();
      this.playButton = element("button", "play", this.box);
      this.playButton.onclick = () => (this.run ? this.show(this.round) : this.play());
      this.buttons = steps.map(([caption, round]) => Object.assign(element("button", "", this.box, caption), { round, onclick: () => this.show(round) }));
    }
    this.playButton.hidden = !this.data.rounds;
    this.playButton.textContent = this.run ? `■ ${tr("Stop")}` : `▶ ${tr("Play")}`;
    for (const button of this.buttons) button.setAttribute("aria-pressed", button.round === this.round);
  }

  show(round) {
    this.run = null;
    this.goTo(round);
    this.panel.send("round", round);
  }

  goTo(round) {
    this.round = round;
    this.fill();
    this.panel.redraw();
  }

  play() {
    this.run = { waiting: true };
    this.goTo(0);
    if (this.isOn) this.animate();
    else this.panel.send("round", 0); // the answer brings the leanings
  }

  async animate() {
    const run = Object.assign(this.run, { waiting: false });
    const during = (ms, frame) => new Promise((done) => {
      const start = performance.now();
      const tick = () => {
        const share = (performance.now() - start) / ms;
        const goesOn = this.run === run && share < 1;
        this.drawDots(goesOn && frame ? share : null);
        goesOn ? requestAnimationFrame(tick) : done(this.run === run);
      };
      tick();
    });
    while (this.round < this.data.rounds) {
      if (!(await during(REST_MS, false)) || !(await during(TRAVEL_MS, true))) return;
      this.goTo(this.round + 1);
    }
    this.show(this.round);
  }

  // `share` is how far the messages have come. Each view gives the paths that they take.
  drawDots(share) {
    const { clientWidth, clientHeight } = this.dots;
    Object.assign(this.dots, { width: clientWidth * devicePixelRatio, height: clientHeight * devicePixelRatio });
    if (share === null) return;
    const { theme, paths } = this.panel;
    const pen = this.dots.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const size = theme.line * Math.min(1, Math.sqrt(40 / paths.length));
    for (const { words, at } of paths) {
      words.forEach((sender, end) => {
        const [colour, strength] = this.leaning(sender);
        const { x, y } = at(end ? 1 - share : share);
        Object.assign(pen, { fillStyle: strength < 0 ? theme.paper : (colour ?? theme.ink), strokeStyle: colour ?? theme.ink, lineWidth: 2 });
        pen.globalAlpha = 0.35 + 0.65 * Math.abs(strength);
        pen.beginPath();
        pen.arc(x, y, 1 + size * (2 + 8 * Math.abs(strength)), 0, 2 * Math.PI);
        pen.fill();
        pen.stroke();
      });
    }
  }
}
