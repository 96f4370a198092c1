"""What an encoder or the multilingual vectors will cost, said before the job starts."""

from textgraph_core.data.dataset import Dataset
from textgraph_core.features.known_encoders import KNOWN_ENCODERS, KnownEncoder, known_encoder
from textgraph_core.features.precision import instructions
from textgraph_core.features.vector_sources import is_english
from textgraph_core.figures import duration
from textgraph_core.recipes.training import ModelSettings
from textgraph_core.text.corpus import Corpus
from textgraph_core.translation import sentences, tr
from textgraph_ui import cores, store

SAMPLED_TEXTS = 300
# Words a second on two cores, as in docs/results.md. Both known encoders have the same size.
WITH_INT8, WITHOUT_INT8, TRAINING = 8000, 2500, 9000
LOADING_SECONDS = 5


def cost_of(settings: ModelSettings, dataset: Dataset, device: str) -> str:
    if settings.vector_source == "multilingual":
        return sentences(
            tr("Word vectors for 50 languages."), _download(KNOWN_ENCODERS["multilingual"])
        )
    if not settings.encoder_name:
        return ""
    english, words = _sampled(dataset)
    if not (known := known_encoder(settings.encoder_name, english)):
        return ""
    encoding = words / (WITH_INT8 if "int8" in instructions() else WITHOUT_INT8)
    speed = (min(cores.ALL, 8) / 2) ** 0.7
    seconds = LOADING_SECONDS + (encoding + words / TRAINING) / speed
    likely = (
        tr("Training likely takes about {time}.", time=duration(seconds))
        if device == "cpu"
        else tr("Training likely takes under {time}.", time=duration(seconds))
    )
    tuning = tr("Fine-tuning adds several times that.") * bool(vars(settings)["tune_layers"])
    name = known.checkpoint.name.rpartition("/")[2]
    return sentences(tr("Encoder: {encoder}.", encoder=name), _download(known), likely, tuning)


def _download(known: KnownEncoder) -> str:
    if known.checkpoint.find():
        return tr("Its {megabytes} MB are already downloaded.", megabytes=known.megabytes)
    return tr("It downloads {megabytes} MB, once.", megabytes=known.megabytes)


@store.cached(4)
def _sampled(dataset: Dataset) -> tuple[bool, float]:
    """Whether it is English, and about how many words it has."""
    texts = dataset.frame.text
    sample = Corpus.from_texts(texts.iloc[:: 1 + len(texts) // SAMPLED_TEXTS].tolist())
    return is_english(sample), float(sample.lengths.mean()) * len(texts)
