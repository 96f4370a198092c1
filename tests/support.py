"""Small inputs and helpers for the tests."""

import csv
import functools
import io
import os
import random
import threading
import time
import zipfile
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).parents[1]
SHARED_DATA = ROOT.parent / "shared" / "data"
# The hub is switched off for the tests. This is the environment without that.
USER_ENVIRONMENT = {
    name: value for name, value in os.environ.items() if name not in ("HF_HUB_OFFLINE", "HF_HOME")
}

TOPICS = {
    "farm": "barn wheat tractor cattle harvest plough meadow orchard",
    "sea": "harbour anchor tide sail vessel reef gull trawler",
    "sky": "cloud comet orbit rocket planet eclipse meteor star",
}
FILLER = "the a of near old new was seen by with not very today"


def toy_rows(per_label=40, seed=0):
    """(text, label) pairs that are easy, but not trivial: topics borrow each other's words."""
    rng = random.Random(seed)
    everything = " ".join(TOPICS.values()).split()
    rows = []
    for label, words in TOPICS.items():
        for _ in range(per_label):
            text = rng.choices(words.split(), k=4) + rng.choices(
                FILLER.split(), k=rng.randint(2, 8)
            )
            text.append(rng.choice(everything))
            rng.shuffle(text)
            rows.append((" ".join(text), label))
    return rows


def noisy_rows(per_label, noise, seed=0):
    """`toy_rows`, with this share of the labels drawn at random."""
    rng = random.Random(seed)
    return [
        (text, rng.choice(list(TOPICS)) if rng.random() < noise else label)
        for text, label in toy_rows(per_label, seed)
    ]


def csv_text(rows, header=("text", "label"), **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **{"lineterminator": "\n", **dialect}).writerows(
        [header, *rows] if header else rows
    )
    return buffer.getvalue()


def zip_bytes(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def read(content, name="data.csv", **options):
    from textgraph_core.data.assembling import assemble
    from textgraph_core.data.reading import read_table
    from textgraph_core.data.table import ReadOptions, Upload

    content = content.encode() if isinstance(content, str) else content
    chosen = ReadOptions(**options)
    return assemble(read_table(Upload(name, content), chosen), "toy", chosen)


def dataset_of(rows, header=("text", "label")):
    return read(csv_text(rows, header))


def pairs_of(dataset):
    return list(zip(dataset.frame.text, dataset.frame.label, strict=True))


def wait_for(condition, seconds=90):
    """The limit only keeps a broken test from hanging; no test asserts on time."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, handler=QuietHandler):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(handler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
