"""How fast texts are encoded, beside sentence-transformers, and the whole command on MR."""

import os
import subprocess
import sys
import tempfile
from unittest.mock import patch

from sentence_transformers import SentenceTransformer

from benchmarks import report
from textgraph_core.features import encoder, precision
from textgraph_core.features.known_encoders import checkpoint_of
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.vocabulary import Vocabulary

SETS = {"mr": ("english", 1500), "ohsumed": ("english", 150), "nsmc": ("multilingual", 1500)}
PRECISIONS = {"int8 and bfloat16": {"int8", "bfloat16"}, "bfloat16": {"bfloat16"}, "float32": set()}


def ours(name: str, texts: list[str], instructions: set[str]) -> float:
    """From raw texts to cached vectors, as on a processor with only these instructions."""

    def encode(some: list[str]) -> None:
        corpus = Corpus.from_texts(some)
        reader.read(Vocabulary.fit(corpus, 1).encode(corpus))

    with (
        tempfile.TemporaryDirectory() as home,
        patch.dict(os.environ, TEXTGRAPH_HOME=home),
        patch.object(precision, "instructions", lambda: instructions),
    ):
        encoder._loaded.clear()
        reader = encoder.Encoder.of(checkpoint_of(name))
        encode(["to warm up"])
        return report.seconds_of(lambda: encode(texts))


def theirs(name: str, texts: list[str]) -> float:
    checkpoint = checkpoint_of(name).fetched(lambda _: None)
    model = SentenceTransformer(checkpoint.name, revision=checkpoint.revision, device="cpu")
    model.encode(["to warm up"])
    return report.seconds_of(lambda: model.encode(texts))


def whole_command(data: str) -> float:
    command = [sys.executable, "-m", "textgraph_core.cli", "train", data, "--encoder", "auto"]
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "TEXTGRAPH_HOME": home}
        return report.seconds_of(lambda: subprocess.run(command, env=environment, check=True))


def main() -> None:
    folder, rows = report.parser(__doc__).parse_args().data, []
    for data, (name, count) in SETS.items():
        texts = report.dataset(data, folder).frame.text[:count].tolist()
        peer = theirs(name, texts)
        ratios = [
            f"{peer / ours(name, texts, needs):.1f} ×" if needs <= precision.instructions() else ""
            for needs in PRECISIONS.values()
        ]
        rows.append([f"{data}, {count:,} texts", f"{peer:.1f} s", *ratios])
    report.write_table("encoding", ["Texts", "sentence-transformers", *PRECISIONS], rows)
    seconds = whole_command(str(folder / "mr.csv.gz") if folder else "mr")
    row = ["`train mr --encoder auto`, with an empty cache", f"{seconds:.0f} s"]
    report.write_table("encoder-command", ["Command", "Time"], [row])


if __name__ == "__main__":
    main()
