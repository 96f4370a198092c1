// Small helpers for elements, colours and loading.

const SVG = "http://www.w3.org/2000/svg";

export function element(tag, className, parent, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

export function svg(tag, attributes, parent, text = "") {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return parent.appendChild(made);
}

export function load(tag, properties, parent) {
  return new Promise((onload, onerror) => {
    parent.appendChild(Object.assign(document.createElement(tag), { ...properties, onload, onerror }));
  });
}

const pen = document.createElement("canvas").getContext("2d");

function channels(colour) {
  pen.fillStyle = colour; // reads back as #rrggbb
  return [1, 3, 5].map((at) => parseInt(pen.fillStyle.slice(at, at + 2), 16));
}

export function mix(from, to, share) {
  const [a, b] = [channels(from), channels(to)];
  return `rgb(${a.map((value, at) => Math.round(value + share * (b[at] - value)))})`;
}

export function translucent(colour, opacity) {
  return `rgba(${channels(colour)},${opacity.toFixed(2)})`;
}

// The fill and border of a word's box. A negative strength is an outline: see ../tints.py.
export function paint({ paper, ink }, colour, strength) {
  const fill = mix(paper, colour ?? ink, 0.04 + 0.55 * Math.max(strength, 0));
  const outlined = strength < -0.05;
  return { fill, border: outlined ? mix(paper, colour, 0.4 - 0.6 * strength) : mix(fill, ink, 0.35), width: outlined ? 1.5 - 3 * strength : 1 };
}

export function inkOn(colour) {
  const [red, green, blue] = channels(colour);
  return 0.299 * red + 0.587 * green + 0.114 * blue > 110 ? "#000000" : "#ffffff";
}

export function shorten(text, length = 22) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

export function textWidth(text, size, theme) {
  pen.font = `${size}px ${theme.font}`;
  return pen.measureText(text).width;
}

export function readTheme(root, present) {
  const style = getComputedStyle(root);
  const read = (name) => style.getPropertyValue(`--st-${name}`).trim();
  return {
    ink: read("text-color"),
    paper: read("background-color"),
    accent: read("primary-color"),
    font: read("font"),
    size: present ? 20 : 15,
    line: present ? 1.7 : 1,
  };
}
