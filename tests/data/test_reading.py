"""A file as people really save it gives the same dataset as a clean one, or a message."""

import gzip
import io
import json

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from tests.support import csv_text, dataset_of, pairs_of, read, toy_rows, workbook, zip_bytes
from textgraph_core import TextGraphError, load_dataset
from textgraph_core.data import limits

ROWS = [
    *toy_rows(per_label=8),
    ('He said "no", twice; then left', "sea"),
    ("A first line\nand a second, with a comma", "sky"),
    ("NA", "farm"),
    ("Crème brûlée at the café, naïve and déjà vu", "farm"),
]
CHINESE = [
    (f"第{n}号订单{text}", label)
    for n in range(8)
    for text, label in (("送餐很快，味道不错", "好评"), ("等了两个小时，菜都凉了", "差评"))
]
CLEAN = csv_text(ROWS)
RECORDS = [{"text": text, "label": label} for text, label in ROWS]
FRAME = pd.DataFrame(RECORDS)


def with_column(name, values):
    return FRAME.assign(**{name: values}).iloc[:, ::-1].to_csv(index=False)


SAME = {
    "semicolons.csv": csv_text(ROWS, delimiter=";"),
    "tabs.tsv": csv_text(ROWS, delimiter="\t"),
    "all-quoted.csv": csv_text(ROWS, quoting=1),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.txt": csv_text(ROWS, delimiter="\t").encode("utf-16"),
    "latin.csv": CLEAN.encode("cp1252"),
    "windows.csv": CLEAN.replace("\n", "\r\n"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "no-header.csv": csv_text(ROWS, header=None),
    "title.csv": "Survey of 2020\n\n" + CLEAN,
    "padded-title.csv": "Survey of 2020,\nExported by,the office\n,\n" + CLEAN,
    "excel-hint.csv": "sep=;\n" + csv_text(ROWS, delimiter=";"),
    "empty-rows.csv": csv_text([*ROWS[:5], (), ("", ""), *ROWS[5:], ()]),
    "header-twice.csv": csv_text([*ROWS[:5], ("text", "label"), *ROWS[5:]]),
    "upper.csv": csv_text(ROWS, header=(" TEXT", "Label ")),
    "chinese-header.csv": csv_text(ROWS, header=("内容", "类别")),
    "unknown-header.csv": csv_text(ROWS, header=("Viesti", "Luokka")),
    "pandas-index.csv": FRAME.to_csv(),
    "pandas-numbers.csv": csv_text(ROWS, header=(0, 1)),
    "id.csv": with_column("id", [f"doc-{n}" for n in range(len(ROWS))]),
    "date.csv": with_column("when", [f"2020-01-{n + 1:02} 10:00" for n in range(len(ROWS))]),
    "lookalike.csv": with_column("region", ["north", "south"] * (len(ROWS) // 2)),
    "trailing-commas.csv": csv_text(
        [(*row, "", "") for row in ROWS], header=("text", "label", "", "")
    ),
    "label-spellings.csv": csv_text(
        [(t, f" {y.upper()} " if n % 5 == 0 else y) for n, (t, y) in enumerate(ROWS)]
    ),
    "data.csv.gz": gzip.compress(CLEAN.encode()),
    "one-table.zip": zip_bytes(
        {"d/data.csv": CLEAN, "d/README.txt": "Hello", "__MACOSX/d/._data.csv": "x"}
    ),
    "array.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}),
    "by-column.json": FRAME.to_json(),
    "lines.json": "\n".join(
        json.dumps({**record, "meta": {"n": n}}) for n, record in enumerate(RECORDS)
    ),
    "split-orient.json": FRAME.to_json(orient="split", index=False),
    "text-to-label.json": json.dumps(dict(ROWS)),
    "notes.csv": with_column(
        "comment", [f"labelled {label} since it is number {n}" for n, (_, label) in enumerate(ROWS)]
    ),
    "guesses.csv": with_column("predicted_label", ["sea", "sky"] * (len(ROWS) // 2)),
    "listed-labels.csv": csv_text([(text, [label]) for text, label in ROWS]),
    "data.parquet": FRAME.to_parquet(),
    "book.xlsx": workbook(Notes=[["Read me"]], Data=[["Survey"], [], ["Text", "Label"], *ROWS]),
}


@pytest.mark.parametrize("name", SAME)
def test_same_dataset_as_the_clean_file(name):
    dataset = read(SAME[name], name)
    assert pairs_of(dataset) == ROWS
    assert dataset.info.hash == dataset_of(ROWS).info.hash


@pytest.mark.parametrize("encoding", ["gbk", "gb18030", "utf-8-sig", "utf-16"])
def test_chinese_encodings(encoding):
    assert pairs_of(read(csv_text(CHINESE, header=("评论", "标签")).encode(encoding))) == CHINESE


cell = st.text("ab ,;\"'\n\t\\中é", min_size=1, max_size=12).map(
    lambda text: f"some words {text} end"
)


@given(
    st.lists(cell, min_size=8, max_size=20),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
)
def test_whatever_a_csv_writer_writes_reads_back(texts, delimiter, line_end):
    rows = [(text, "xy"[n % 2]) for n, text in enumerate(texts)]
    assert pairs_of(read(csv_text(rows, delimiter=delimiter, lineterminator=line_end))) == rows


@given(
    st.lists(
        st.text(min_size=1).map(str.strip).filter(lambda t: t and not {"\r", "\x1f"} & set(t)),
        min_size=4,
    )
)
def test_any_text_survives_json_lines(texts):
    rows = [(text, "xy"[n % 2]) for n, text in enumerate(texts)]
    lines = "\n".join(json.dumps({"text": text, "label": label}) for text, label in rows)
    assert pairs_of(read(lines, "data.jsonl")) == rows


def test_a_quoted_cell_far_down_a_file():
    rows = [*toy_rows(per_label=400), ("late, and\nover two lines", "sea")]
    assert pairs_of(read(csv_text(rows))) == rows


def test_stray_quotes_in_a_tsv_swallow_no_rows():
    rows = toy_rows(per_label=5)
    rows[2], rows[6] = ('"an opening quote', "farm"), ('a closing quote"', "sea")
    assert pairs_of(read("".join(f"{label}\t{text}\n" for text, label in rows), "data.tsv")) == rows


def test_an_unclosed_quote_in_a_csv_is_named():
    rows = [(f"{text}, and more", label) for text, label in toy_rows(per_label=20)]
    lines = csv_text(rows).split("\n")
    lines[5] = lines[5].replace('",', ",")
    with pytest.raises(TextGraphError, match="line 6"):
        read("\n".join(lines))


def test_labels_that_are_numbers_or_look_like_missing_values():
    labels = ["1", "1.0", "NA", "null", "None", "1.10", "1.1", "0"] * 2
    dataset = dataset_of([(f"text number {n} here", label) for n, label in enumerate(labels)])
    assert dataset.label_counts() == {
        "0": 2,
        "1": 4,
        "1.1": 2,
        "1.10": 2,
        "NA": 2,
        "None": 2,
        "null": 2,
    }
    typed = workbook(
        Sheet=[["text", "label"], *((f"text number {n} here", float(n % 2)) for n in range(6))]
    )
    assert read(typed, "typed.xlsx").label_counts() == {"0": 3, "1": 3}


def test_every_row_is_a_document_or_is_skipped_with_its_reason():
    dataset = read(CLEAN + "\n,sea\nno label yet,\nan unquoted, comma,sea\n")
    assert pairs_of(dataset) == [*ROWS, ("no label yet", "")]
    assert dataset.frame.split.iloc[-1] == "unlabelled"
    assert dataset.skipped.to_numpy().tolist() == [
        ["line 31", "empty row", ""],
        ["line 32", "no text", " | sea"],
        ["line 34", "more cells than columns", "an unquoted |  comma,sea"],
    ]


def test_a_text_that_spills_out_of_the_last_column_is_joined_again():
    text = (
        csv_text([(label, text) for text, label in ROWS], header=("label", "text"))
        + "sea,one, two,three\n"
    )
    assert pairs_of(read(text))[-1] == ("one, two,three", "sea")


def test_several_text_columns_are_joined():
    rows = [
        (label, f"Title number {n} of many", text)
        for n, (text, label) in enumerate(toy_rows(per_label=5))
    ]
    for header in (None, ("class", "Title", "Body")):
        assert pairs_of(dataset_of(rows, header)) == [
            (f"{title}\n{text}", label) for label, title, text in rows
        ]


def test_two_likely_label_columns_are_never_guessed_between():
    rows = [(text, label, "ab"[n % 2]) for n, (text, label) in enumerate(ROWS)]
    content = csv_text(rows, header=("text", "topic", "sentiment"))
    with pytest.raises(TextGraphError, match="topic, sentiment"):
        read(content)
    assert (
        pairs_of(read(content, label_column="Topic"))
        == pairs_of(read(content, label_column="2"))
        == ROWS
    )


def test_several_sheets():
    table = [["text", "label"], *ROWS]
    with pytest.raises(TextGraphError, match="North, South"):
        read(workbook(North=table, South=table[:9]), "book.xlsx")
    assert (
        pairs_of(read(workbook(North=table, South=table[:9]), "book.xlsx", sheet="South"))
        == ROWS[:8]
    )
    assert len(read(workbook(Train=table, Test=table[:9]), "book.xlsx").rows("test")) == 8


def test_fasttext_lines():
    rows = toy_rows(per_label=3)
    lines = "".join(f"__label__{label} {text}\n" for text, label in rows)
    assert pairs_of(read(lines, "data.txt")) == rows
    several = lines + "__label__sky __label__sea gulls in the clouds\n"
    with pytest.raises(TextGraphError, match="1 of 10 rows have several labels"):
        read(several, "data.txt")
    assert pairs_of(read(several, "data.txt", several_labels="first"))[-1][1] == "sky"
    assert pairs_of(read(several, "data.txt", several_labels="combine"))[-1][1] == "sea + sky"
    assert read(several, "data.txt", several_labels="skip").skipped.reason.tolist() == [
        "several labels"
    ]


def test_one_folder_per_label_on_disk_and_in_a_zip(tmp_path):
    files = {
        f"set/{'test' if n % 4 == 0 else 'train'}/{label}/{n:02}.txt": text.encode()
        for n, (text, label) in enumerate(ROWS)
    }
    files |= {
        "set/README": b"About",
        "set/train/sea/.DS_Store": b"\0",
        "set/train/sea/photo.png": b"\x89PNG\r\n\x1a\n" + bytes(99),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    zipped = read(zip_bytes(files | {"__MACOSX/set/train/sea/._01.txt": b"x"}), "set.zip")
    assert sorted(pairs_of(zipped)) == sorted(ROWS)
    assert len(zipped.rows("test")) == 7
    assert sorted(zipped.skipped.reason) == ["not in a label's folder", "not readable as text"]
    assert load_dataset(tmp_path / "set").info.hash == zipped.info.hash


def test_a_separate_test_file(tmp_path):
    (tmp_path / "a.csv").write_text(csv_text(ROWS[:20]), encoding="utf-8")
    (tmp_path / "b.tsv").write_text(
        csv_text(ROWS[20:], header=("Text", "LABEL"), delimiter="\t"), encoding="utf-8"
    )
    dataset = load_dataset(tmp_path / "a.csv", test=tmp_path / "b.tsv")
    assert pairs_of(dataset) == ROWS
    assert dataset.rows("test").tolist() == list(range(20, len(ROWS)))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b"text,label\n", "no rows"),
        ("a.csv", bytes(range(256)) * 9, "not a text file"),
        (
            "a.csv",
            csv_text([(text, f"label {n}") for n, (text, _) in enumerate(ROWS)]),
            "different value",
        ),
        (
            "a.csv",
            csv_text([(n, n % 2) for n in range(9)], header=("a", "label")),
            "No column looks like text",
        ),
        ("a.csv", with_column("split", ["train", "trian"] * 14), "'trian'"),
        ("a.jsonl", '{"text": "a"}\n{"text": ', "line 2"),
        ("a.xlsx", b"not a workbook", "not a readable workbook"),
        ("a.parquet", b"PAR1 not really", "not a readable Parquet"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-30], "cut short"),
        ("a.zip", zip_bytes({"a.csv": CLEAN})[:-30], "cut short"),
        ("a.zip", zip_bytes({"a.csv": CLEAN, "b.csv": CLEAN}), "a.csv and b.csv"),
        ("a.zip", zip_bytes({"a.zip": zip_bytes({"a.csv": CLEAN})}), "inside an archive"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_input_is_refused_with_its_cause(name, content, message):
    with pytest.raises(TextGraphError, match=message):
        read(content, name)


@pytest.mark.parametrize(
    ("limit", "value", "name"),
    [
        ("FILE_BYTES", 100, "bom.csv"),
        ("UNPACKED_BYTES", 100, "data.csv.gz"),
        ("UNPACKED_BYTES", 100, "one-table.zip"),
        ("UNPACKED_BYTES", 100, "book.xlsx"),
        ("UNPACKED_BYTES", 100, "data.parquet"),
        ("ROWS", 10, "bom.csv"),
        ("ROWS", 10, "lines.json"),
        ("LABELS", 2, "bom.csv"),
        ("DOCUMENT_CHARACTERS", 20, "bom.csv"),
    ],
)
def test_limits(monkeypatch, limit, value, name):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(TextGraphError, match="over the limit"):
        read(SAME[name], name)


def test_a_nul_in_a_text_and_a_label_typed_in_full_width():
    rows = [*ROWS, ("padded\0 text here", "sea")]
    assert pairs_of(dataset_of([*rows, ("one more text", "ｓｅａ.")])) == [
        *rows,
        ("one more text", "sea"),
    ]


def test_a_very_long_text_is_kept_whole():
    rows = [*ROWS, ("word, " * 50_000 + "end", "sea")]
    assert pairs_of(dataset_of(rows)) == rows


@pytest.mark.parametrize(
    "first", ["No problems", "内容不错", 'Shares fell, and the "bank" cut rates']
)
def test_one_text_on_each_line(first):
    texts = [first, *(f'Number {n} left, "as ever, in haste {n}' for n in range(12))]
    assert read("\n".join(texts), "new.txt").frame.text.tolist() == texts
    plain = [first, *(f"Number {n} left, in haste" for n in range(12))]
    assert read("\n".join(["text", *plain]), "new.csv").frame.text.tolist() == plain


def test_escaped_quotes_leave_other_backslashes_alone():
    rows = [(f'open "C:\\new\\temp", number {n}', "xy"[n % 2]) for n in range(12)]
    lines = ['"{}",{}'.format(text.replace('"', '\\"'), label) for text, label in rows]
    assert pairs_of(read("\n".join(["text,label", *lines]))) == rows


def test_a_test_file_must_match_and_leaves_the_training_files_own_split(tmp_path):
    def load(header):
        (tmp_path / "b.csv").write_text(csv_text(ROWS[20:], header), encoding="utf-8")
        return load_dataset(tmp_path / "a.csv", test=tmp_path / "b.csv")

    own = [(*row, "dev" if n < 3 else "train") for n, row in enumerate(ROWS[:20])]
    (tmp_path / "a.csv").write_text(csv_text(own, ("text", "label", "subset")), encoding="utf-8")
    assert (
        load(("text", "label")).frame.split.tolist()
        == ["validation"] * 3 + ["train"] * 17 + ["test"] * 8
    )
    for header in (("text", "category"), ("review", "label")):
        with pytest.raises(TextGraphError, match=f"b.csv has {', '.join(header)}"):
            load(header)


@pytest.mark.parametrize(
    "names",
    [
        ("set/data/train.txt", "set/data/test.txt", "set/data/class.txt", "set/README.md"),
        ("train/data.txt", "test/data.txt"),
        ("train.tsv", "test.tsv", "sample_submission.csv"),
    ],
)
def test_archives_of_tables_are_not_taken_for_label_folders(names):
    rows = toy_rows(per_label=8)
    contents = [csv_text(part, header=None, delimiter="\t") for part in (rows[::2], rows[1::2])]
    dataset = read(
        zip_bytes(dict(zip(names, [*contents, "farm", "About"], strict=False))), "set.zip"
    )
    assert pairs_of(dataset) == rows[::2] + rows[1::2]
    assert dataset.rows("test").tolist() == list(range(12, 24))


def test_merged_labels_and_hidden_sheets():
    rows, buffer = toy_rows(per_label=4), io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet, lists = book.add_worksheet(), book.add_worksheet("Lists")
        sheet.write_row(2, 1, ["label", "text"])
        sheet.write_column(3, 2, [text for text, _ in rows])
        for first in (0, 4, 8):
            sheet.merge_range(3 + first, 1, 6 + first, 1, rows[first][1])
            lists.write_row(first, 0, ["a", "b"])
        lists.hide()
    assert pairs_of(read(buffer.getvalue(), "book.xlsx")) == rows
