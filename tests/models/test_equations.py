"""Each model against a plain dense transcription of its equations: outputs and gradients.

The references take nothing from the builders or layers: only the parameters, words and vectors.
"""

from collections import Counter
from itertools import pairwise, permutations

import numpy as np
import pytest
import torch
from torch.nn import functional as F

from textgraph_core.models import entry_of
from textgraph_core.models.base import Shape, TrainingData
from textgraph_core.models.steps import recording
from textgraph_core.text.corpus import Corpus
from textgraph_core.text.statistics import unit_rows
from textgraph_core.text.vocabulary import Vocabulary

TRAIN = ["a b c a b d", "c d e c d", "e a b e", "f", "b a f c"]
TARGETS = np.array([0, 1, 2, 0, 1])
UNLABELLED = ["d e a new"]
TEXTS = [text.split() for text in (*TRAIN, *UNLABELLED)]
CORPUS = Corpus.from_texts([*TRAIN, *UNLABELLED])
VOCABULARY = Vocabulary.fit(CORPUS.take(np.arange(5)), 1)
VECTORS = unit_rows(np.random.default_rng(0).normal(size=(len(CORPUS.words), 5))).astype(np.float32)
DOCUMENTS = VOCABULARY.encode(CORPUS, VECTORS)
KNOWN = VOCABULARY.words
N, L = len(KNOWN), 3


def idf(word):
    return 1 + np.log(6 / (1 + sum(word in text.split() for text in TRAIN)))


def tfidf(model, words, only=None):
    weights = {
        word: count / (count + 1.5) * idf(word) / (words.index(word) + 10) ** 0.3
        if model.settings.emphasis
        else (1 + np.log(count)) * idf(word)
        for word, count in Counter(words).items()
        if only is None or word in only
    }
    return {
        word: weight / np.linalg.norm(list(weights.values())) for word, weight in weights.items()
    }


def tensor(values):
    return torch.tensor(np.array(values), dtype=torch.float32)


def vector(word):
    return VECTORS[CORPUS.words.index(word)]


def own_row(table, word):
    return table.weight[KNOWN.index(word)] if word in KNOWN else torch.zeros(table.weight.shape[1])


def embed(model, words):
    x = model.word_input.project(5 * tensor([vector(word) for word in words]))
    return (
        x + torch.stack([own_row(model.word_input.own, word) for word in words])
        if model.word_input.own
        else x
    )


def last(layer, s):
    return layer.weight @ s + layer.bias


def messages(model, h):
    """What each node sends to the words after it, and to those before."""
    if not model.settings.directed:
        return h, h
    along, against = model.aggregate.sides.weight.chunk(2)
    return h + h @ along.T, h + h @ against.T


def symmetric(adjacency):
    scale = adjacency.sum(dim=1).clamp(min=1e-12) ** -0.5
    return scale[:, None] * adjacency * scale


def near(words, window):
    return tensor([[0 < abs(i - j) < window for j in range(len(words))] for i in range(len(words))])


def textlevel(model, words):
    settings, r = model.settings, embed(model, words)
    seen = Counter(
        (a, b)
        for text in TEXTS[:5]
        for i, a in enumerate(text)
        for j, b in enumerate(text)
        if abs(i - j) < settings.window
    )
    own = sorted(pair for pair, count in seen.items() if count >= 2)
    weights = 1 + settings.pair_speed * model.pair_weights.change.weight[:, 0]
    assert len(weights) == len(own) + 1
    updated = []
    for n, word in enumerate(words):
        senders = [a for a in range(len(words)) if abs(a - n) < settings.window]
        rows = [own.index((words[a], word)) + 1 if (words[a], word) in own else 0 for a in senders]
        sent = [r[a] if a == n else messages(model, r)[a > n][a] for a in senders]
        inbox = weights[rows, None] * torch.stack(sent)
        received = inbox.amax(dim=0) if settings.combine == "max" else inbox.mean(dim=0)
        gate = torch.sigmoid(own_row(model.gate, word) + settings.gate_start)
        updated.append((1 - gate) * received + gate * r[n])
    if settings.readout == "sum":
        return last(model.classify, torch.stack(updated).sum(dim=0).relu()), 0
    total = tensor([tfidf(model, words)[word] / words.count(word) for word in words]) @ torch.stack(
        updated
    )
    return last(model.classify, F.layer_norm(total, total.shape)), 0


