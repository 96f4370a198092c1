"""Headers, totals, several labels, and the ways in which this field lays out its files."""

import io
import json
import tracemalloc

import pyarrow as pa
import pytest
import xlsxwriter
from pyarrow import parquet

from tests.support import (
    csv_text,
    dataset_of,
    open_document,
    pairs_of,
    read,
    toy_rows,
    workbook,
    zip_bytes,
)
from textgraph_core import TextGraphError
from textgraph_core.data.duplicates import duplicates
from textgraph_core.errors import AmbiguousError

ROWS = toy_rows(per_label=6)
TEXTS, LABELS = zip(*ROWS, strict=True)
NUMBERED = [(n, *row) for n, row in enumerate(ROWS, 1)]
CODES = [sorted(set(LABELS)).index(label) for label in LABELS]


def lines(template, rows=ROWS):
    return "".join(
        template.format(text=text, label=label, n=n) + "\n" for n, (text, label) in enumerate(rows)
    )


def parquet_with_names():
    features = {"label": {"names": ["farm", "sea", "sky"], "_type": "ClassLabel"}}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    buffer = io.BytesIO()
    parquet.write_table(pa.table({"text": TEXTS, "label": CODES}, metadata=metadata), buffer)
    return buffer.getvalue()


def of_label(wanted):
    return lines("{text}", [row for row in ROWS if row[1] == wanted])


SAME = {
    "sheet.ods": open_document([("text", "label"), *ROWS]),
    "questions.xlsx": workbook(
        S=[["Survey"], [], ["What did you see on your way?", "Where was that, then?"], *ROWS]
    ),
    "dated-title.xlsx": workbook(
        S=[["Survey", "", "Printed in May"], ["Lfd", "Meldung", "Ort"], *NUMBERED]
    ),
    "details.xlsx": workbook(
        S=[["Made by:", "Front desk"], ["Place:", "sea"], [], ["Meldung", "Ort"], *ROWS]
    ),
    "details-no-colon.csv": csv_text(
        [("制表", "前台"), (), ("住户留言", "留言所属的区域名称"), *ROWS], None
    ),
    "count.xlsx": workbook(S=[["text", "label"], *ROWS, ["All rows", 18], ["Source: the office"]]),
    "sum.csv": csv_text(
        [*((*row, 2.5) for row in ROWS), ("Sum", "", 45)], ("text", "label", "cost")
    ),
    "two-headers.csv": csv_text(
        [("Your number", "What did you see?", "Where?"), *NUMBERED], ("Q1", "Q2", "Q3")
    ),
    "header-is-a-label.csv": csv_text(ROWS, ("text", "sea")),
    "wide.csv": csv_text(
        [(*row, *[0.125 + n] * 2000) for n, row in enumerate(ROWS)], ("text", "label", *range(2000))
    ),
    "one-hot.csv": csv_text(
        [(text, *(int(label == name) for name in ("farm", "sea", "sky"))) for text, label in ROWS],
        ("text", "farm", "sea", "sky"),
    ),
    "sparse-beside-full.csv": csv_text(
        [(*row, "xy"[n % 2] * (n < 4)) for n, row in enumerate(ROWS)], ("text", "area", "mark")
    ),
    "fenced.csv": f"```\n{csv_text(ROWS)}```\n",
    "money.csv": csv_text(
        [*((*row, "$1,000.50") for row in ROWS), ("Sum", "", "$18,009.00")],
        ("text", "label", "cost"),
    ),
    "signed.csv": csv_text([*ROWS, ("合计", "共18条"), ("制表：", "签字：")]),
    "label-folders-of-lines.zip": zip_bytes({f"{y}/all.txt": of_label(y) for y in set(LABELS)}),
    "at.txt": lines("{text}@{label}"),
    "bangs.txt": lines("{n}_!_{label}_!_{text}_!_a,b"),
    "quoted.txt": lines('"__label__{label} {text}"'),
    "trec.label": lines("{label}:part{n} {text}"),
    "names.parquet": parquet_with_names(),
    "studio.json": json.dumps(
        [
            {"data": {"text": t}, "annotations": [{"result": [{"value": {"choices": [y]}}]}]}
            for t, y in ROWS
        ]
    ),
    "per-label.zip": zip_bytes({f"set/reviews.{label}": of_label(label) for label in set(LABELS)}),
    "per-label-sheets.zip": zip_bytes(
        {
            f"{y}.xlsx": workbook(S=[["text"], *([t] for t in of_label(y).splitlines())])
            for y in set(LABELS)
        }
    ),
    "parallel.zip": zip_bytes({"texts.txt": lines("{text}"), "labels.txt": lines("{label}")}),
    "from-0.zip": zip_bytes(
        {
            "class.txt": "farm\nsea\nsky",
            "a.txt": lines("{text}\t{label}", zip(TEXTS, CODES, strict=True)),
        }
    ),
    "from-1.zip": zip_bytes(
        {
            "classes.txt": "farm\nsea\nsky\n",
            "a.csv": csv_text([(c + 1, t) for t, c in zip(TEXTS, CODES, strict=True)], None),
        }
    ),
}


