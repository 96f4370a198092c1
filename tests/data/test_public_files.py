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
