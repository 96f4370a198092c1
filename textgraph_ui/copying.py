"""A text with a button that copies it. `disableDataExport` takes that button off `st.code`."""

import streamlit as st

from textgraph_core.translation import tr

_HTML = "<pre></pre><button></button>"
_CSS = """
:host { display: flex; gap: 8px; align-items: start; }
pre {
  flex: 1; max-height: 9rem; margin: 0; padding: 6px 10px; overflow-y: auto; border-radius: 6px;
  white-space: pre-wrap; overflow-wrap: anywhere; font: 0.85rem var(--st-code-font);
  background: var(--st-secondary-background-color);
}
button {
  padding: 4px 10px; border: 1px solid var(--st-border-color); border-radius: 6px;
  background: none; color: inherit; font: inherit; cursor: pointer;
}
"""
_SCRIPT = """
export default function ({ parentElement, data }) {
  const [text, button] = parentElement.querySelectorAll("pre, button");
  text.textContent = data.text;
  button.textContent = data.before;
  button.onclick = async () => {
    getSelection().selectAllChildren(text); // for Ctrl+C, where the clipboard is not allowed
    await navigator.clipboard?.writeText(data.text).then(() => (button.textContent = data.after));
  };
}
"""


def copyable(text: str, key: str) -> None:
    mount = st.components.v2.component("copyable", html=_HTML, css=_CSS, js=_SCRIPT)
    mount(key=key, data={"text": text, "before": tr("Copy"), "after": tr("Copied")})
