"""Relevance: how likely each entity is to belong IN, given the decisions made so far.

Two ridge regressions learn IN against OUT and, more weakly, against the unjudged: one from what
others say of an entity, and one from its own pages. Their scores are added up as log-odds.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy  # its parts load on first use

from corpuscore.db import Ints, distinct
from corpuscore.prospects.citers import Citers
from corpuscore.prospects.evidence import Evidence
from corpuscore.prospects.features import Features, Flags, Floats
from corpuscore.prospects.pages import Words

_EXAMPLES_PER_KIND = 400
_UNJUDGED_WEIGHT, _SNOWBALLED_WEIGHT = 0.1, 0.3
_RIDGE, _ITERATIONS = 1.0, 25
_LINKS_WEIGHT = 0.8
# What these add to the log-odds.
_PLATFORM, _TEMPLATES_ONLY, _OUTSIDE_TEXT, _FAILED_PEEK = -5.0, -2.5, -0.5, -1.0
_TOPIC_MATCHED, _TOPIC_MISSED = 5.0, -2.0
_DECISIONS_TO_HALVE_TOPIC = 100
_PROMINENT = 0.2


class Labels(NamedTuple):
    """Flags by entity id."""

    is_in: Flags
    is_out: Flags
    is_snowballed: Flags
    is_platform: Flags


class Relevance:
    """The model, fitted. Its arrays are by entity id, but for `word_weights`."""

    def __init__(self, evidence: Evidence, labels: Labels, topic: Words) -> None:
        self.evidence, self.labels, self.topic = evidence, labels, topic
        citations = evidence.citations
        self.cited, self.cited_in_text, self.cited_in_templates = citations.citers.count(
            labels.is_in
        )
        self._is_open: Flags = (self.cited > 0) & ~labels.is_in & ~labels.is_out

        own = [(evidence.words, 1.0), (evidence.links, _LINKS_WEIGHT)]
        by_pages, (self.word_weights, _) = _regress(own, *self._examples(evidence.words.has))
        said: Blocks = [(citations.names, 0.7), (citations.near, 0.6), (citations.citers, 0.3)]
        by_others = self._standardised(_regress(said, *self._examples(np.True_))[0])

        members = labels.is_in & evidence.words.has
        self.is_read: Flags = evidence.words.has & members.any()
        # The factors were fitted on the tuning subjects of `benchmarks/prospecting.py`.
        read = -8.3 + 8.5 * by_pages + 4 * _likeness(own, members) + 0.15 * by_others
        unread = (
            -3.2
            + 0.7 * by_others
            + 0.1 * self._by_word_weights(citations.names)
            + 0.25 * self._by_word_weights(citations.near)
            + 1.8 * self._company(by_pages)
            + 0.1 * np.log(np.maximum(self.cited, 1))
        )
        added = self._penalties() + self._topic_bonus()
        # With no OUT to learn from, the relevant among the unjudged count against their own kind.
        added += 1.2 / (1 + int(labels.is_out.sum()))
        self.log_odds: Floats = np.where(self.is_read, read, unread) + added
        self.log_odds_if_unread: Floats = unread + added
        self.chances: Floats = scipy.special.expit(self.log_odds)

    def _examples(self, eligible: Flags | np.bool_) -> tuple[Ints, Floats, Floats]:
        """Return the entities to learn from, with 1 for those that are IN, and their weights."""
        labels, keys = self.labels, self.evidence.citations.addresses.sampling_keys
        kinds = []
        for kind in (labels.is_in, labels.is_out, self._is_open):
            ids = np.flatnonzero(kind & eligible)
            kinds.append(ids[np.argsort(keys[ids], kind="stable")[:_EXAMPLES_PER_KIND]])
        rows = np.concatenate(kinds)
        weights = np.where(labels.is_snowballed[rows], _SNOWBALLED_WEIGHT, 1.0)
        if unjudged := len(kinds[2]):
            weights[-unjudged:] = min(_UNJUDGED_WEIGHT, max(len(kinds[0]), 1) / unjudged)
        return rows, labels.is_in[rows].astype(float), weights

    def _standardised(self, scores: Floats) -> Floats:
        usual = scores[self._is_open]
        if len(usual) < 2 or usual.std() < 1e-6:
            return np.zeros(len(scores))
        # Beyond a few deviations, a score says that the entity is rare, not that it is certain.
        found: Floats = 6 * np.tanh((scores - usual.mean()) / usual.std() / 6)
        return found

    def _by_word_weights(self, said: Features) -> Floats:
        """Score what is said of entities as if their own pages said it."""
        weights = self.evidence.words.pick(self.word_weights, said.terms)
        return self._standardised(said.scores(weights))

    def _company(self, by_pages: Floats) -> Floats:
        """How much more relevant than usual the pages are that link to each entity's site."""
        links, labels = self.evidence.links, self.labels
        if not links.has.any():
            return np.zeros(len(by_pages))
        relevant = np.where(labels.is_in, 1, np.where(labels.is_out, 0, np.clip(by_pages, 0, 1)))
        above = np.repeat(relevant - relevant[links.has].mean(), np.diff(links.matrix.indptr))
        means = np.bincount(links.matrix.indices, above) / (np.bincount(links.matrix.indices) + 1)
        return links.pick(means, self.evidence.citations.addresses.sites)

    def _penalties(self) -> Floats:
        cited = np.maximum(self.cited, 1)
        found: Floats = _PLATFORM * self.labels.is_platform
        found += _TEMPLATES_ONLY * (self.cited_in_templates / cited) ** 2
        found += _OUTSIDE_TEXT * (1 - self.cited_in_text / cited) * self.cited_in_text.any()
        found[[id_ for id_, each in self.evidence.peeks.items() if each.peek.error]] += _FAILED_PEEK
        return found

    def _topic_bonus(self) -> Floats:
        """Reward the topic's words, the rarer the more, and less as decisions take over."""
        evidence = self.evidence
        sources = evidence.words, evidence.citations.names, evidence.citations.sentences
        matched, weights = np.zeros(len(self.cited)), []
        described = sources[0].has | sources[2].has
        for term in distinct(self.topic.terms).tolist():
            own, *said = (source.column(term) for source in sources)
            # Of all that is said of a much cited site, some word will match by chance.
            has = np.maximum(own > 0, np.minimum(np.max(said, axis=0) / _PROMINENT, 1) ** 2)
            if has.any():
                weights.append(np.log(2 + described.sum() / np.count_nonzero(has)) ** 2)
                matched += weights[-1] * has
        if not weights:
            return matched
        # A long topic need not be matched whole.
        share = np.minimum(matched / sum(sorted(weights)[-4:]), 1)
        # A page that was read and lacks the words tells more than a sentence that lacks them.
        missed = _TOPIC_MISSED * np.where(self.is_read, 1, 0.25)
        bonus: Floats = missed + (_TOPIC_MATCHED - missed) * np.sqrt(share)
        return bonus / (1 + int(self.labels.is_out.sum()) / _DECISIONS_TO_HALVE_TOPIC)


