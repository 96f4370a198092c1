"""Dependency parses of English and Chinese by spaCy, carried over to our own tokens."""

import threading
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import metadata
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from textgraph_core.errors import TextGraphError
from textgraph_core.text.cache import Cache, key_of
from textgraph_core.text.tokens import USUAL, Splitter, Token

ENGLISH, CHINESE = "en_core_web_sm", "zh_core_web_sm"
SPACY = "spacy>=3.8,<3.9"
# A run's weights and the cache go by a relation's place here, so add new ones at the end.
# "part" is ours: it joins the words that spaCy takes for one, such as the u and s of U.S.
RELATIONS = tuple(
    """dep part acl acomp advcl advcl:loc advmod advmod:dvp advmod:loc advmod:rcomp agent amod
    amod:ordmod appos attr aux aux:asp aux:ba aux:modal aux:prtmod auxpass case cc ccomp compound
    compound:nn compound:vc conj cop csubj csubjpass dative det discourse dobj etc expl intj mark
    mark:clf meta name neg nmod nmod:assmod nmod:poss nmod:prep nmod:range nmod:tmod nmod:topic
    npadvmod nsubj nsubj:xsubj nsubjpass nummod oprd parataxis parataxis:prnmod pcomp pobj poss
    preconj predet prep prt punct quantmod relcl xcomp""".split()  # noqa: SIM905
)
NO_HEAD = -1  # for the root of a sentence
# For each token: its head's place in the text, and its relation's place in RELATIONS.
ARC = np.dtype([("head", "<i4"), ("relation", "u1")])
Parse = NDArray[np.void]
CACHE = Cache("parses", most_bytes=200 * 10**6)

_RELATION_IDS = {name: place for place, name in enumerate(RELATIONS)}
_HAN_LETTER, _LATIN_WORD = regex.compile(r"\p{Han}"), regex.compile(r"\p{Latin}+")
_OTHER_LETTER = regex.compile(r"[\p{L}--\p{Han}--\p{Latin}]", regex.VERSION1)
# The parser needs about 10 kB for each character, so a long text goes in pieces. They end with a
# sentence if they can, or else with a word.
_PIECE = regex.compile(r"(?s).{1,5000}(?:\Z|[.!?]\s|[。！？\n])|.{1,5000}\s|.{1,5000}")
_PARSING = threading.Lock()  # the app's tabs share one parser


def parser_for(text: str) -> str:
    is_chinese = len(_HAN_LETTER.findall(text)) > len(_LATIN_WORD.findall(text))
    return CHINESE if is_chinese else ENGLISH


def is_parseable(text: str) -> bool:
    """False for a text that is plainly neither English nor Chinese, going by its script."""
    return 3 * len(_OTHER_LETTER.findall(text)) <= len(text)


def parser_version(parser: str) -> str:
    try:
        metadata.version("spacy")
        return metadata.version(parser)
    except metadata.PackageNotFoundError:
        raise TextGraphError(
            'The dependency graph needs spaCy and its parser. Run `pip install "{spacy}"`, then '
            "`python -m spacy download {parser}`.",
            spacy=SPACY,
            parser=parser,
        ) from None


def parse(texts: Sequence[str], splitter: Splitter = USUAL) -> list[Parse]:
    """An array of ARC for each text, from the cache where it can be."""
    parsers = [parser_for(text) for text in texts]
    keys = [
        key_of(parser, _installed_version(parser), splitter.fingerprint, text)
        for text, parser in zip(texts, parsers, strict=True)
    ]
    found = CACHE.read(keys)
    for parser in set(parsers):
        wanted = zip(keys, texts, parsers, strict=True)
        new = {key: text for key, text, its in wanted if its == parser and key not in found}
        if new:
            with _PARSING:
                parsed = dict(zip(new, _parse(list(new.values()), parser, splitter), strict=True))
            CACHE.write(parsed)
            found |= parsed
    return [np.frombuffer(found[key], ARC) for key in keys]


_installed_version = cache(parser_version)


@cache
def _pipeline(parser: str) -> Any:
    import spacy

    return spacy.load(parser, exclude=["tagger", "senter", "attribute_ruler", "lemmatizer", "ner"])


def _parse(texts: list[str], parser: str, splitter: Splitter) -> Iterator[bytes]:
    from spacy.tokens import Doc

    pipeline = _pipeline(parser)
    # (the text's number, its words as spaCy splits them) for each piece. spaCy also makes tokens of
    # line breaks and double spaces, which mislead its parser.
    pieces = [
        (
            number,
            [_spanned(t, piece.start()) for t in pipeline.make_doc(piece[0]) if not t.is_space],
        )
        for number, text in enumerate(texts)
        for piece in _PIECE.finditer(text)
    ]
    unparsed = (Doc(pipeline.vocab, [token.word for token in words]) for _, words in pieces)
    ours = [splitter.tokenize(text) for text in texts]
    arcs = [np.array([(NO_HEAD, 0)] * len(tokens), ARC) for tokens in ours]
    for (number, theirs), tree in zip(pieces, pipeline.pipe(unparsed, batch_size=64), strict=True):
        for place, head, relation in _arcs(ours[number], theirs, tree):
            arcs[number][place] = (head, _RELATION_IDS.get(relation, 0))
    return (of_text.tobytes() for of_text in arcs)


def _spanned(token: Any, shift: int) -> Token:
    return Token(token.text, shift + token.idx, shift + token.idx + len(token))


def _arcs(ours: list[Token], theirs: list[Token], tree: Any) -> Iterator[tuple[int, int, str]]:
    """(place, head's place, relation) among our tokens, from spaCy's `tree` over `theirs`.

    One of our tokens may cover several of spaCy's, as "isn't" does, or several of ours one of its.
    Punctuation has no token of ours, so its dependents go to the next word up.
    """
    covered = [  # for each of spaCy's tokens, the places of ours that overlap it
        range(
            bisect_right(ours, token.start, key=lambda own: own.end),
            bisect_right(ours, token.end - 1, key=lambda own: own.start),
        )
        for token in theirs
    ]
    placed: set[int] = set()
    # Nearest to the root first, so that no word ends up under one of its own dependents.
    for token in sorted(tree, key=lambda token: sum(1 for _ in token.ancestors)):
        places = covered[token.i]
        new = [place for place in places if place not in placed]
        if not new:
            continue
        main = next((place for place in places if place in placed), new[0])
        above = next((covered[up.i][0] for up in token.ancestors if covered[up.i]), NO_HEAD)
        for place in new:
            yield (place, above, token.dep_) if place == main else (place, main, "part")
        placed.update(new)
