"""Stratified splits that depend on the texts alone: not on row order, a seed or a library."""

import hashlib
import re
import string
import unicodedata

import pandas as pd
import regex

TEST_SHARE = 0.2
VALIDATION_SHARE = 0.1  # of what is left for training
SHORT_TEXT = 200  # bytes
_BETWEEN = regex.compile(r"[\p{P}\p{Z}\p{Sm}\p{Sc}\p{Sk}\s]+")
_ASCII_BETWEEN = (string.punctuation + string.whitespace).encode()
_DIGITS = re.compile(r"[0-9]+")

SPLIT_NAMES = {
    **dict.fromkeys(["train", "training", "训练", "训练集"], "train"),
    **dict.fromkeys(["validation", "valid", "val", "dev", "验证", "验证集"], "validation"),
    **dict.fromkeys(["test", "testing", "eval", "evaluation", "holdout", "测试", "测试集"], "test"),
}


def split_in_name(name: str) -> str | None:
    """The split that a file, folder or sheet is named after: "sst_dev.txt" is validation."""
    splits = {SPLIT_NAMES.get(word) for word in re.findall(r"[^\W\d_]+", name.lower())} - {None}
    return splits.pop() if len(splits) == 1 else None


def copy_keys(texts: pd.Series) -> pd.Series:
    """One key for all texts with the same words, whatever their case, spacing and punctuation."""

    def key(text: str) -> str:
        # A tokenised copy has spaces inside words too, as in "do n't" and in Chinese.
        if text.isascii():
            letters = text.lower().encode().translate(None, _ASCII_BETWEEN)
        else:
            letters = _BETWEEN.sub("", unicodedata.normalize("NFKC", text).lower()).encode()
        # A text of signs alone is only like itself, and in a short one 1.5 is not 15.
        numbers = " ".join(_DIGITS.findall(text)) if len(letters) < SHORT_TEXT else ""
        numbers = numbers if letters else " ".join(text.split())
        return hashlib.sha256(letters + numbers.encode()).hexdigest()[:20]

    return texts.map(key)


def _draw_keys(texts: pd.Series) -> pd.Series:
    """One key for all copies of a text. Its order decides the split, so it must never change."""

    def key(text: str) -> int:
        plain = " ".join(unicodedata.normalize("NFC", text).lower().split())
        return int(hashlib.sha256(plain.encode()).hexdigest()[:15], 16)

    return texts.map(key).groupby(copy_keys(texts)).transform("min")


def complete_split(frame: pd.DataFrame, *, with_test: bool = True) -> pd.Series:
    """Each row's split. Given ones stand; a missing test or validation part comes out of train."""
    split = frame.split.mask(frame.label == "", "unlabelled")
    wanted = {"test": TEST_SHARE} if with_test else {}
    keys = _draw_keys(frame.text)
    for name, share in {**wanted, "validation": VALIDATION_SHARE}.items():
        if not (split == name).any():
            # A text that the file already puts in another part must not enter a third one.
            elsewhere = keys[split.isin(["validation", "test"])]
            train = split == "train"
            chosen = _held_out(keys[train & ~keys.isin(elsewhere)], frame.label, share)
            split = split.mask(train & keys.isin(chosen), name)
    return split


def fold_numbers(frame: pd.DataFrame, folds: int) -> pd.Series:
    """Each row's fold, by label in turn. Copies share a fold, or they would vouch for each other.

    A row gets -1, for none, if its fold would leave a label with nothing to be learned from.
    """
    keys = _draw_keys(frame.text)
    in_turn = frame.assign(key=keys).sort_values(["label", "key"]).key.drop_duplicates()
    numbers = keys.map({key: place % folds for place, key in enumerate(in_turn)})
    alone = numbers.groupby(frame.label).transform("nunique") == 1
    return numbers.mask(keys.isin(keys[alone]), -1)


def _held_out(keys: pd.Series, labels: pd.Series, share: float) -> pd.Index:
    """The keys of about `share` of each label's texts. Every label keeps a text for training."""
    pairs = pd.DataFrame({"key": keys, "label": labels[keys.index]}).drop_duplicates()
    pairs = pairs.sort_values(["key", "label"])
    anchors = pairs.drop_duplicates("label", keep="last").key
    texts = pairs.drop_duplicates("key")
    by_label = texts.groupby("label")
    wanted = by_label.size() * share
    quotas = (wanted + 0.5) // 1
    if quotas.sum() < wanted.sum() / 2:  # many small labels, each rounded to none: they take turns
        so_far = (wanted.cumsum() + 1e-9) // 1
        quotas = so_far - so_far.shift(fill_value=0)
    quota = quotas[texts.label].to_numpy()
    return pd.Index(texts.key[(by_label.cumcount() < quota) & ~texts.key.isin(anchors)])