def texting(model, tokens):
    words, d = list(dict.fromkeys(tokens)), model.settings.width
    occurs = tensor([[token == word for word in words] for token in tokens])
    # earlier[i, j] is 1 where j stands shortly before i. A pair may stand both ways round.
    earlier = (occurs.T @ near(tokens, 3).tril() @ occurs > 0).float().fill_diagonal_(0)
    links = earlier + earlier.T
    scale = (links if model.settings.directed else links.sign()).sum(dim=1).clamp(min=1) ** -0.5
    earlier = scale[:, None] * (earlier if model.settings.directed else links.sign().tril()) * scale
    (w_z, u_z), (w_r, u_r) = (half.T.split(d) for half in model.gates.weight.split(d))
    (b_z, b_r), (w_h, u_h) = model.gates.bias.split(d), model.candidate.weight.T.split(d)
    h = torch.tanh(embed(model, words))
    for _ in range(2):
        along, against = messages(model, h)
        a = earlier @ along + earlier.T @ against
        z, r = torch.sigmoid(a @ w_z + h @ u_z + b_z), torch.sigmoid(a @ w_r + h @ u_r + b_r)
        h = z * torch.tanh(a @ w_h + (r * h) @ u_h + model.candidate.bias) + (1 - z) * h
    g = torch.sigmoid(model.attention(h)) * torch.tanh(model.emit(h))
    if model.settings.readout == "mean":
        return last(model.classify, g.mean(dim=0) + g.amax(dim=0)), 0
    weights = tensor([tfidf(model, tokens)[word] for word in words])
    return last(model.classify, F.layer_norm(weights @ g + g.amax(dim=0), (d,))), 0


def window_gcn(model, words):
    adjacency = near(words, 3) if len(words) > 1 else torch.ones(1, 1)
    h = (symmetric(adjacency) @ model.first(embed(model, words))).relu()
    logits = (symmetric(adjacency) @ h @ model.second.weight.T).mean(dim=0) + model.second.bias
    if model.settings.readout == "tfidf":
        shares = tensor([tfidf(model, words)[word] / words.count(word) for word in words])
        logits = last(model.second, F.layer_norm(shares @ symmetric(adjacency) @ h, h.shape[1:]))
    laplacian = torch.diag(adjacency.sum(dim=1)) - adjacency
    return logits, model.settings.smoothness * torch.trace(h.T @ laplacian @ h) / len(TEXTS)


def knn_sgc(model, tokens):
    words = list(dict.fromkeys(tokens))
    cosines = tensor([[vector(a) @ vector(b) for b in words] for a in words])
    linked = torch.zeros_like(cosines)
    for i, row in enumerate(cosines):
        for j in row.argsort(descending=True)[1:3]:
            linked[i, j] = linked[j, i] = 1
    if model.settings.loops or len(words) == 1:
        linked += torch.eye(len(words))
    h = tensor([tfidf(model, tokens)[word] for word in words])[:, None] * embed(model, words)
    degree = linked.sum(dim=1)
    alpha = h.norm(dim=1) / (linked @ h.norm(dim=1) / degree)
    received = (linked * cosines.clamp(min=0) * alpha) @ h / degree[:, None].sqrt()
    return model.classify(received.sum(dim=0)), 0


def bag(model, words):
    weights = tfidf(model, words, only=KNOWN)
    return tensor([weights.get(word, 0) for word in KNOWN])


