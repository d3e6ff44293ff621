"""Full-text search and concordances.

These methods read the main text of fetched pages. They wait for pages that have no text yet,
unless `partial` is true. They share their filters: `lrus`, `status` and `tags` choose web
entities; `language` is a code such as `fr`; `since` and `until` (`2024`, `2024-03` or
`2024-03-31`, both included) bound the date that a page states; `duplicates: false` keeps one
page of each set of copies; `matching` keeps the pages that match a query; `wave` reads the
pages of that wave, as they were then.
"""

from collections.abc import Iterable
from itertools import islice
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from corpuscore.api.call import Call
from corpuscore.api.registry import method
from corpuscore.crawls import waves
from corpuscore.errors import InvalidInput
from corpuscore.lru import parse_lru
from corpuscore.shapes.encoded import Json, as_one_array, encode
from corpuscore.shapes.entities import Count
from corpuscore.shapes.search import (
    Collocates,
    ConcordanceLine,
    EntityHits,
    FoundText,
    Frequencies,
    LineOrder,
    PageFilter,
    SearchResults,
    TimeStep,
)
from corpuscore.text.concordance import (
    Occurrences,
    Window,
    as_one_period,
    collocates,
    frequencies,
    lines,
    parse_words,
)
from corpuscore.text.search import finding, parse_query, select_pages

ALL_PAGES = PageFilter()
_LINES_ENCODED_AT_ONCE = 1000


@method("search", "read")
def search(
    call: Call,
    query: str,
    limit: Count | None = None,
    offset: Count = 0,
    only: PageFilter = ALL_PAGES,
) -> SearchResults:
    """Find the pages that match a query, best first, each with a snippet.

    A query has words, `"phrases"`, `prefix*`, `AND`, `OR`, `NOT` and parentheses.
    """
    parsed = parse_query(query)
    with select_pages(call.corpus.texts, only) as selection:
        total, hits = finding.search(selection, parsed, limit, offset)
    return SearchResults(total, selection.store.pending() if only.partial else 0, hits)


@method("countHits", "read", "words hits")
def count_hits(call: Call, query: str, only: PageFilter = ALL_PAGES) -> list[EntityHits]:
    """Count the pages that match a query in each web entity that has any, most first."""
    parsed = parse_query(query)
    with select_pages(call.corpus.texts, only) as selection:
        return finding.hits_by_entity(selection, parsed)


@method("getFoundText", "read", "words show")
def get_found_text(
    call: Call,
    url: str,
    query: str | None = None,
    words: list[str] | str | None = None,
    lemmas: bool = False,
    wave: str | None = None,
    partial: bool = False,
) -> FoundText:
    """Give a page's text as it is indexed, with what a search `query` finds marked in it.

    With `words` instead, it marks what their concordance finds.
    """
    if (query is None) == (words is None):
        raise InvalidInput("Give either a search `query` or the `words` of a concordance.")
    lru = parse_lru(url)
    wanted = parse_query(query or "") if words is None else parse_words(words)
    with select_pages(call.corpus.texts, PageFilter(partial=partial, wave=wave)) as selection:
        if isinstance(wanted, list):
            return finding.found_text(
                selection, lru, Occurrences(selection, wanted, lemmas).matcher
            )
        matcher = finding.query_matcher(selection, wanted)
        return finding.found_text(selection, lru, lambda _: matcher)


@method("concordance", "read")
def concordance(
    call: Call,
    words: list[str] | str,
    lemmas: bool = False,
    language: str | None = None,
    limit: Count | None = None,
    partial: bool = False,
    seed: Count | None = None,
    sort: LineOrder | None = None,
    only: PageFilter = ALL_PAGES,
) -> Json[list[ConcordanceLine]]:
    """List the sentences that hold any of the words, in any letter case; a repeated one once.

    A word may be an expression like `C++`, or a query as in `search`. With `lemmas`, its other
    forms count too. `sort` orders the lines by their `left` or `right` context, or by `word`,
    before `limit` takes the first. With a `seed`, the `limit` lines are a random sample.
    """
    wanted = parse_words(words)
    with select_pages(call.corpus.texts, only) as selection:
        found = Occurrences(selection, wanted, lemmas)
        return _as_json(lines.concordance(found, limit, seed, sort))


@method("getFrequencies", "read", "words frequencies")
def get_frequencies(
    call: Call,
    words: list[str] | str,
    lemmas: bool = False,
    language: str | None = None,
    only: PageFilter = ALL_PAGES,
    by: TimeStep | None = None,
) -> Frequencies:
    """Count the words per million words: overall, in each web entity and under each tag.

    `by` adds `periods`: the pages' years, months or days of publication, or the waves.
    """
    wanted, store = parse_words(words), call.corpus.texts
    with select_pages(store, only) as selection:
        found = frequencies(Occurrences(selection, wanted, lemmas), by)
    with call.memory.reading() as reader:
        every_wave = waves.read_waves(reader) if by == "wave" else []
    begun = [wave for wave in every_wave if wave.started_at]
    for wave in sorted(begun, key=lambda wave: wave.archive_date or wave.started_at or ""):
        # A wave's pages are cleaned only for a caller who waits.
        with select_pages(store, replace(only, wave=wave.name, partial=False)) as selection:
            found.periods.append(as_one_period(wave.name, Occurrences(selection, wanted, lemmas)))
    return found


@method("getCollocates", "read", "words collocates")
def get_collocates(
    call: Call,
    words: list[str] | str,
    lemmas: bool = False,
    language: str | None = None,
    limit: Count | None = None,
    left: Count = 5,
    right: Count = 5,
    min_count: Count = 3,
    max_pages: Annotated[int, Meta(ge=1)] | None = None,
    only: PageFilter = ALL_PAGES,
) -> Collocates:
    """Rank by logDice the words seen near these, in the same sentence, `min_count` times or more.

    Near is up to `left` words before and `right` after. With `max_pages`, no more pages than
    that are read, and the counts are estimates.
    """
    wanted = parse_words(words)
    with select_pages(call.corpus.texts, only) as selection:
        found = Occurrences(selection, wanted, lemmas)
        return collocates(found, Window(left, right), min_count, limit, max_pages)


def _as_json(found: Iterable[ConcordanceLine]) -> Json[list[ConcordanceLine]]:
    """Encode lines in batches. A common word has millions, which take far less memory as JSON."""
    remaining = iter(found)
    batches = iter(lambda: list(islice(remaining, _LINES_ENCODED_AT_ONCE)), [])
    return Json(as_one_array(map(encode, batches)), list[ConcordanceLine])
