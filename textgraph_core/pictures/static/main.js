// Mounts the panel as a Streamlit component.

import { load } from "./dom.js";
import { Panel } from "./panel.js";

const panels = new WeakMap();
let visLoaded;

export async function render({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".tg");
  if (panels.get(parentElement)?.root !== root) {
    const page = document.querySelector("[data-testid=stMain]");
    panels.set(parentElement, { root, ready: loadAssets(parentElement).then(() => new Panel(root, page)) });
  }
  (await panels.get(parentElement).ready).update(data, setTriggerValue);
}

// On a busy page, Streamlit also cleans up a component that stays. It must keep its panel.
export async function unmount({ parentElement }) {
  const { root, ready } = panels.get(parentElement) ?? {};
  if (!root || root.isConnected) return;
  panels.delete(parentElement);
  (await ready).destroy();
}

function loadAssets(shadowRoot) {
  const at = (path) => new URL(path, import.meta.url).href;
  visLoaded ??= load("script", { src: at("vis/vis-network.min.js") }, document.head);
  return Promise.all([visLoaded, load("link", { rel: "stylesheet", href: at("panel.css") }, shadowRoot)]);
}
