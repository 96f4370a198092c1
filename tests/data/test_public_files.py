import pytest

from textgraph_core import TextGraphError, load_dataset


@pytest.mark.parametrize(
    ("name", "documents", "labels", "text", "label"),
    [
        ("files/sms_spam_kaggle/spam.csv", 5572, 2, ["v2"], "v1"),
        ("files/sms_spam_uci/sms.tsv", 5574, 2, ["column 2"], "column 1"),
        ("files/ag_news/test.csv", 7600, 4, ["column 2", "column 3"], "column 1"),
        ("files/thucnews_titles/dev.txt", 10_000, 10, ["column 1"], "column 2"),
        ("files/tnews_jsonl/train_few_all.json", 1185, 15, ["sentence"], "label_desc"),
        ("files/tnews_jsonl/test.json", 1500, 0, ["sentence"], None),
        ("files/github_issues_jsonl/docs_issues_training.jsonl", 661, 2, ["text"], "answer"),
        ("files/github_issues_jsonl/docs_issues_eval.jsonl", 500, 2, ["text"], "answer"),
        ("files/sst5_fasttext/sst_train.txt", 8544, 5, ["text"], "label"),
        ("files/ajgt_arabic_xlsx/AJGT.xlsx", 1800, 2, ["Feed"], "Sentiment"),
        ("files/bbc_news.zip", 2225, 5, ["text"], "label"),
        ("benchmarks/20ng.csv.gz", 18_846, 20, ["text"], "label"),
    ],
)
def test_read_with_no_options(shared_data, name, documents, labels, text, label):
    dataset = load_dataset(shared_data / name)
    assert (len(dataset.frame), len(dataset.label_counts()), len(dataset.skipped)) == (
        documents,
        labels,
        0,
    )
    assert (dataset.info.text_columns, dataset.info.label_column) == (text, label)


def test_several_labels_a_row_are_pointed_out(shared_data):
    with pytest.raises(TextGraphError, match=r"of 15,404 rows have several labels \(736"):
        load_dataset(shared_data / "files/cooking_fasttext/cooking.stackexchange.txt")


USUAL = {"garden": 6, "kitchen": 6}
USUAL_CASES = """
    plain.csv plain.ods wide.csv long_header.xlsx two_cell_title.xlsx details_above.xlsx
    total_below.xlsx file_per_label textgcn class_names classlabel.parquet label_studio.json
    fasttext_quoted.txt at_sign.txt bang_separated.txt"""


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        *((name, USUAL) for name in USUAL_CASES.split()),
        ("chinese_header.csv", {"花园": 6, "厨房": 6}),
        ("header_is_label.csv", {"ham": 6, "spam": 6}),
        ("gbk_names.zip", {"好评": 6, "差评": 6}),
        ("parallel", {"0": 6, "1": 6}),
        ("label_space.label", {"HOME:garden": 6, "HOME:kitchen": 6}),
        ("one_hot.csv", {**USUAL, "travel": 2}),
    ],
)
def test_small_cases(shared_data, name, labels):
    assert load_dataset(shared_data / "cases" / name).label_counts() == labels


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (
            "multi_comma.tsv multi_bar.csv multi_intlist.csv fasttext_comma.txt fasttext_glued.txt",
            r"3 of 12 .*\(2 different",
        ),
        ("nearly_empty_label.csv", "could be the label: home_area,"),
        ("two_copies", "same texts twice"),
    ],
)
def test_small_cases_that_need_an_answer(shared_data, names, message):
    for name in names.split():
        with pytest.raises(TextGraphError, match=message):
            load_dataset(shared_data / "cases" / name)