@pytest.mark.parametrize("name", SAME)
def test_same_documents_as_the_plain_file(name):
    assert pairs_of(read(SAME[name], name)) == ROWS


def test_the_rows_around_a_table_are_listed():
    assert read(SAME["count.xlsx"], "a.xlsx").skipped.to_numpy().tolist() == [
        ["row 20", "total or note below the table", "All rows 18"],
        ["row 21", "total or note below the table", "Source: the office "],
    ]


@pytest.mark.parametrize("last", [("Great", "fire"), ("1999", "sea"), ("no label yet", "")])
def test_an_odd_last_document_is_no_total(last):
    rows = [*ROWS, last]
    assert (
        pairs_of(dataset_of([(n, *row) for n, row in enumerate(rows)], ("id", "text", "label")))
        == rows
    )


@pytest.mark.parametrize("width", [1, 2])
def test_a_bold_heading_is_no_document_even_if_it_reads_like_one(width):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        heading = ["Tell us what you saw on the way home today"] * width
        sheet.write_row(0, 0, heading, book.add_format({"bold": True}))
        for column in range(width):
            sheet.write_column(1, column, TEXTS)
    assert read(buffer.getvalue(), "a.xlsx", label_column="").frame.text.tolist() == list(TEXTS)


def question(content, name, **options):
    with pytest.raises(AmbiguousError) as raised:
        read(content, name, **options)
    return raised.value.option, raised.value.choices


def test_a_first_row_that_could_be_either_is_asked_about():
    rows = [("lava and ash near the old crater", "fire"), *ROWS]
    content = csv_text(rows, None)
    assert question(content, "a.csv") == ("header_row", ["1", "0"])
    assert pairs_of(read(content, header_row=0)) == rows
    assert pairs_of(read(content, header_row=1)) == ROWS
    assert pairs_of(read(content, header_row=3, text_columns=["1"], label_column="2")) == ROWS[2:]
    with pytest.raises(TextGraphError, match="Row 99"):
        read(content, header_row=99)


@pytest.mark.parametrize(
    ("first", "numbered"),
    [
        ([("Thanks a lot", "other")], True),
        ([("Thanks a lot", "other")], False),
        ([("Thanks", "other"), ("Bye now", "more")], False),
        (
            [
                (
                    "I would like to know which category my long question about a text is in",
                    "other",
                )
            ],
            False,
        ),
        ([*((text, "") for text in TEXTS[:3]), ("Thanks", "other")], False),
    ],
)
def test_a_first_document_with_a_label_of_its_own_is_not_lost_in_silence(first, numbered):
    rows = [(n, *row)[not numbered :] for n, row in enumerate([*first, *ROWS])]
    assert question(csv_text(rows, None), "a.csv")[0] == "header_row"


def test_a_number_that_sums_nothing_makes_no_total():
    rows = [*((*row, "low") for row in ROWS), ("my parcel never arrived at my address", "", 1)]
    assert len(dataset_of(rows, ("text", "label", "priority")).frame) == 19


