"""A document's graph as GraphML, or as one HTML file that works offline."""

import io
import json

import networkx as nx

from textgraph_core.analysis.attribution import Explanation, pair_of
from textgraph_core.analysis.word_graph import WordGraph
from textgraph_ui import plain
from textgraph_ui.graph.scene import Scene
from textgraph_ui.server import VIS_FOLDER

_PAGE = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'unsafe-inline' data:">
<title>A document graph from TextGraph Lab</title>
<style>
body {{ margin: 0; font-family: sans-serif; }}
p {{ margin: 12px; }}
#graph {{ height: calc(100vh - 50px); }}
.vis-tooltip {{ position: absolute; padding: 4px 8px; background: #eee; }}
</style>
<p id="caption"></p><div id="graph"></div>
<script>{library}</script>
<script>
const data = {data};
document.getElementById("caption").textContent = data.caption;
new vis.Network(document.getElementById("graph"), data, {{
  physics: {{ barnesHut: {{ avoidOverlap: 0.6, springLength: 120, damping: 0.4 }} }},
  edges: {{ smooth: false }},
}});
</script>
"""


def graphml(graph: WordGraph, explanation: Explanation) -> bytes:
    """The whole graph, with each word's and edge's score."""
    network = graph.to_networkx()
    nx.set_node_attributes(network, explanation.words, "score")
    nx.set_edge_attributes(
        network, {e: explanation.edges.get(pair_of(*e), 0.0) for e in network.edges}, "score"
    )
    buffer = io.BytesIO()
    nx.write_graphml(network, buffer)
    return buffer.getvalue()


def interactive_html(scene: Scene) -> bytes:
    """The graph as on screen. pyvis's own page would load from other hosts, so we write ours."""
    from pyvis.network import Network

    level = scene.slider.value if scene.slider else 0
    network = Network()
    for node in scene.nodes:
        if node.level <= level and not node.removed:
            fill = {
                "background": _over_white(node.colour, 0.6 * max(node.strength, 0)),
                "border": node.colour if node.strength < -0.1 else "#999999",
            }
            network.add_node(
                node.id, node.label, "box", fill, title=node.title, x=900 * node.x, y=500 * node.y
            )
    drawn = set(network.get_nodes())
    # Network.add_edge searches all earlier edges each time, so they are listed directly.
    edges = [
        {
            "from": edge.a,
            "to": edge.b,
            "color": edge.colour or "#bbbbbb",
            "width": 1 + 3 * abs(edge.strength),
            "arrows": "to" if scene.directed else "",
            "label": edge.relation,
        }
        for edge in scene.edges
        if edge.level <= level and not edge.cut and {edge.a, edge.b} <= drawn
    ]
    caption = "".join(piece for piece, _ in scene.passage.pieces) if scene.passage else ""
    caption = plain.shortened(caption, 200)
    if scene.words and scene.words[0] < scene.words[1]:
        caption += f" ({scene.words[0]} of {scene.words[1]:,} words)"
    data = json.dumps({"nodes": network.nodes, "edges": edges, "caption": caption}).replace(
        "<", "\\u003c"
    )
    library = (VIS_FOLDER / "vis-network.min.js").read_text(encoding="utf-8")
    return _PAGE.format(library=library, data=data).encode()


def _over_white(colour: str | None, opacity: float) -> str:
    channels = bytes.fromhex((colour or "#ffffff")[1:])
    return "#" + bytes(round(255 + opacity * (channel - 255)) for channel in channels).hex()
