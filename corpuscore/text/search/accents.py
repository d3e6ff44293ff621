"""The spellings with accents that a query's words stand for."""

from itertools import islice, product

from corpuscore.db import Transaction
from corpuscore.text.search.query import Phrase
from corpuscore.text.words import MARK

_MOST_SPELLINGS = 64
AFTER_ALL_LETTERS = "\U0010ffff"


def accented_phrases(texts: Transaction, phrase: Phrase) -> list[Phrase]:
    """Return a phrase's spellings: unless quoted, words without accents match those with."""
    if phrase.is_quoted:
        return [phrase]
    choices = []
    for number, token in enumerate(phrase.tokens, 1):
        goes_on = phrase.is_prefix and number == len(phrase.tokens)
        start = MARK + token + ("" if goes_on else MARK)
        terms = texts.sql_json(
            "SELECT json_group_array(term) FROM search_terms WHERE term >= ? AND term <= ?",
            *(start, start + AFTER_ALL_LETTERS),
        )
        accented = [term.rpartition(MARK)[2][: len(token)] for term in terms]
        if "ı" in token and token[0] in "ıi":  # Turkish: the capital of ı is folded to i
            accented += ["ı" + token[1:], "i" + token[1:]]
        choices.append(list(dict.fromkeys([token, *accented])))
    combined = islice(product(*choices), _MOST_SPELLINGS)
    return [Phrase(tokens, phrase.is_prefix) for tokens in combined]
