"""A dataset's download is the user's own table, and reads back as the same dataset."""

import csv
import io
import shutil
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.worksheet.table import Table

from tests.data.test_layouts import SAME as LAYOUTS
from tests.data.test_reading import SAME as SPELLINGS
from tests.support import (
    ROOT,
    cells_of,
    csv_text,
    dataset_of,
    read,
    styled_workbook,
    toy_rows,
    workbook,
    zip_bytes,
)
from textgraph_core import Request, TextGraphError, train
from textgraph_core.data.dataset_file import dataset_file
from textgraph_core.data.versions import Changes, merge_labels, revise
from textgraph_core.runs.exchange import export_run

FILES = {name: content for name, content in (LAYOUTS | SPELLINGS).items() if name != "wide.csv"}


def edited(dataset):
    return revise(dataset, Changes({0: "sky"}, {1: "dropped in review"}, {"=a new sail": "sea"}))


def assert_reads_back(dataset, suffix):
    again = read(dataset_file(dataset, suffix), f"download{suffix}")
    columns = ["text", "label", "split"]
    assert again.frame[columns].to_numpy().tolist() == dataset.frame[columns].to_numpy().tolist()
    return again


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_file_goes_round_twice(name, suffix):
    again = assert_reads_back(edited(read(FILES[name], name)), suffix)
    assert_reads_back(merge_labels(again, ["farm", "sea"], "low"), suffix)


@given(st.lists(st.text("'=+-@ 1a", min_size=1, max_size=5), min_size=1, max_size=6))
def test_the_protective_apostrophe_comes_off_exactly(starts):
    dataset = dataset_of([*toy_rows(4), *((f"{start}x y", "sea") for start in starts)])
    assert_reads_back(dataset, ".csv")
    cells = csv.reader(io.StringIO(dataset_file(dataset, ".csv").decode("utf-8-sig")))
    assert not [cell for row in cells for cell in row if cell.strip().startswith(tuple("=+-@"))]


def test_a_csv_keeps_every_row_and_column_in_order_and_marks_changes(workspace):
    rows = [(f"{n:03}", label, text, "x;y") for n, (text, label) in enumerate(toy_rows(2))]
    content = "Spring\n" + csv_text(
        [*rows, (), ("006", "sea", "", "")], ("id", "topic", "text", "tags")
    )
    version = edited(read(content))
    workspace.add_dataset(version)
    back = dataset_file(workspace.dataset(version.info.id), ".csv").decode("utf-8-sig")
    table = list(csv.reader(io.StringIO(back)))
    assert [row[:4] for row in table] == [
        ["Spring", "", "", ""],
        ["id", "topic", "text", "tags"],
        ["000", "sky", rows[0][2], "x;y"],
        *map(list, rows[1:]),
        ["", "", "", ""],
        ["006", "sea", "", ""],
        ["", "sea", "'=a new sail", ""],
    ]
    assert [row[5] for row in table if row[5]] == [
        "textgraph_change",
        "label was farm",
        "left out: dropped in review",
        "left out: no text",
        "added",
    ]


def test_a_workbook_comes_back_with_all_else_as_it_was():
    content = styled_workbook(toy_rows(4))
    back = dataset_file(edited(read(content, "a.xlsx")), ".xlsx")
    before, after = cells_of(content), cells_of(back)
    assert {place: after[place][0] for place in before if before[place] != after[place]} == {
        ("Tickets", "E4"): "sky"
    }
    assert after["Tickets", "I3"] == ("textgraph_split", "textgraph_split", "General", False)
    one, other = (zipfile.ZipFile(io.BytesIO(file)) for file in (content, back))
    assert [name for name in one.namelist() if one.read(name) != other.read(name)] == [
        "xl/worksheets/sheet1.xml"
    ]


def test_sheets_named_train_and_test_are_each_mended_in_place():
    rows = toy_rows(6)
    content = workbook(
        Train=[("text", "label"), *rows[::2]],
        Test=[("label", "text"), *(r[::-1] for r in rows[1::2])],
    )
    version = revise(read(content, "a.xlsx"), Changes({9: "sky"}, added={"a new sail": "sea"}))
    assert_reads_back(version, ".xlsx")
    assert cells_of(dataset_file(version, ".xlsx"))["Test", "A2"][0] == "sky"


def test_a_dataset_of_the_first_format_can_be_edited_and_downloaded(workspace):
    shutil.unpack_archive(ROOT / "tests/runs/format-1.zip", workspace.root)
    dataset = workspace.dataset(workspace.run("texting-old").info.dataset.id)
    assert_reads_back(dataset, ".csv")
    assert_reads_back(revise(dataset, Changes(dropped={2: "dropped in review"})), ".xlsx")


def test_other_columns_make_another_dataset_and_never_travel_with_a_run(workspace):
    one, other = (
        dataset_of([(*row, note) for row in toy_rows(5)], ("text", "label", "mail"))
        for note in ("a@b.c", "d@e.f")
    )
    assert (one.info.hash == other.info.hash, one.info.id == other.info.id) == (True, False)
    run = train(one, Request(model="tfidf"))
    workspace.add_dataset(one)
    workspace.add_run(run)
    exported = zipfile.ZipFile(io.BytesIO(export_run(workspace, run.info.id, with_documents=True)))
    assert not [name for name in exported.namelist() if "original" in name]


def test_a_workbook_with_macros_keeps_the_only_name_that_excel_opens():
    plain = zipfile.ZipFile(io.BytesIO(workbook(Sheet=[("text", "label"), *toy_rows(4)])))
    files = {name: plain.read(name) for name in plain.namelist()}
    files["[Content_Types].xml"] = files["[Content_Types].xml"].replace(
        b"openxmlformats-officedocument.spreadsheetml.sheet.main",
        b"ms-excel.sheet.macroEnabled.main",
    )
    dataset = read(zip_bytes(files), "a.xlsm")
    assert_reads_back(dataset, ".xlsm")
    with pytest.raises(TextGraphError, match=r"as \.xlsm"):
        dataset_file(dataset, ".xlsx")


def test_new_columns_stand_clear_of_merged_cells_and_join_an_excel_table():
    rows, books = [("text", "label"), *toy_rows(4)], []
    for layout in ("merged", "table", "filter"):
        book = openpyxl.Workbook()
        for number, row in enumerate(rows, 1):
            book.active.append(row)
            if layout == "merged":
                book.active.merge_cells(f"B{number}:D{number}")
        if layout == "table":
            book.active.add_table(Table(displayName="T", ref="A1:B13"))
        if layout == "filter":
            book.active.auto_filter.ref = "A1:B13"
        book.save(buffer := io.BytesIO())
        back = dataset_file(read(buffer.getvalue(), "a.xlsx"), ".xlsx")
        books.append(openpyxl.load_workbook(io.BytesIO(back)).active)
    merged, table, filtered = books
    assert (merged["E1"].value, filtered.auto_filter.ref) == ("textgraph_split", "A1:D13")
    assert table.tables["T"].ref == "A1:D13"
    assert table.tables["T"].column_names == [cell.value for cell in table[1]]