def pdgcn(model, words):
    settings = model.settings
    counts = tensor(
        [
            [
                sum(word in text for text, y in zip(TEXTS, TARGETS, strict=False) if y == label)
                for label in range(L)
            ]
            for word in KNOWN
        ]
    )
    p = (counts + settings.smoothing * counts.sum(dim=0) / counts.sum()) * (
        counts.sum(dim=1, keepdim=True) > 0
    )
    q = F.normalize(torch.cat([p, torch.eye(L)]))
    adjacency = symmetric(q @ q.T) if settings.edges == "real" else torch.eye(N + L)
    t = torch.eye(N + L) @ model.XW1.W
    t = (adjacency @ t + t).relu() @ model.W2
    h_w, h_y = (adjacency @ t + t).split([N, L])
    scores = (settings.score_scale or 0.6 * L) * h_w @ (h_y - h_y.mean(dim=0)).T
    g = bag(model, words) if settings.weighting == "tfidf" else bag(model, words).sign()
    ridge = settings.shrinkage * scores.square().sum() / sum(map(len, TEXTS[:5]))
    return g @ scores, (
        settings.orthogonality * F.mse_loss(h_y @ h_y.T, torch.eye(L)) + ridge
    ) / len(TEXTS)


def positive_pmi(pairs):
    ratio = pairs * pairs.sum() / torch.outer(pairs.sum(0), pairs.sum(0))
    return ratio.log().nan_to_num(0, 0, 0).fill_diagonal_(0).clamp(min=0)


def pmi_edges(settings):
    pairs = torch.zeros(N, N)
    for text in TEXTS:
        for i, j in permutations([place for place, word in enumerate(text) if word in KNOWN], 2):
            pairs[KNOWN.index(text[i]), KNOWN.index(text[j])] += 1
    pmi = positive_pmi(pairs)
    return settings.pmi_weight * pmi * (pmi > settings.min_pmi)


def corpus_layer(model, graph, word_word, speed=1, from_vectors=0):
    """Â, and ReLU(ÂXW₀)."""
    settings, size = model.settings, len(TEXTS)
    bags = torch.stack([bag(model, text) for text in TEXTS])
    adjacency = torch.eye(N + size)
    adjacency[:N, :N] += word_word
    raw = tensor([[text.count(word) * (idf(word) - 1) for word in KNOWN] for text in TEXTS])
    edges = settings.document_weight * bags if settings.document_weight else raw
    adjacency[N:, :N], adjacency[:N, N:] = edges, edges.T
    degree = adjacency.sum(dim=1)[:N, None]
    first = (
        speed * (degree / degree.mean()) ** settings.degree_power * graph.of_words + from_vectors
    )
    adjacency = symmetric(adjacency) + settings.residual * torch.eye(N + size)
    if settings.document_input == "words":
        return adjacency, (adjacency @ torch.cat([torch.eye(N), bags]) @ first).relu()
    without_own_row = adjacency - torch.diag(adjacency.diag() * (torch.arange(N + size) >= N))
    return adjacency, (without_own_row @ torch.cat([first, graph.of_documents])).relu()


def textgcn(model, words):
    adjacency, hidden = corpus_layer(model, model.graph, pmi_edges(model.settings))
    return model.second(adjacency @ hidden)[N + TEXTS.index(words)], 0


def tensorgcn(model, words):
    settings = model.settings
    vectors = tensor([vector(word) if word else np.zeros(5) for word in KNOWN])
    cosines = (vectors @ vectors.T).fill_diagonal_(-1)
    cosines[0], cosines[:, 0] = -1, -1
    picked = cosines >= cosines.topk(settings.similar_words).values[:, -1:]
    meaning = settings.meaning_weight * (picked | picked.T) * cosines.clamp(min=0)
    layers = [
        corpus_layer(
            model,
            graph,
            edges,
            settings.word_speed,
            settings.vector_length * vectors @ graph.of_vectors,
        )
        for graph, edges in zip(model.graphs, (pmi_edges(settings), meaning, 0), strict=True)
    ]
    w = model.among.weight.T
    w = torch.eye(4) / 2 + 0.1 * w if settings.gentle_start else w
    rows = [
        adjacency @ sum(other @ w for _, other in layers if other is not own).relu()
        for adjacency, own in layers
    ]
    return model.second(torch.cat(rows, dim=1))[N + TEXTS.index(words)], 0


