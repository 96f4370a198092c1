"""Whatever looks like markup stays text. The `app` fixture watches for requests."""

import socket
from urllib.parse import urlsplit

import networkx as nx
import psutil
import pytest
from lxml import etree
from PIL import Image
from playwright.sync_api import expect

from tests.support import csv_text, toy_rows
from textgraph_core import Request, Workspace, load_dataset, train

# Port 9 is closed on this machine, and is another origin than the app's.
ELSEWHERE = "http://127.0.0.1:9/x"
MARKUP = (
    f'<img src="{ELSEWHERE}" onerror="window.ran=1"> ![i]({ELSEWHERE}) <a '
    f'href="{ELSEWHERE}">href</a> $x^2$ **b** </script>'
)
LABELS = {"farm": f'<a href="{ELSEWHERE}">f</a>', "sea": f"![s]({ELSEWHERE})", "sky": "=1+$x$ <b>k"}
FILE_NAME = "![n](x) <img src=x> $y$.csv"
VIEWS = [
    "?pane=graph&word=href",
    "?pane=models",
    "?pane=similar",
    "?view=matrix&round=1",
    "?graph=both",
    "labels?link==1%2B$x$ <b>k",
    "labels?lookup=href",
    "labels?scope=document",
    *(
        f"errors?errors={view}"
        for view in ("confusion", "labels", "causes", "edges", "doubtful", "map")
    ),
    "errors?errors=doubtful&more=1&part=held-out",
    "errors?errors=causes&sign=Often confused",
    "data?",
    "data?data=duplicates",
    "data?data=versions",
    "train?",
    "train?training=runs",
    "compare?",
    "apply?",
    *(f"learn?lesson={name}&guess={name}-A" for name in ("message", "readout", "pdgcn", "corpus")),
    "learn?lesson=pdgcn&step=orthogonality",
]


