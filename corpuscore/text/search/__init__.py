"""Full-text search: choosing pages, queries, ranking and snippets."""

from corpuscore.text.search.query import (
    Combination,
    Phrase,
    Query,
    all_phrases,
    expression,
    has_syntax,
    matcher_of,
    misplaced_star,
    parse_query,
    wanted_phrases,
)
from corpuscore.text.search.selection import SelectedPage, Selection, select_pages

__all__ = [
    "Combination",
    "Phrase",
    "Query",
    "SelectedPage",
    "Selection",
    "all_phrases",
    "counting",
    "expression",
    "finding",
    "has_syntax",
    "listing",
    "matcher_of",
    "misplaced_star",
    "parse_query",
    "select_pages",
    "vocabulary",
    "wanted_phrases",
]
