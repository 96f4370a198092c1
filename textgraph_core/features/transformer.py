"""A pretrained transformer, run over texts of any length."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from textgraph_core.arrays import Floats, Ints, offsets_of, places_of_runs, rank_within
from textgraph_core.errors import TextGraphError
from textgraph_core.features.gpu_cache import freeing
from textgraph_core.text.segmenting import Span
from textgraph_core.translation import Phrase

# A longer text is read in passages that overlap. Attention costs the square of their length.
PASSAGE, OVERLAP = 256, 16
BATCH_SUBWORDS = {"cpu": 1024, "cuda": 32_768, "mps": 4096}


@dataclass(frozen=True)
class Passages:
    """P passages with S subwords in all, counting those that mark a start or an end."""

    ids: list[list[int]]
    text: Ints  # (P,) which text each is from
    spans: Ints  # (S, 2) in that text; empty for a mark


class Transformer:
    def __init__(self, folder: Path, tuned: Mapping[str, Tensor]) -> None:
        """Only the architectures that `transformers` has itself: no model's own code is run."""
        from transformers import AutoModel, AutoTokenizer, logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        safely: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}
        try:
            self.tokenizer: Any = AutoTokenizer.from_pretrained(folder, **safely)
            # On passages this short, plain attention is a tenth faster than the fused kind.
            model, report = AutoModel.from_pretrained(
                folder,
                dtype=torch.float32,
                attn_implementation="eager",
                weights_only=True,
                output_loading_info=True,
                **safely,
            )
        except Exception as error:
            why: str = Phrase("it needs code of its own, which is never run")
            if "trust_remote_code" not in str(error):
                why = str(error).strip().splitlines()[0].rstrip(".")
            raise TextGraphError("The encoder cannot be loaded: {why!s}.", why=why) from error
        config = model.config
        self.model: nn.Module = (model.get_encoder() if config.is_encoder_decoder else model).eval()
        if lacking := [key for key in report["missing_keys"] if "pooler" not in key]:
            raise TextGraphError(
                "The encoder's files lack some weights, such as {lacking}.", lacking=lacking[0]
            )
        self.model.load_state_dict(tuned, strict=False)
        self.hidden: int = config.hidden_size
        self.depth: int = config.num_hidden_layers
        # RoBERTa keeps two positions for itself.
        self.passage = min(PASSAGE, getattr(config, "max_position_embeddings", 10**6) - 2)

    @property
    def device(self) -> torch.device:
        return next(self.model.parameters()).device

    def passages(self, texts: Sequence[str]) -> Passages:
        split = self.tokenizer(
            [text.encode(errors="replace").decode() for text in texts],
            truncation=True,
            max_length=self.passage,
            stride=min(OVERLAP, self.passage // 4),
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
            return_attention_mask=False,
            return_token_type_ids=False,
            split_special_tokens=True,  # a "[SEP]" in a user's text is text
        )
        spans = [span for passage in split["offset_mapping"] for span in passage]
        return Passages(
            split["input_ids"],
            np.array(split["overflow_to_sample_mapping"]),
            np.array(spans, np.int64).reshape(-1, 2),
        )

    def layers(self, ids: Sequence[Sequence[int]]) -> tuple[tuple[Tensor, ...], Tensor]:
        """The embeddings and each layer's states, (P, longest, hidden), and what is no padding."""
        padded = np.full((len(ids), max(map(len, ids))), self.tokenizer.pad_token_id or 0)
        real = np.arange(padded.shape[1]) < np.array([[len(one)] for one in ids])
        padded[real] = np.concatenate(ids)
        inputs, mask = (torch.from_numpy(array).to(self.device) for array in (padded, real))
        output = self.model(input_ids=inputs, attention_mask=mask, output_hidden_states=True)
        return output.hidden_states, mask

    @torch.inference_mode()
    def token_states(self, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> Floats:
        """(T, 2 · hidden) for each span, the mean of the subwords that it touches.

        A subword has the mean of the lower layers, which know the word, beside that of the upper
        ones, which know the sentence.
        """
        passages = self.passages(texts)
        lengths = np.array([len(ids) for ids in passages.ids])
        starts = offsets_of(lengths)
        states = np.empty((starts[-1], 2 * self.hidden), np.float32)
        device = self.device.type
        for batch in freeing(_by_length(lengths, BATCH_SUBWORDS[device]), device):
            layers, real = self.layers([passages.ids[place] for place in batch])
            middle = self.depth // 2 + 1
            halves = [torch.stack(half).mean(dim=0) for half in (layers[:middle], layers[middle:])]
            states[places_of_runs(starts, batch)] = torch.cat(halves, dim=2)[real].float().cpu()
        # All texts are laid end to end, so that one search finds every overlap.
        shifts = offsets_of(np.array([len(text) for text in texts]))
        ours = np.array([span for of_text in spans for span in of_text], np.int64).reshape(-1, 2)
        ours += np.repeat(shifts[:-1], [len(of_text) for of_text in spans])[:, None]
        theirs = passages.spans + np.repeat(shifts[passages.text], lengths)[:, None]
        return _means_of_overlaps(ours, theirs) @ states


def _by_length(lengths: Ints, budget: int) -> Iterator[Ints]:
    """Batches of passages that are about equally long, and so need little padding."""
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    while len(order):
        batch, order = np.split(order, [max(1, budget // lengths[order[0]])])
        yield batch


def _means_of_overlaps(ours: Ints, theirs: Ints) -> sparse.csr_array:
    """(T, S) for sorted spans that are apart, and any others. Each row sums to 1, or is empty."""
    first = np.searchsorted(ours[:, 1], theirs[:, 0], side="right")
    after = np.searchsorted(ours[:, 0], theirs[:, 1])
    counts = np.where(theirs[:, 0] < theirs[:, 1], after - first, 0)
    subword = np.repeat(np.arange(len(theirs)), counts)
    token = first[subword] + rank_within(subword)
    shares = 1 / np.bincount(token)[token]
    return sparse.csr_array((shares, (token, subword)), (len(ours), len(theirs)), dtype=np.float32)
