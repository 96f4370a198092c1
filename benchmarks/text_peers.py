"""What a user might run in place of a graph model. Each returns its test accuracy."""

from math import ceil

import numpy as np
import pandas as pd
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from textgraph_core.data.dataset import Dataset
from textgraph_core.features.precision import has_bfloat16
from textgraph_core.trainers.fine_tuning import batches_by_length

DISTILBERT = "distilbert/distilbert-base-uncased"
RATE, LONGEST = 5e-5, 256
FEWEST_STEPS, STEPS_PER_LABEL = 60, 10  # it trains for whole epochs, until it has made as many


def _splits(dataset: Dataset) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Neither peer chooses anything, so they train on the validation rows too."""
    frame = dataset.frame
    return frame[frame.split.isin(["train", "validation"])], frame[frame.split == "test"]


def character_svm(dataset: Dataset) -> float:
    train, test = _splits(dataset)
    is_chinese = 2 * train.text.str.count("[\u4e00-\u9fff]").sum() > train.text.str.len().sum()
    longest = 2 if is_chinese else 4
    grams = TfidfVectorizer(analyzer="char", ngram_range=(1, longest), sublinear_tf=True)
    svm = make_pipeline(grams, LinearSVC(random_state=0)).fit(train.text, train.label)
    return float(svm.score(test.text, test.label))


def distilbert(dataset: Dataset) -> float:
    """All its layers, in batches of 32 of like length, with bfloat16 where the CPU has it."""
    train, test = _splits(dataset)
    targets, labels = pd.factorize(train.label)
    torch.manual_seed(0)
    tokenizer, rng = AutoTokenizer.from_pretrained(DISTILBERT), np.random.default_rng(0)
    model = AutoModelForSequenceClassification.from_pretrained(DISTILBERT, num_labels=len(labels))

    def logits(texts: pd.Series) -> torch.Tensor:
        inputs = tokenizer(
            texts.tolist(), padding=True, truncation=True, max_length=LONGEST, return_tensors="pt"
        )
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16("cpu")):
            return model(inputs.input_ids, inputs.attention_mask).logits.float()

    lengths = train.text.str.len().tolist()
    epochs = ceil(max(FEWEST_STEPS, STEPS_PER_LABEL * len(labels)) * 32 / len(train))
    batches = [batch for _ in range(epochs) for batch in batches_by_length(lengths, rng)]
    optimiser = torch.optim.AdamW(model.train().parameters(), RATE, fused=True)
    for step, batch in enumerate(batches):
        done = step / len(batches)
        optimiser.param_groups[0]["lr"] = RATE * min(10 * done + 0.01, (1 - done) / 0.9)
        answers = torch.from_numpy(targets[batch])
        torch.nn.functional.cross_entropy(logits(train.text.iloc[batch]), answers).backward()
        optimiser.step()
        optimiser.zero_grad()
    model.eval()
    with torch.no_grad():
        right = sum(
            (
                labels[logits(test.text.iloc[batch]).argmax(dim=1).numpy()]
                == test.label.iloc[batch]
            ).sum()
            for batch in batches_by_length(test.text.str.len().tolist(), rng)
        )
    return float(right / len(test))
