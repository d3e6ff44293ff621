"""Fitting the network to labelled blocks, by Adam, on a loss that follows a page's F1."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from corpuscore.text.cleaning import network
from corpuscore.text.cleaning.blocks import Floats, Integers
from corpuscore.text.cleaning.features import Features
from corpuscore.text.cleaning.graph import Graph
from corpuscore.text.cleaning.model import Model, Weights
from corpuscore.text.cleaning.tape import Tape, Value

_PAGES_PER_STEP = 4
_EPOCHS = 10
_RATE = 4e-3
_LAYER_DECAY, _TABLE_DECAY = 0.05, 0.5
_SITES_FOR_A_NAME, _SITES_FOR_A_WORD = 8, 25
_SHARE_OF_VARIANTS = 0.15
_TRUST_IN_GUESSES = 0.2
_PAGES_SHOWN_TO_ADAPT = 200
_ADAPTING_RATE = 3e-3
_TABLES = ("names", "words")


@dataclass(slots=True)
class Example:
    site: str
    features: Features
    targets: dict[int, Floats]  # by the network's output: each block's share that is wanted
    repeats: int = 1  # how often it is shown in each epoch
    variants: Sequence["Example"] = ()  # shown in its place, some of the time
    guessed: dict[int, Floats] = field(default_factory=dict)  # like targets, but trusted less
    offsets: Floats | float = 0.0  # what the site's template adds to the log-odds


def fit(examples: Sequence[Example], networks: int) -> Model:
    """A new model. It knows only the names and words that many sites use."""
    measures = np.vstack([example.features.measures[::3] for example in examples])
    model = Model(
        names=_shared_by(_SITES_FOR_A_NAME, ((e.site, e.features.names) for e in examples)),
        words=_shared_by(_SITES_FOR_A_WORD, ((e.site, e.features.words) for e in examples)),
        centre=measures.mean(axis=0),
        spread=measures.std(axis=0) + np.float32(0.1),
        networks=[],
    )
    graphs = _graphs(model, examples)
    random = np.random.default_rng(0)
    for _ in range(networks):
        weights = _untrained(model, random)
        _descend(weights, graphs, examples, _EPOCHS, _RATE, random)
        model.networks.append(weights)
    return model


def adapt(base: Model, examples: Sequence[Example]) -> Model:
    """Go on training a model on a few pages, with their sites' own names and words added."""
    pages = min(2, len(examples))
    numbered = list(enumerate(example.features for example in examples))
    model = replace(
        base,
        names=np.union1d(base.names, _shared_by(pages, ((n, f.names) for n, f in numbered))),
        words=np.union1d(base.words, _shared_by(pages + 1, ((n, f.words) for n, f in numbered))),
        networks=[],
    )
    graphs = _graphs(model, examples)
    random = np.random.default_rng(0)
    for trained in base.networks:
        weights = {name: matrix.copy() for name, matrix in trained.items()}
        for table in _TABLES:
            old, new = getattr(base, table), getattr(model, table)
            weights[table] = np.zeros((len(new), network.EMBEDDING), np.float32)
            weights[table][np.searchsorted(new, old)] = trained[table]
        epochs = max(_PAGES_SHOWN_TO_ADAPT // len(examples), 4)
        _descend(weights, graphs, examples, epochs, _ADAPTING_RATE, random, adapting=True)
        model.networks.append(weights)
    return model


def _graphs(model: Model, examples: Sequence[Example]) -> list[list[tuple[Graph, Example]]]:
    return [[(model.graph(e.features), e) for e in (page, *page.variants)] for page in examples]


def _shared_by(sites: int, hashes: Iterable[tuple[object, Integers]]) -> Integers:
    by_site: dict[object, set[int]] = {}
    for site, some in hashes:
        by_site.setdefault(site, set()).update(some.tolist())
    counts = Counter(number for numbers in by_site.values() for number in numbers)
    return np.array(sorted({0} | {n for n, count in counts.items() if count >= sites}), np.int64)


def _untrained(model: Model, random: np.random.Generator) -> Weights:
    weights = {
        name: random.normal(0, 0.05, (len(known), network.EMBEDDING))
        for name, known in (("names", model.names), ("words", model.words))
    }
    for name, (inputs, outputs) in network.weight_shapes(len(model.centre)).items():
        weights[name] = np.vstack(
            [random.normal(0, inputs**-0.5, (inputs, outputs)), [0] * outputs]
        )
    return {name: matrix.astype(np.float32) for name, matrix in weights.items()}


def _descend(
    weights: Weights,
    graphs: list[list[tuple[Graph, Example]]],
    examples: Sequence[Example],
    epochs: int,
    top_rate: float,
    random: np.random.Generator,
    adapting: bool = False,
) -> None:
    means = {name: np.zeros_like(matrix) for name, matrix in weights.items()}
    squares = {name: np.zeros_like(matrix) for name, matrix in weights.items()}
    pool = np.repeat(np.arange(len(examples)), [e.repeats for e in examples])
    order = np.concatenate([random.permutation(pool) for _ in range(epochs)])
    steps = range(0, len(order), _PAGES_PER_STEP)
    for step, first in enumerate(steps, start=1):
        gradients = {name: np.zeros_like(matrix) for name, matrix in weights.items()}
        for page in order[first : first + _PAGES_PER_STEP]:
            forms = graphs[page]
            varied = len(forms) > 1 and random.random() < _SHARE_OF_VARIANTS
            form = random.integers(1, len(forms)) if varied else 0
            _add_gradients(gradients, weights, *forms[form], random)
        norm = np.sqrt(sum(float(np.vdot(g, g)) for g in gradients.values()))
        progress = step / (len(steps) + 1)
        rate = top_rate * min(progress * 20, 1 - progress)
        for name, gradient in gradients.items():
            gradient *= min(1, 4 / (float(norm) + 1e-9))
            means[name] += 0.1 * (gradient - means[name])
            squares[name] += 0.005 * (gradient * gradient - squares[name])
            scale = np.sqrt(squares[name] / (1 - 0.995**step)) + 1e-4
            table = name in _TABLES
            if not adapting:
                weights[name] *= 1 - rate * (_TABLE_DECAY if table else _LAYER_DECAY)
            # A name or word is seen on few pages, so it has to learn faster than a layer.
            pace = rate * (1 if not table else 15 if adapting else 3)
            weights[name] -= pace * means[name] / scale


def _add_gradients(
    gradients: Weights,
    weights: Weights,
    graph: Graph,
    example: Example,
    random: np.random.Generator,
) -> None:
    # Now and then a page is shown without its words or names, as one in another language would be.
    has_names, has_words = (random.random(2) > (0.1, 0.25)).tolist()
    names = Value(weights["names"][graph.name_rows] * has_names)
    words = Value(weights["words"][graph.word_rows] * has_words)
    layers = {name: Value(matrix) for name, matrix in weights.items()}
    tape = Tape(random)
    verdicts = network.run(tape, graph, names, words, layers)
    for verdict in verdicts:
        slopes, odds = np.zeros_like(verdict.data), verdict.data + example.offsets
        for output, wanted in example.targets.items():
            slopes[:, output] = _slope(odds[:, output], wanted, graph.sizes, output)
        for output, wanted in example.guessed.items():
            log_odds = odds[:, output]
            wanted = np.where(np.isnan(wanted), network.chances(log_odds), wanted)
            slopes[:, output] = _TRUST_IN_GUESSES * _slope(log_odds, wanted, graph.sizes, output)
        verdict.receive(slopes if verdict is verdicts[-1] else slopes * 0.3)
    tape.rewind()
    for name, layer in layers.items():
        if layer.gradient is not None:
            gradients[name] += layer.gradient
    gradients["names"][graph.name_rows] += names.gradient * has_names
    gradients["words"][graph.word_rows] += words.gradient * has_words


def _slope(log_odds: Floats, wanted: Floats, sizes: Floats, output: int) -> Floats:
    """The derivative of cross-entropy, weighted by words, plus that of the expected F1."""
    chance = network.chances(log_odds)
    weights = sizes + 1.5  # a wrong block also spoils the runs of words at its edges
    gold = float(weights @ wanted)
    if output == network.NEUTRAL:
        return np.asarray(0.2 * (chance - wanted) / len(sizes) ** 0.5)
    entropy = weights * (chance - wanted) / (gold + 0.15 * weights.sum() + 20)
    total = gold + float(weights @ chance) + 10
    score = (2 * float(weights @ (chance * wanted)) + 10) / total
    return np.asarray(entropy + weights * (score - 2 * wanted) / total * chance * (1 - chance))
