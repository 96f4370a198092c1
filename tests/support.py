"""Small inputs and helpers for the tests."""

import csv
import functools
import io
import os
import random
import re
import string
import threading
import time
import zipfile
from contextlib import contextmanager
from datetime import date, timedelta
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

ROOT = Path(__file__).parents[1]
SHARED_DATA = ROOT.parent / "shared" / "data"

needs_parser = pytest.mark.skipif(
    not os.environ.get("TEXTGRAPH_REQUIRE_PARSER")
    and not all(map(find_spec, ("spacy", "en_core_web_sm", "zh_core_web_sm"))),
    reason="spaCy's parsers are not installed; `make parsers` gets them",
)
needs_hub = pytest.mark.skipif(
    not os.environ.get("TEXTGRAPH_REQUIRE_HUB"),
    reason="it downloads up to 620 MB of encoders; set TEXTGRAPH_REQUIRE_HUB=1",
)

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


def negation_twins(count=150):
    """Pairs of texts with the same words. Only what "not" stands beside tells them apart."""
    rng, plain = random.Random(0), " ".join(TOPICS.values()).split()
    for _ in range(count):
        a, b, c, d, e = rng.sample(plain, 5)
        first, second = rng.sample(["good", "bad"], 2)
        twins = {
            second: f"{a} not {first} {b} {c} {d} {second} {e}",
            first: f"{a} not {second} {b} {c} {d} {first} {e}",
        }
        yield twins


def order_twins(count=150):
    """Each text and its reverse, which has the very same undirected graph."""
    rng, plain = random.Random(0), " ".join(TOPICS.values()).split()
    for _ in range(count):
        words = ["dog", *rng.sample(plain, rng.randint(1, 3)), "man"]
        yield {"dog first": " ".join(words), "man first": " ".join(reversed(words))}


def twin_dataset(twins):
    """Twins stay on one side of the split, so that a bag of words scores exactly a half."""
    splits = ["test", "validation", *["train"] * 4]
    rows = [
        (text, label, splits[number % len(splits)])
        for number, pair in enumerate(twins)
        for label, text in pair.items()
    ]
    return dataset_of(rows, ("text", "label", "split"))


def save_tiny_encoder(folder, seed=0):
    """A random BERT that knows the toy's words, spells others, and reads 30 subwords at a time."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = " ".join([*TOPICS.values(), FILLER]).split()
    letters = [f"{mark}{letter}" for mark in ("", "##") for letter in string.ascii_lowercase]
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters])
    BertTokenizer({piece: at for at, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = BertConfig(
        vocab_size=len(pieces),
        num_hidden_layers=2,
        max_position_embeddings=32,
        initializer_range=0.2,
        **sizes,
    )
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        BertModel(config).save_pretrained(folder)
    return str(folder)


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


def workbook(**sheets):
    from textgraph_core.data.spreadsheets import workbook_bytes

    return workbook_bytes(sheets)


def open_document(rows):
    """An .ods file with one sheet of strings."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    return zip_bytes(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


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


def styled_workbook(rows):
    """As an analyst keeps it: a title, typed columns, a formula, a chart and a second sheet."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet, notes = book.add_worksheet("Tickets"), book.add_worksheet("Notes")
        bold, day, share = (
            book.add_format(style)
            for style in ({"bold": True}, {"num_format": "d mmm yyyy"}, {"num_format": "0%"})
        )
        sheet.merge_range("B1:D1", "Tickets of the spring", bold)
        sheet.write_row("B3", ["Code", "Opened", "Message", "Topic", "Share", "Amount"], bold)
        for number, (text, label) in enumerate(rows):
            row = number + 3
            sheet.write_string(row, 1, f"{number:05}")
            sheet.write_datetime(row, 2, date(2026, 3, 1) + timedelta(number), day)
            sheet.write_string(row, 3, text)
            sheet.write(row, 4, label)
            sheet.write_number(row, 5, number / 200, share)
            sheet.write_formula(row, 6, f"=F{row + 1}*200", None, number)
        sheet.write_row(8, 7, [5])  # under no heading
        sheet.write_row(len(rows) + 4, 3, ["Total", "", "", sum(range(len(rows)))], bold)
        notes.write_column("A1", ["Checked on", 7])
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Tickets!$F$4:$F$9"})
        notes.insert_chart("C1", chart)
    return buffer.getvalue()


def cells_of(content):
    """(value, formula, number format, whether bold) by sheet and address."""
    values, formulas = (
        openpyxl.load_workbook(io.BytesIO(content), data_only=d) for d in (True, False)
    )
    return {
        (sheet.title, c.coordinate): (
            values[sheet.title][c.coordinate].value,
            c.value,
            c.number_format,
            c.font.b,
        )
        for sheet in formulas
        for row in sheet.iter_rows()
        for c in row
        if c.value is not None
    }


# Names of things and people, symbols, and values that are typed as they stand.
KEPT_IN_CHINESE = frozenset(
    re.findall(
        r"\w+",
        "English Lab Python Excel Parquet Markdown zip id logit logits Brier Wilson Transformer "
        "softmax Window Kim torch corpus minilm compact multilingual english",
    )
)


def english_in(text):
    """Its English words. One may stand in brackets after its Chinese, and names are no English."""
    text = re.sub(r"（[A-Za-z -]+）|\S*[_/]\S*|\b[a-z0-9]+(?:[-.][a-z0-9]+)+", " ", text)
    words = re.findall(r"\b[A-Za-z][a-z]+\b", text, re.ASCII)
    return [word for word in words if word not in KEPT_IN_CHINESE]


def slow_but(kept, cases):
    """`cases` for `parametrize`, of which only those in `kept` run without `make test-slow`."""
    return [case if case in kept else pytest.param(case, marks=pytest.mark.slow) for case in cases]