Blocks = Sequence[tuple[Features | Citers, float]]


def _regress(
    blocks: Blocks, rows: Ints, wanted: Floats, weights: Floats
) -> tuple[Floats, list[Floats]]:
    """Fit a weighted ridge regression. Return every entity's score, and each block's weights.

    It solves the dual by conjugate gradients, so its cost follows the examples' terms alone.
    """
    examples = [features.rows(rows) * scale for features, scale in blocks]
    transposed = [matrix.T for matrix in examples]
    # Until there are as many examples against as for, an empty page makes up the difference.
    empty = max(float(weights @ (2 * wanted - 1)), 0.0)
    mean = float(weights @ wanted) / max(float(weights.sum()) + empty, 1e-9)
    dual, residual = np.zeros(len(rows)), wanted - mean
    direction, error = residual, float(residual @ residual)
    for _ in range(_ITERATIONS):
        if error < 1e-10:
            break
        product = _RIDGE / weights * direction
        for matrix, transpose in zip(examples, transposed, strict=True):
            product += matrix @ (transpose @ direction)
        product += direction.sum() / (1 + empty)
        step = error / float(direction @ product)
        dual, residual = dual + step * direction, residual - step * product
        former, error = error, float(residual @ residual)
        direction = residual + error / former * direction
    learned = [
        transpose @ dual * scale for transpose, (_, scale) in zip(transposed, blocks, strict=True)
    ]
    scores = sum(features.scores(w) for (features, _), w in zip(blocks, learned, strict=True))
    return scores + mean + dual.sum() / (1 + empty), learned


def _likeness(blocks: Sequence[tuple[Features, float]], members: Flags) -> Floats:
    """Return each entity's likeness to the members, where 1 is theirs to one another."""
    count, total, own = int(members.sum()), np.zeros(len(members)), 0.0
    for features, scale in blocks:
        total += scale**2 * features.scores(features.matrix.T @ members.astype(float))
        own += scale**2 * int((features.has & members).sum())
    # One imagined pair of members keeps it defined when there is a single one.
    typical = (total[members].sum() - own + 0.15) / (count * (count - 1) + 1)
    found: Floats = 2 * np.tanh(total / max(count, 1) / typical / 1.8)
    return found