def by_tfidf(model, words, states):
    return tensor([tfidf(model, words)[word] / words.count(word) for word in words]) @ states


def classified(model, s):
    is_tuned = model.settings.readout == "tfidf"
    return last(model.classify, F.layer_norm(s, s.shape) if is_tuned else s), 0


def cnn(model, words):
    x, parts = embed(model, words), []
    for width, slots in zip((3, 4, 5), model.convolve.slots, strict=True):
        kernel = slots.weight.unflatten(0, (width, -1)).permute(1, 2, 0)
        parts.append(F.conv1d(F.pad(x.T, ((width - 1) // 2, width // 2)), kernel).T)
    f = (torch.cat(parts, dim=1) + model.convolve.bias).relu()
    summed = by_tfidf(model, words, f) if model.settings.readout == "tfidf" else 0
    return classified(model, f.amax(dim=0) + summed)


def lstm(model, words):
    x, parts = embed(model, words), []
    for cell, backwards in zip(model.cells, (False, True), strict=False):
        h = memory = torch.zeros(model.settings.memory)
        states = {}
        for t in sorted(range(len(words)), reverse=backwards):
            gates = cell.weight_ih_l0 @ x[t] + cell.weight_hh_l0 @ h
            i, f, g, o = (gates + cell.bias_ih_l0 + cell.bias_hh_l0).chunk(4)
            memory = f.sigmoid() * memory + i.sigmoid() * g.tanh()
            h = states[t] = o.sigmoid() * memory.tanh()
        in_order = torch.stack([states[t] for t in range(len(words))])
        parts.append(h + by_tfidf(model, words, in_order) * (model.settings.readout == "tfidf"))
    return classified(model, torch.cat(parts))


def fasttext(model, words):
    seen = Counter(pair for text in TEXTS[:5] for pair in pairwise(text))
    own = sorted(pair for pair, count in seen.items() if count >= 2)
    bigrams = [model.bigrams.table.weight[own.index(p)] for p in pairwise(words) if p in own]
    return classified(model, (embed(model, words).sum(dim=0) + sum(bigrams)) / len(words))


def transformer(model, words):
    settings, place = model.settings, torch.arange(len(words))
    angles = (place % settings.passage)[:, None] / torch.tensor([1, 100])
    codes = torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)
    h = embed(model, words) + settings.position_scale * codes
    apart = place[:, None] // settings.passage != place // settings.passage
    for attention, feed_forward in zip(model.attentions, model.feed_forwards, strict=True):
        q, k, v = attention.project(F.layer_norm(h, (4,))).chunk(3, dim=1)
        heads = [
            (q[:, at] @ k[:, at].T / 2**0.5).masked_fill(apart, -torch.inf).softmax(dim=1)
            @ v[:, at]
            for at in (slice(0, 2), slice(2, 4))
        ]
        h = h + attention.join(torch.cat(heads, dim=1))
        h = h + feed_forward(F.layer_norm(h, (4,)))
    s = by_tfidf(model, words, h) if settings.readout == "tfidf" else h.mean(dim=0)
    return classified(model, s)


NO_PARSES = {"parses": "off", "similar_words": 2, "min_pmi": 0.1}
CASES = [
    ("textlevel", textlevel, False, {}),
    ("textlevel", textlevel, True, {}),
    ("textlevel", textlevel, False, {"combine": "mean"}),
    ("textlevel", textlevel, False, {"directed": True}),
    ("texting", texting, False, {}),
    ("texting", texting, False, {"directed": True}),
    ("texting", texting, False, {"emphasis": False}),
    ("texting", texting, True, {}),
    ("window-gcn", window_gcn, False, {}),
    ("window-gcn", window_gcn, True, {}),
    ("knn-sgc", knn_sgc, False, {"k": 2}),
    ("knn-sgc", knn_sgc, True, {"k": 2}),
    ("pdgcn", pdgcn, False, {}),
    ("pdgcn", pdgcn, True, {}),
    ("pdgcn", pdgcn, True, {"edges": "none"}),
    ("textgcn", textgcn, False, {"min_pmi": 0.1}),
    ("textgcn", textgcn, True, {}),
    ("tensorgcn", tensorgcn, False, {**NO_PARSES, "word_speed": 2.0}),
    ("tensorgcn", tensorgcn, True, NO_PARSES),
    *(("cnn", cnn, paper, {"filters": 3}) for paper in (False, True)),
    *(("lstm", lstm, paper, {"memory": 3}) for paper in (False, True)),
    ("fasttext", fasttext, True, {"vectors": "auto"}),
    ("transformer", transformer, False, {"heads": 2, "passage": 4}),
    ("transformer", transformer, True, {"heads": 2}),
]


def prepared(name, paper, settings):
    entry = entry_of(name)
    quiet = {
        setting: 0.0
        for setting, option in entry.settings.options().items()
        if setting.endswith("dropout") and isinstance(option.default, float)
    }
    torch.manual_seed(0)
    chosen = entry.settings.create({"width": 4, **quiet, **settings}, paper=paper)
    model = entry.model_class()(chosen, Shape(N, L, 5))
    model.prepare(
        TrainingData(DOCUMENTS.take(np.arange(5)), TARGETS, DOCUMENTS.take(np.array([5])))
    )
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    return model


@pytest.mark.parametrize(("name", "reference", "paper", "settings"), CASES)
def test_output_and_gradients_match_the_equations(name, reference, paper, settings):
    model = prepared(name, paper, settings)
    batch, probe = model.batch(DOCUMENTS), torch.randn(len(TEXTS), L)

    def gradients(logits, penalty):
        found = torch.autograd.grad(
            (logits * probe).sum() + penalty, list(model.parameters()), allow_unused=True
        )
        return [None if gradient is None else gradient.to_dense() for gradient in found]

    output = model.train()(batch)
    logits, penalties = zip(*(reference(model, words) for words in TEXTS), strict=True)
    expected = torch.stack(logits)
    torch.testing.assert_close(output.logits, expected, atol=1e-4, rtol=1e-4)
    torch.testing.assert_close(
        gradients(output.logits, output.penalty),
        gradients(expected, sum(penalties)),
        atol=2e-4,
        rtol=1e-3,
    )
    with torch.no_grad():
        model.eval().settle()
        torch.testing.assert_close(model(batch).logits, expected, atol=1e-4, rtol=1e-4)


def test_pdgcn_names_the_papers_matrices():
    model = prepared("pdgcn", True, {"d": 2})
    with recording() as steps:
        logits = model.train()(model.batch(DOCUMENTS)).logits
    values = {step.formula.partition(" ")[0]: step.value for step in steps}
    h_w, h_y = values["H_W"].computed(), values["H_Y"].computed()
    assert (h_w.shape, h_y.shape) == ((N, 2 * L), (L, 2 * L))
    g = torch.stack([bag(model, words).sign() for words in TEXTS])
    torch.testing.assert_close(logits.softmax(dim=1), (g @ h_w @ h_y.T).softmax(dim=1))


def test_the_baselines_plain_features_are_scikit_learns(toy, trained):
    from sklearn.feature_extraction.text import TfidfVectorizer

    classifier = trained("tfidf", epochs=1, emphasis=False).predictor
    texts = toy.frame.text[toy.rows("train")].tolist()
    expected = (
        TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+").fit_transform(texts).toarray()
    )
    features = classifier.model.batch(classifier.encode(texts)) @ torch.eye(
        len(classifier.vocabulary)
    )
    np.testing.assert_allclose(features[:, 1:], expected, atol=1e-6)
