"""Where some words occur among the selected pages."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from corpuscore.db import Ints, joined
from corpuscore.text.concordance.wanted import any_of, has_forms, typed_words
from corpuscore.text.search import (
    Phrase,
    SelectedPage,
    Selection,
    all_phrases,
    expression,
    matcher_of,
    misplaced_star,
    vocabulary,
    wanted_phrases,
)
from corpuscore.text.store import language_number
from corpuscore.text.words import BREAK, Matcher, Span, lemmas_of_words, split_sentences, words_of

# A word that the corpus has never seen is looked up in the dictionaries of this many languages.
_DICTIONARIES_ASKED = 3
_MOST_FORMS_OF_A_PHRASE = 256
_OTHER_LANGUAGES = ""


class Occurrences:
    """Finds the words as given and, with `lemmas`, their forms in each page's language."""

    def __init__(self, selection: Selection, words: list[str], lemmas: bool) -> None:
        self.selection = selection
        self._query = any_of(words)
        self._given = wanted_phrases(self._query)
        for phrase in self._given:
            # "Lehrer*innen" is a word, and "wom*n" is a wildcard that would quietly find nothing.
            if "*" in (phrase.written or "") and not len(selection.matching(phrase.expression())):
                raise misplaced_star(phrase.written or "")
        self._forms = self._inflected(words) if lemmas else {}
        self._forms[_OTHER_LANGUAGES] = {}
        self._matchers = {code: matcher_of(self._phrases(code)) for code in self._forms}

    @cached_property
    def rows(self) -> Ints:
        """The pages that may have an occurrence. The index does not know of punctuation."""
        found = []
        for language in self._forms:
            spelled = expression(self._query, partial(self._spellings, language))
            rows = self.selection.matching(spelled)
            found.append(rows[self._are_in(language, rows)])
        return np.sort(joined(found))

    def matcher(self, language: str | None) -> Matcher:
        return self._matchers.get(language or "", self._matchers[_OTHER_LANGUAGES])

    def sentences(self, page: SelectedPage) -> Iterator[tuple[str, list[Span]]]:
        """Yield the page's sentences that have an occurrence, with the spans of those."""
        matcher = self.matcher(page.language)
        for line in matcher.matching_lines(page.text):
            for sentence in split_sentences(line, page.language):
                if spans := matcher.spans(sentence):
                    yield sentence, spans

    def sentence_at_occurrence(
        self, page: SelectedPage, number: int
    ) -> tuple[str, list[Span]] | None:
        """Return the sentence of the page's occurrence `number` (from 0), if it is first there."""
        matcher = self.matcher(page.language)
        for line in matcher.matching_lines(page.text):
            if number >= (in_line := len(matcher.spans(line))):
                number -= in_line
                continue
            for sentence, spans in self.sentences(page._replace(text=line)):
                if number == 0:
                    return sentence, spans
                number -= len(spans)
            break
        return None

    def counts(self) -> Ints:
        """Count the occurrences in each of `rows`. For single words, no text is read."""
        if all(len(phrase.tokens) == 1 and phrase.written is None for phrase in self._given):
            return self.upper_bounds()
        pages = self.selection.read(self.rows)
        totals = [sum(len(spans) for _, spans in self.sentences(page)) for page in pages]
        return np.array(totals, np.int64)

    def upper_bounds(self) -> Ints:
        """Bound each row's count from the index alone: a phrase counts as its longest word."""
        bounds = np.zeros(len(self.rows), np.int64)
        for language in self._forms:
            if not (own := self._are_in(language, self.rows)).any():
                continue
            longest = {_longest_word(phrase) for phrase in self._phrases(language)}
            starts = {word for word, is_prefix in longest if is_prefix}
            prefixes = tuple(word for word in starts if not word[:-1].startswith(tuple(starts)))
            words = {word for word, _ in longest if not word.startswith(prefixes)}
            for some, is_prefix in (words, False), (prefixes, True):
                counts = vocabulary.counts_by_page(self.selection, some, is_prefix)
                bounds += counts.body[self.rows] * own
        return bounds

    def _are_in(self, language: str, rows: Ints) -> NDArray[np.bool_]:
        """For each row, whether it is read with the forms of this language."""
        numbers = self.selection.pages.languages[rows]
        codes = [language] if language else filter(None, self._forms)
        return np.isin(numbers, [*map(language_number, codes)], invert=not language)

    def _phrases(self, language: str) -> list[Phrase]:
        return [each for phrase in self._given for each in self._spellings(language, phrase)]

    def _spellings(self, language: str, phrase: Phrase) -> list[Phrase]:
        if not has_forms(phrase):
            return [phrase]
        choices = product(*(self._forms[language].get(word, [word]) for word in phrase.tokens))
        most = _MOST_FORMS_OF_A_PHRASE if len(phrase.tokens) > 1 else None
        return [Phrase(tokens) for tokens in islice(choices, most)]

    def _inflected(self, words: list[str]) -> dict[str, dict[str, list[str]]]:
        """Return, by language and word, the forms of its lemmas."""
        selection, store, typed = self.selection, self.selection.store, typed_words(words)
        languages = selection.languages
        store.lemmas.update(languages)
        phrases = filter(has_forms, all_phrases(self._query))
        given = {word: typed.get(word, word) for p in phrases for word in p.tokens if word != BREAK}
        with store.database.reading() as texts:  # the selection's is older than the lemmas
            known = {word: vocabulary.known_lemmas(texts, word) for word in given}
            asked = {
                as_typed: [
                    code
                    for place, code in enumerate(languages)
                    if (as_typed.isupper() if code in known[word] else place < _DICTIONARIES_ASKED)
                ]
                for word, as_typed in given.items()
            }
            answers = store.run(lemmas_of_words, asked) if any(asked.values()) else {}
            forms: dict[str, dict[str, list[str]]] = {}
            for word, as_typed in given.items():
                for code in languages:
                    lemma = answers.get(as_typed, {}).get(code, word)
                    if lemma and (code in known[word] or lemma != word):  # None is an acronym's
                        lemmas = {word, lemma, *known[word].get(code, ())}
                        found = {*lemmas, *vocabulary.forms_of(texts, lemmas, code)} - {word}
                        others = sorted(form for form in found if words_of(form) == [form])
                        forms.setdefault(code, {})[word] = [word, *others]
        return forms


def _longest_word(phrase: Phrase) -> tuple[str, bool]:
    """Return a word that each match has, and whether it is only that word's start."""
    word = max(phrase.tokens, key=lambda token: len(token.strip()))
    return word, phrase.is_prefix and word == phrase.tokens[-1]