@pytest.fixture(scope="module")
def marked_up(home, tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "marked.csv"
    rows = [
        (f"={MARKUP} {text}", LABELS["sea" if n % 9 == 0 else label])
        for n, (text, label) in enumerate(toy_rows())
    ]
    path.write_text(csv_text(rows))
    dataset, workspace = load_dataset(path), Workspace(home)
    dataset.info.name = MARKUP
    workspace.add_dataset(dataset)
    for model in ("tfidf", "pdgcn", "texting"):
        run = train(dataset, Request(model=model, settings={"epochs": 5}, name=f"{MARKUP} {model}"))
        workspace.add_run(run)
    return path, run.info.id


def assert_inert(page):
    made = page.locator(
        "[data-testid=stMain] :is(img, a[*|href*=':9'], a[href*=':9'], strong), "
        "[data-testid=stTooltipContent] img"
    )
    assert made.count() == 0
    assert page.locator(".katex", has_text="x^2").count() == 0
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("view", VIEWS)
def test_every_view(app, marked_up, view):
    app.open(f"{view}&run={marked_up[1]}")
    expect(app.page.locator(".tg-notice.error")).to_have_count(0)
    assert app.page.get_by_role("combobox", name="Dataset").input_value() == MARKUP
    if "confusion" in view:
        expect(app.page.locator(".ytick", has_text="=1+$x$ <b>k")).to_be_visible()
        app.click_point(app.page.locator(".scatterlayer .point").first)
    if "lookup" in view:
        app.graph.wait_for()
        expect(app.page.locator(".tg-name", has_text=LABELS["farm"])).to_be_visible()
    assert_inert(app.page)


def test_an_upload_a_link_and_a_tooltip(app, marked_up):
    app.open("data?data=upload")
    app.page.locator("input[type=file]").first.set_input_files(
        {"name": FILE_NAME, "mimeType": "text/csv", "buffer": marked_up[0].read_bytes()}
    )
    expect(app.text("120 documents")).to_be_visible()
    assert_inert(app.page)
    app.open(f"?run={MARKUP}")
    expect(app.page.locator(".tg-notice.error")).to_contain_text("<img src=")
    assert_inert(app.page)
    app.open(f"learn?lesson=corpus&run={marked_up[1]}")
    box = next(box for node, box in app.boxes().items() if node.startswith("document "))
    app.page.mouse.move(box["x"], box["y"], steps=3)
    expect(app.graph.locator(".vis-tooltip")).to_contain_text("<img src=")
    assert_inert(app.page)


def test_downloads(app, browser, marked_up, tmp_path):
    def saved(button, name, which=0):
        with app.page.expect_download() as waiting:
            app.page.get_by_role("button", name=button).nth(which).click()
        waiting.value.save_as(tmp_path / name)
        return tmp_path / name

    app.open(f"?run={marked_up[1]}")
    expect(app.graph.locator(".text")).to_contain_text(MARKUP)
    app.hold_slider_at(5)
    app.page.mouse.up()
    expect(app.text("as trained, 3")).to_be_visible()
    app.save_menu()
    assert saved("PNG", "graph.png").read_bytes().startswith(b"\x89PNG")
    assert nx.read_graphml(saved("GraphML", "graph.graphml")).number_of_edges() == app.edges()
    written = "".join(etree.parse(saved("SVG", "graph.svg")).getroot().itertext())
    assert all(part in written for part in ("Predicted: ", "$x^2$", "window 5", "<img src="))

    page, requests = browser.new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(saved("Interactive HTML", "graph.html").as_uri())
    expect(page.locator(".edge-count")).to_have_text(f"{app.edges()} edges")
    expect(page.locator(".legend .key")).to_have_count(2)
    expect(page.locator(".text")).to_contain_text(MARKUP)
    assert page.locator(".tg").evaluate("({ panel }) => panel.network.network.getScale()") == 1
    assert (len(requests), page.evaluate("window.ran")) == (1, None)

    app.go("Errors")
    lines = saved("CSV", "errors.csv", -1).read_text(encoding="utf-8-sig").splitlines()
    assert len(lines) > 1
    assert all("'=<img" in line and ",=" not in line for line in lines[1:])
    page.goto(saved("Report", "report.html").as_uri())
    expect(page.locator("h1")).to_contain_text(MARKUP)
    assert (page.locator("a, script").count(), page.evaluate("window.ran")) == (0, None)
    page.close()
    app.save_menu()
    chart = etree.parse(saved("SVG", "chart.svg")).getroot()
    texts = ["".join(one.itertext()) for one in chart.iter("{*}text")]
    for start in ("=1+$x$ <b>k", "Predicted", "Confusions on test"):
        assert any(text.startswith(start) for text in texts)
    assert not list(chart.iter("{*}a", "{*}script"))
    assert Image.open(saved("PNG", "chart.png")).width > 2400
    app.page.keyboard.press("Escape")
    app.press("Save as CSV")
    lines = saved("All predictions", "all.csv").read_text(encoding="utf-8-sig").splitlines()
    assert all("'=<img" in line and ",=" not in line for line in lines[1:])


def test_the_server_listens_on_loopback_and_refuses_other_host_names(address):
    port = urlsplit(address).port
    servers = [child for child in psutil.Process().children() if "streamlit" in child.cmdline()]
    listening = {
        c.laddr.ip
        for process in servers
        for c in process.net_connections()
        if c.status == "LISTEN" and c.laddr.port == port
    }
    assert listening == {"127.0.0.1"}

    def status_for(host):
        with socket.create_connection(("127.0.0.1", port)) as connection:
            upgrade = (
                "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: "
                "13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="
            )
            connection.sendall(
                f"GET /_stcore/stream HTTP/1.1\r\nHost: {host}\r\n{upgrade}\r\n\r\n".encode()
            )
            return connection.recv(12).split()[1]

    assert (status_for("localhost"), status_for("rebound.example")) == (b"101", b"403")