def test_stray_quotes_swallow_no_rows_of_a_tsv_with_the_label_last():
    rows = [('"an opening quote', "farm"), *ROWS[:3], ('a screen of 15"', "sea"), *ROWS]
    assert pairs_of(read(lines("{text}\t{label}", rows), "a.tsv")) == rows


def test_a_second_label_column_and_nested_folders_are_asked_about():
    rows = [(*row, "sky" * (n < 2)) for n, row in enumerate(ROWS)]
    assert question(csv_text(rows, ("text", "label1", "label2")), "a.csv")[0] == "several_labels"
    files = {f"{2020 + n % 2}/{label}/{n}.txt": text for n, (text, label) in enumerate(ROWS)}
    assert question(zip_bytes(files), "a.zip") == ("label_column", ["outer label", "inner label"])


def test_an_almost_empty_column_with_a_better_name_is_only_offered():
    rows = [(*row, row[1] * (n % 6 == 0) * (n < 12)) for n, row in enumerate(ROWS)]
    content = csv_text([*rows, *rows], ("text", "area", "area_gold"))
    assert question(content, "a.csv") == ("label_column", ["area", "area_gold"])


@pytest.mark.parametrize(
    ("name", "one", "two"),
    [
        *(
            ("a.tsv", "{text}\t{label}", f"{{text}}\t{{label}}{mark}sky")
            for mark in (",", "|", "; ", "、", " ", "+")
        ),
        ("a.tsv", "{text}\t['{label}']", "{text}\t['{label}' 'sky']"),
        *(
            ("a.txt", "__label__{label} {text}", f"__label__{{label}}{mark}__label__sky {{text}}")
            for mark in (",", "", " ")
        ),
    ],
)
def test_several_labels_in_a_cell(name, one, two):
    content = lines(two, ROWS[:3]) + lines(one, ROWS[3:])
    with pytest.raises(TextGraphError, match=r"3 of 18 rows have several labels \(3 different"):
        read(content, name)
    assert read(content, name, against_rest="Sky").label_counts() == {"not sky": 9, "sky": 9}
    assert pairs_of(read(content, name, several_labels="first")) == ROWS


def test_a_label_with_a_comma_of_its_own_stays_whole():
    rows = [(text, {"farm": "Food, drink", "sea": "Sci/Tech"}.get(y, y)) for text, y in ROWS]
    assert pairs_of(dataset_of(rows)) == rows


def test_flags_that_overlap_or_are_all_unset():
    rows = [(text, n % 2, int(n % 3 == 0)) for n, text in enumerate(TEXTS)]
    content = csv_text(rows, ("text", "rude", "threat"))
    assert question(content, "a.csv") == ("label_column", ["rude", "threat", "rude + threat"])
    assert question(content, "a.csv", label_column="rude+threat")[0] == "several_labels"
    dataset = read(content, label_column="rude+threat", against_rest="threat")
    assert dataset.label_counts() == {"not threat": 12, "threat": 6}


def test_textgcns_label_file_with_its_corpus():
    index = "".join(
        f"{n}\t20news-bydate-{'train' if n % 3 else 'test'}\t{y}\n" for n, y in enumerate(LABELS)
    )
    files = {
        "data/own.txt": index,
        "data/corpus/own.txt": lines("{text}"),
        "data/corpus/own.clean.txt": "x",
    }
    dataset = read(zip_bytes(files), "a.zip")
    assert (pairs_of(dataset), dataset.rows("test").tolist()) == (ROWS, list(range(0, 18, 3)))
    two = zip_bytes(files | {"data/mr.txt": index, "data/corpus/mr.txt": lines("{text} again")})
    assert question(two, "a.zip") == ("part", ["mr.*", "own.*"])
    assert pairs_of(read(two, "a.zip", part="own.*")) == ROWS
    with pytest.raises(TextGraphError, match="its corpus file"):
        read(index, "own.txt")


