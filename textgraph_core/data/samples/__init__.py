"""The two sample sets: model-written and model-labelled, about no real events."""

from pathlib import Path

import regex

ENGLISH, CHINESE = "sample-news", "sample-chinese"
NAMES = {ENGLISH: "Sample news", CHINESE: "Sample news in Chinese"}
CREDIT = "Model-written and model-labelled for this app. The events are fictional."
# What a page shows until the user types or picks a text.
SENTENCES = {
    ENGLISH: "The club did not pay the bank, so its striker may be sold",
    CHINESE: "俱乐部没有还清银行贷款，主力球员可能被出售",
    "r8": "The bank did not raise its interest rate as oil prices fell",
}


def sample_file(sample_id: str) -> Path:
    return Path(__file__).with_name(f"{sample_id}.tsv")


def sample_for(text: str) -> str:
    """The sample whose language suits `text` better."""
    return CHINESE if regex.search(r"\p{Han}", text) else ENGLISH
