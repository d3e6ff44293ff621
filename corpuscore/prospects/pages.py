"""What relevance takes from one page: its words, and what it says of other sites.

The functions that read HTML run in a worker process.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from corpuscore.db import Ints, ints
from corpuscore.documents import StoredHtml
from corpuscore.lru import host_of
from corpuscore.shapes.prospects import Peek
from corpuscore.text.cleaning.documents import stored_page
from corpuscore.text.cleaning.links import CONTENT, LinkContext
from corpuscore.text.cleaning.page import Page
from corpuscore.text.words import fold, has_unspaced, tokens_of, without_accents

MAX_TEXT = 3000
MAX_LINKS = 500
_MAX_SENTENCE, _NEAR_WORDS = 400, 4
# A page tends to say what it is in its first words, so they are counted several times.
_LEAD_CHARACTERS, _LEAD_REPEATS = 250, 3
# Words that begin alike count as one, which stands in for a stemmer in every language.
_STEM_LETTERS = 6


class Words(NamedTuple):
    """Folded words, separated by spaces, and the term that each counts as."""

    text: str
    terms: Ints


class Content(NamedTuple):
    words: Words
    sites: Ints
    """The terms of the hosts that it links to, twice for a link in its main text."""


class Mention(NamedTuple):
    anchor: Words
    sentence: Words
    near: Words
    """The few words on each side of the anchor."""


def words_in(*texts: str | None) -> Words:
    """Split texts into words. In scripts without spaces, each pair of characters is one."""
    folded = fold("\n".join(filter(None, texts)))
    found = tokens_of(folded)
    if has_unspaced(folded):
        found = [
            word
            for is_unspaced, run in groupby(found, has_unspaced)
            for word in (map("".join, pairwise(run)) if is_unspaced else run)
        ]
    found = [word for word in found if len(word) > 1 and not word.isdigit()]
    return Words(" ".join(found), ints(_term_of_stem(word[:_STEM_LETTERS]) for word in found))


def endings_of(words: Words) -> Ints:
    """Return a term for the end of each word. Hosts run words together, as in "citynews"."""
    return ints(_term(f"-{word[-3:]}") for word in words.text.split() if len(word) > 3)


def site_term(lru: str) -> int:
    return _term(host_of(lru).removeprefix("www."))


def content_of(peek: Peek, lru: str, links: Iterable[tuple[str, int]]) -> Content:
    """Describe the page at `lru`, given its text and the place of each of its links."""
    lead = (peek.text or "")[:_LEAD_CHARACTERS].rsplit(" ", 1)[0]
    words = words_in(peek.title, peek.title, peek.description, peek.text, *[lead] * _LEAD_REPEATS)
    times = {site_term(target): 1 + (place == CONTENT) for target, place in reversed(list(links))}
    # With its own host, a page has something in common with those that link to it.
    times[site_term(lru)] = 2
    return Content(words, np.repeat(ints(times), list(times.values())))


def read_peek(html: StoredHtml) -> tuple[Peek, list[tuple[str, int]]]:
    """Return what a page says, and its links with their places, the best places first."""
    page = stored_page(html)
    return _described(page), list(page.links.by_target(html.url, page.places()).items())[:MAX_LINKS]


def read_citing_page(given: tuple[str, StoredHtml]) -> tuple[Content, dict[str, Mention]]:
    """Return the content of the page with this LRU, and what it says of each LRU that it cites."""
    lru, html = given
    page = stored_page(html)
    contexts = page.links.contexts(html.url, page.places(), page.language)
    cited = [(target, each) for target, each in contexts.items() if not target.startswith(lru)]
    mentions = {target: _mention(each) for target, each in cited[:MAX_LINKS]}
    links = [(target, each.place) for target, each in cited[:MAX_LINKS]]
    return content_of(_described(page), lru, links), mentions


def _mention(link: LinkContext) -> Mention:
    sentence = (link.sentence or "") if link.place == CONTENT else ""
    before, _, after = sentence.partition(link.anchor) if link.anchor else ("", "", "")
    sides = words_in(before).text.split()[-_NEAR_WORDS:], words_in(after).text.split()[:_NEAR_WORDS]
    return Mention(
        words_in(link.anchor), words_in(sentence[:_MAX_SENTENCE]), words_in(*sides[0], *sides[1])
    )


def _described(page: Page) -> Peek:
    text = page.text("main")[:MAX_TEXT]
    title = page.head.title or page.metadata().title
    return Peek(title, page.head.description or None, page.language, text)


@lru_cache(maxsize=1 << 14)
def _term_of_stem(stem: str) -> int:
    return _term(without_accents(stem))


def _term(text: str) -> int:
    return crc32(text.encode(errors="replace"))
