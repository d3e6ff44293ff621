"""Asking the index about words: their forms, and how often each page has them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from corpuscore.db import Ints, Transaction, ints, joined, json_text, parse_ints
from corpuscore.text.search.accents import AFTER_ALL_LETTERS
from corpuscore.text.search.query import Phrase
from corpuscore.text.search.selection import Selection
from corpuscore.text.store import positions_in
from corpuscore.text.words import MARK

_OF_A_WORD = f"""SELECT json_group_object(term, (
    SELECT group_concat(rowid) FROM search_counts WHERE search_counts MATCH '"' || term || '"'
    )) FROM search_terms WHERE term >= ?1 || '{MARK}' AND term <= ?1 || '{MARK}a'"""
# A page for each occurrence, negated for one in the title.
_OF_A_PREFIX = """SELECT group_concat(iif(col = 'title', -doc, doc)) FROM search_places
    WHERE term >= ? AND term <= ?"""
_TOTALS = """SELECT json_group_array(ifnull((
    SELECT cnt FROM search_totals WHERE term = value AND col = 'body'), 0)) FROM json_each(?)"""


class WordCounts(NamedTuple):
    """By row of the catalog: the count in the body, and 1 if the title has the word."""

    body: Ints
    title: Ints


def counts_by_page(
    selection: Selection, words: Iterable[str], is_prefix: bool = False
) -> WordCounts:
    """Count the words in each page, or with `is_prefix` the words that begin with one."""
    texts, ids = selection.texts, selection.pages.ids
    body, title = np.zeros((2, len(ids)), np.int32)
    for word in words:
        if is_prefix:
            found = parse_ints(texts.sql(_OF_A_PREFIX, word, word + AFTER_ALL_LETTERS).scalar())
            body += np.bincount(positions_in(ids, found[found > 0])[0], minlength=len(ids))
            title[positions_in(ids, -found[found < 0])[0]] = 1
            continue
        listed = {
            int(term.rpartition(MARK)[2]): parse_ints(page_ids)
            for term, page_ids in texts.sql_json(_OF_A_WORD, word).items()
        }
        rows, present = positions_in(ids, joined(listed.values()))
        counts = np.repeat(ints(listed), ints(map(len, listed.values())))[present]
        once = selection.all_matching(Phrase((word,)).expression())
        body[once[~np.isin(once, rows, kind="table")]] += 1
        body[rows[counts > 0]] += counts[counts > 0]
        title[rows[counts == 0]] = 1
    return WordCounts(body, title)


def total_counts(texts: Transaction, words: list[str]) -> list[int]:
    """Count each word over the bodies of all the pages."""
    totals: list[int] = texts.sql_json(_TOTALS, json_text(words))
    return totals


def pages_with(texts: Transaction, word: str, at_most: int) -> int:
    query = "SELECT count(*) FROM (SELECT 1 FROM search_words WHERE search_words MATCH ? LIMIT ?)"
    return int(texts.sql(query, Phrase((word,)).expression(), at_most).scalar_one())


def known_lemmas(texts: Transaction, word: str) -> dict[str, list[str]]:
    """Return, by language, the lemmas that the index has for this word."""
    found = texts.sql_json(
        "SELECT json_group_array(json_array(language, base)) FROM (SELECT language, base"
        " FROM search_forms WHERE form = ?1 AND language != '' UNION"
        " SELECT language, base FROM search_forms WHERE base = ?1 AND language != '')",
        word,
    )
    return {code: [lemma for other, lemma in found if other == code] for code, _ in found}


def forms_of(texts: Transaction, lemmas: Iterable[str], language: str) -> list[str]:
    forms: list[str] = texts.sql_json(
        "SELECT json_group_array(form) FROM search_forms"
        " WHERE base IN (SELECT value FROM json_each(?)) AND language = ?",
        json_text(list(lemmas)),
        language,
    )
    return forms
