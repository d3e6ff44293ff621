"""Why an entity has its relevance, in sentences that a person can check."""

from functools import cache

import numpy as np

from corpuscore.db import joined
from corpuscore.errors import counted
from corpuscore.prospects.addresses import words_of_address
from corpuscore.prospects.features import Floats
from corpuscore.prospects.model import Relevance
from corpuscore.prospects.pages import Words
from corpuscore.text.words import has_unspaced

_WORDS_SHOWN, _WORDS_TRIED = 4, 12
_SHORTEST_WORD = 4


class Reasons:
    def __init__(self, relevance: Relevance) -> None:
        self._relevance = relevance
        words, labels = relevance.evidence.words, relevance.labels
        self._telling: dict[str, Floats] = {}
        self._pages = {}
        for status, has, sign in (("IN", labels.is_in, 1), ("OUT", labels.is_out, -1)):
            rows = np.flatnonzero(has & words.has)
            self._pages[status] = words.matrix[rows].tocsc(), rows
            holders = np.diff(self._pages[status][0].indptr)
            # A word that only one of many sites has is a coincidence.
            is_shared = holders >= (1 if len(rows) < 4 else 2)
            self._telling[status] = sign * relevance.word_weights * words.rarity * is_shared
        self._is_written_by = cache(self._find_word)

    def of(self, entity_id: int, filtered_count: int | None) -> list[str]:
        """`filtered_count` is how many IN entities cite it, if only some links count."""
        relevance, evidence = self._relevance, self._relevance.evidence
        found = [
            self._citations(entity_id)
            if filtered_count is None
            else f"Cited by {_sites(filtered_count)}, in the links that pass the filter."
        ]
        if relevance.labels.is_platform[entity_id]:
            found.append("It is a platform or service that sites of all kinds link to.")
        own = [page.words for page in evidence.contents.get(entity_id, ())]
        said = [words for each in evidence.citations.mentions.get(entity_id, ()) for words in each]
        if len(relevance.topic.terms):
            around = [*said, words_of_address(evidence.citations.addresses.lrus[entity_id])]
            for where, texts in (
                ("Its page has", own),
                ("Its address or links to it have", around),
            ):
                if matched := self._of_topic(texts):
                    found.append(f"{where} the topic's words {_listed(matched)}.")
                    break
        if shared := self._shared(own, "IN"):
            found.append(f"Its page shares {_listed(shared)} with IN sites.")
        elif not own and (shared := self._shared(said, "IN")):
            found.append(f"It is cited with the words {_listed(shared)}.")
        if relevance.chances[entity_id] < 0.5 and (shared := self._shared(own, "OUT")):
            found.append(f"Its page shares {_listed(shared)} with OUT sites.")
        if (peeked := evidence.peeks.get(entity_id)) and peeked.peek.error:
            found.append("Its home page could not be read.")
        return found

    def _citations(self, entity_id: int) -> str:
        relevance = self._relevance
        count, in_text = int(relevance.cited[entity_id]), int(relevance.cited_in_text[entity_id])
        if not count:
            return "No IN site cites it."
        if in_text:
            others = f", and elsewhere by {count - in_text:,} more" if count > in_text else ""
            return f"Cited in the text of {_sites(in_text)}{others}."
        if relevance.cited_in_templates[entity_id] == count:
            return f"Cited only in the menus, footers or other repeated parts of {_sites(count)}."
        return f"Cited by {_sites(count)}."

    def _of_topic(self, texts: list[Words]) -> list[str]:
        words, terms = _spelled(texts), joined(each.terms for each in texts)
        matches = np.flatnonzero(np.isin(terms, self._relevance.topic.terms))
        return list({terms[at]: words[at] for at in matches[::-1]}.values())[::-1][:_WORDS_SHOWN]

    def _shared(self, texts: list[Words], status: str) -> list[str]:
        """Return the most telling words that sites of this status have too, spelled the same."""
        if not texts:
            return []
        terms, firsts, counts = np.unique(
            joined(each.terms for each in texts), return_index=True, return_counts=True
        )
        scores = self._relevance.evidence.words.pick(self._telling[status], terms) * np.sqrt(counts)
        words, found = _spelled(texts), list[str]()
        for at in np.argsort(-scores, kind="stable")[:_WORDS_TRIED]:
            if scores[at] <= 0 or len(found) == _WORDS_SHOWN:
                break
            word = words[firsts[at]]
            is_long = len(word) >= _SHORTEST_WORD or has_unspaced(word)
            if is_long and self._is_written_by(status, word, int(terms[at])):
                found.append(word)
        return found

    def _find_word(self, status: str, word: str, term: int) -> bool:
        evidence, (columns, rows) = self._relevance.evidence, self._pages[status]
        at = np.searchsorted(evidence.words.terms, term)
        holders = rows[columns.indices[columns.indptr[at] : columns.indptr[at + 1]]]
        texts = (page.words.text for id_ in holders.tolist() for page in evidence.contents[id_])
        return any(f" {word} " in f" {text} " for text in texts)


def _spelled(texts: list[Words]) -> list[str]:
    return [word for each in texts for word in each.text.split()]


def _sites(count: int) -> str:
    return counted(count, "IN site")


def _listed(words: list[str]) -> str:
    return ", ".join(f"“{word}”" for word in words)
