"""The words that a concordance is of: expressions as they are written, or search queries."""

import re
from collections.abc import Sequence
from functools import lru_cache

from corpuscore.errors import InvalidInput, LimitExceeded, quoted
from corpuscore.text.search import (
    Combination,
    Phrase,
    Query,
    has_syntax,
    matcher_of,
    misplaced_star,
    parse_query,
    wanted_phrases,
)
from corpuscore.text.words import (
    LONGEST_WORD,
    Matcher,
    fold,
    has_unspaced,
    inflected_forms,
    lemmas_in,
    tokens_of,
    words_of,
)

MAX_WORDS = 500
_STAR_AT_END = re.compile(r"\*+\Z")


def parse_words(words: str | Sequence[str]) -> list[str]:
    """Validate and deduplicate the words. Each may be an expression, like `C++`, or a query."""
    listed = [words] if isinstance(words, str) else words
    if not listed:
        raise InvalidInput("Give at least one word.")
    if len(listed) > MAX_WORDS:
        raise LimitExceeded(f"A concordance may be of {MAX_WORDS} words at most.")
    for word in listed:
        _parse(word)
    return list(dict.fromkeys(" ".join(word.split()) for word in listed))


def any_of(words: Sequence[str]) -> Query:
    """Return the query for the pages that have any of the words that `parse_words` gave."""
    return Combination("OR", [_parse(word) for word in words])


def typed_words(words: Sequence[str]) -> dict[str, str]:
    """Return each word as it was typed, by its folded form. Capitals tell an acronym."""
    return {fold(word): word for each in words for word in words_of(each)}


def has_forms(phrase: Phrase) -> bool:
    """Whether lemmas apply to it: to a word or a quoted phrase, not to a written expression."""
    return not phrase.is_prefix and phrase.written is None


def first_match(
    sentence: str, words: Sequence[str], lemma_language: str | None = None
) -> tuple[str, int, int] | None:
    """Return the first match in a sentence and its offsets, without using a corpus's index."""
    matcher, phrases, lemmas = _wanted(tuple(words), lemma_language)
    if lemmas:
        inflected = inflected_forms(sentence, lemma_language)
        forms = [*lemmas, *(each.form for each in inflected if each.lemma in lemmas)]
        matcher = matcher_of([*phrases, *(Phrase((form,)) for form in forms)])
    for start, end in matcher.spans(sentence):
        return sentence[start:end], start, end
    return None


def _parse(word: str) -> Query:
    if has_syntax(word):
        return parse_query(word)
    if len(word) > LONGEST_WORD:
        raise LimitExceeded(f"A word may have {LONGEST_WORD} characters at most.")
    folded = " ".join(fold(word).split())
    stem = _STAR_AT_END.sub("", folded)
    if not (tokens := tuple(tokens_of(stem))):
        raise InvalidInput(f"{quoted(word)} is not a word: it has no letter or digit.")
    if stem.startswith("*"):
        raise misplaced_star(word)
    is_prefix = stem != folded and not has_unspaced(tokens[-1])
    return Phrase(tokens, is_prefix, written=None if tokens == (stem,) else stem)


@lru_cache(maxsize=16)
def _wanted(words: Sequence[str], language: str | None) -> tuple[Matcher, list[Phrase], set[str]]:
    phrases, typed = wanted_phrases(any_of(words)), typed_words(words)
    lemmas = set()
    for phrase in phrases:
        if language and has_forms(phrase) and len(phrase.tokens) == 1:
            word = phrase.tokens[0]
            if lemma := lemmas_in(typed.get(word, word), [language]).get(language, word):
                lemmas |= {word, lemma}
    return matcher_of(phrases), phrases, lemmas
