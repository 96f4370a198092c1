"""One classifier as a folder of JSON, Parquet and safetensors."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd
import torch
from safetensors import torch as torch_tensors
from torch import Tensor

from textgraph_core.features.encoder import Encoder
from textgraph_core.features.vector_sources import minilm_vectors
from textgraph_core.features.vectors import TABLE, WordVectors
from textgraph_core.models import entry_of
from textgraph_core.models.base import Shape
from textgraph_core.models.classifier import Classifier
from textgraph_core.models.stored_state import exported, restore
from textgraph_core.runs import migrations
from textgraph_core.runs.records import FORMAT, MemberInfo
from textgraph_core.storage import write_record
from textgraph_core.text.vocabulary import Vocabulary

HALF_PRECISION_FROM = 100_000  # entries
CENTRES = "class_centres"
FOLDS, TUNED = "folds.parquet", "encoder.safetensors"


def as_stored(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """Large matrices in half precision. Runs are scored after this rounding, not before."""

    def stored(tensor: Tensor) -> Tensor:
        large = tensor.dtype == torch.float32 and tensor.numel() >= HALF_PRECISION_FROM
        fits = large and bool(tensor.abs().max() < torch.finfo(torch.float16).max)
        return (tensor.half() if fits else tensor).contiguous()

    return {name: stored(tensor) for name, tensor in tensors.items()}


def save_classifier(classifier: Classifier, folder: Path) -> None:
    folder.mkdir(parents=True)
    model, vocabulary, vectors = classifier.model, classifier.vocabulary, classifier.vectors
    encoder = classifier.encoder
    info = MemberInfo(
        format=FORMAT,
        model=classifier.name,
        settings=asdict(model.settings),
        labels=classifier.labels,
        trained_labels=model.shape.labels,
        training_documents=vocabulary.documents,
        temperature=classifier.temperature,
        calibrated=classifier.is_calibrated,
        vector_source=vectors.source if vectors else None,
        vector_pieces=bool(vectors and vectors.pieces),
        splitter=classifier.splitter,
        piece_weight=vocabulary.piece_weight,
        encoder=encoder.checkpoint if encoder else None,
        encoder_width=encoder.width if encoder else 0,
    )
    write_record(folder / "model.json", info)
    tensors = as_stored(exported(model))
    if classifier.centres is not None:
        tensors[CENTRES] = classifier.centres
    (folder / "weights.safetensors").write_bytes(torch_tensors.save(tensors))
    entries = [*vocabulary.words, *vocabulary.pieces]
    words = pd.DataFrame({"word": entries, "documents": vocabulary.document_frequency})
    words["is_piece"] = words.index >= len(vocabulary.words)
    words.to_parquet(folder / "vocabulary.parquet", compression="zstd")
    if classifier.fold_logits is not None:
        classifier.fold_logits.rename(columns=str).to_parquet(folder / FOLDS, index=True)
    if vectors:
        vectors.save(folder)
    if encoder and encoder.tuned:
        (folder / TUNED).write_bytes(torch_tensors.save(encoder.tuned))


def load_classifier(folder: Path) -> Classifier:
    info = MemberInfo.model_validate_json((folder / "model.json").read_bytes())
    words = pd.read_parquet(folder / "vocabulary.parquet")
    entries, whole = words.word.tolist(), len(words) - sum(words.get("is_piece", []))
    vocabulary = Vocabulary(
        entries[:whole],
        words.documents.to_numpy(),
        info.training_documents,
        entries[whole:],
        info.piece_weight,
    )
    vectors = encoder = None
    if info.encoder:
        tuned = (
            torch_tensors.load((folder / TUNED).read_bytes()) if (folder / TUNED).exists() else {}
        )
        encoder = Encoder(info.encoder, info.encoder_width, tuned)
    if info.vector_source == "minilm" and not (folder / TABLE).exists():
        vectors = minilm_vectors()  # a shipped run has no copy of its own
    elif info.vector_source:
        vectors = WordVectors.load(folder, info.vector_source, pieces=info.vector_pieces)
    settings = info.settings
    tensors = torch_tensors.load((folder / "weights.safetensors").read_bytes())
    if info.format < FORMAT:
        settings = migrations.upgraded_settings(info.model, settings)
        tensors = migrations.upgraded_tensors(info.model, tensors)
    entry = entry_of(info.model)
    width = vectors.width if vectors else info.encoder_width
    shape = Shape(len(vocabulary), info.trained_labels, width, bool(vocabulary.pieces))
    with torch.random.fork_rng([]):  # the random start must not use up the caller's numbers
        model = entry.model_class()(entry.settings.create(settings), shape)
    restore(model.eval().requires_grad_(False), tensors)
    centres = tensors.get(CENTRES)
    # A record that does not say was calibrated exactly if it has a temperature and no added label.
    implied = info.temperature != 1 and centres is None
    return Classifier(
        info.model,
        model,
        info.labels,
        vocabulary,
        vectors,
        info.temperature,
        centres,
        is_calibrated=implied if info.calibrated is None else info.calibrated,
        fold_logits=pd.read_parquet(folder / FOLDS) if (folder / FOLDS).exists() else None,
        splitter=info.splitter,
        encoder=encoder,
    )