def test_parallel_files_keep_their_splits_and_must_line_up():
    files = {
        f"{split}_{name}.txt": lines(f"{{{name}}}", rows)
        for split, rows in (("train", ROWS[::2]), ("test", ROWS[1::2]))
        for name in ("text", "label")
    }
    assert read(zip_bytes(files), "a.zip").rows("test").tolist() == list(range(9, 18))
    with pytest.raises(TextGraphError, match=r"has 9 lines and test_label\.txt has 2"):
        read(zip_bytes(files | {"test_label.txt": "sea\nsea"}), "a.zip")


@pytest.mark.parametrize(
    ("raw", "cut", "choices"),
    [
        ("raw/{}.tsv", "tok/{}.tsv", ["raw", "tok"]),
        ("{}.tsv", "{}.tok.tsv", ["*.tok.tsv", "*.tsv"]),
    ],
)
def test_a_raw_and_a_tokenised_copy_are_never_both_read(raw, cut, choices):
    parts = {"train": ROWS[::2], "test": ROWS[1::2]}
    files = {raw.format(s): lines("{label}\tDon't {text}.", rows) for s, rows in parts.items()}
    files |= {cut.format(s): lines("{label}\tdo n't {text} .", rows) for s, rows in parts.items()}
    assert question(zip_bytes(files), "a.zip") == ("part", choices)
    assert [len(read(zip_bytes(files), "a.zip", part=part).frame) for part in choices] == [18, 18]


def test_texts_with_the_same_words_are_copies_and_share_a_split():
    rows = toy_rows()
    dataset = dataset_of([*rows, *((f"{text.title()} !", label) for text, label in rows)])
    assert dataset.frame.split[:120].tolist() == dataset.frame.split[120:].tolist()
    assert len(duplicates(dataset)) == 120
    different = ["rated 1.5 stars", "rated 15 stars", "dog bites man", "man bites dog", "?!", "..."]
    assert duplicates(dataset_of([*rows, *((text, "sea") for text in different)])).empty


@pytest.mark.parametrize(
    ("labels", "text", "code_page", "options"),
    [
        (("好评", "差评"), "送餐很快，味道不错，下次还会再来", "gbk", {}),
        (("긍정", "부정"), "배달이 빠르고 맛이 좋아서 다시 주문할 것입니다", "cp949", {}),
        (("好评", "差评"), "quick and tasty", "gbk", {"encoding": "gbk"}),
    ],
)
def test_names_in_a_zip_from_windows(labels, text, code_page, options):
    stand_ins = dict(zip(labels, ("AAAA", "BBBB"), strict=True))
    content = zip_bytes(
        {f"{stand_ins[y]}/{n}.txt": f"{text} {n}" for n, y in enumerate(labels * 6)}
    )
    for label, stand_in in stand_ins.items():
        content = content.replace(f"{stand_in}/".encode(), f"{label}/".encode(code_page))
    assert read(content, "a.zip", **options).label_counts() == dict.fromkeys(labels, 6)


@pytest.mark.parametrize("cell", ["B1048576", "T1000000", "XFD1048576", "XFD400"])
def test_a_stray_cell_is_named_and_costs_nothing(cell):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet("Data")
        for number, row in enumerate([("text", "label"), *ROWS]):
            sheet.write_row(number, 0, row)
        sheet.write(cell, "x")
    tracemalloc.start()
    dataset = read(buffer.getvalue(), "a.xlsx")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (pairs_of(dataset), dataset.skipped["where"].tolist()) == (ROWS, [f"Data, cell {cell}"])
    assert peak < 20e6


@pytest.mark.parametrize(("template", "mark"), [("{label} {text}", " "), ("{text}: {label}", ":")])
def test_labels_left_in_the_texts_are_pointed_out_with_the_option(template, mark):
    content = lines(template)
    assert f"set the delimiter to {mark!r}" in read(content, "a.txt").info.notes[-1]
    assert pairs_of(read(content, "a.txt", delimiter=mark)) == ROWS


@pytest.mark.parametrize(
    ("content", "name"),
    [("@relation a\n@attribute t string\n@data\n", "ARFF"), ("nlu:\n- intent: a\n", "Rasa")],
)
def test_a_foreign_format_is_refused_by_name(content, name):
    with pytest.raises(TextGraphError, match=name):
        read(content, "a.txt")
