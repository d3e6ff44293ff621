"""Where each link of a page stands, and what is said around it."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, islice
from typing import NamedTuple
from zlib import crc32

import numpy as np

from corpuscore.documents import base_url, link_targets
from corpuscore.shapes.network import PLACES
from corpuscore.text.blocks import Blocks, Flags, Floats, Integers, unescape_attribute
from corpuscore.text.words import running_texts, split_sentences

CONTENT, OTHER, TEMPLATE = (PLACES.index(name) + 1 for name in ("content", "other", "template"))
MAX_ANCHOR, MAX_SENTENCE = 300, 1000
_TAGS_READ_FOR_A_LABEL = 12

_LABELS = re.compile(r' (?:class|id|role)="([^"]*)"').findall
_NAVIGATION = re.compile(
    r"(?<![a-z])nav(?![ya])|menu|footer|masthead|contentinfo|breadcrumb|blogroll|copyright|credits"
    r"|colophon|site-?(?:info|header)|top-?bar|powered"
).search
_COMMENTS = re.compile(r"comment(?!ar[yi])|disqus|discussion|replies").search
_CONTAINERS = frozenset(
    "aside center div footer header menu nav ol p section span table td ul".split()  # noqa: SIM905
)
_HREF, _REL, _ALT, _TITLE = (
    re.compile(f' {name}="([^"]*)"').search
    for name in ("href", "rel", "alt", "(?:title|aria-label)")
)


class LinkContext(NamedTuple):
    place: int
    anchor: str
    sentence: str | None
    rel: list[str]


class Links:
    """The `<a>` and `<area>` elements of a page that have an address, in its order."""

    def __init__(self, blocks: Blocks) -> None:
        self._blocks, self._document, outline = blocks, blocks.document, blocks.outline
        linking = np.flatnonzero(outline.elements("link") | outline.elements("area"))
        found = list(map(_HREF, map(self._document.tags.__getitem__, linking.tolist())))
        self.elements: Integers = linking[np.array(found, bool)]
        self.hrefs = [_text(href) for href in found if href]
        self._starts, self._ends = outline.starts[self.elements], outline.ends[self.elements]
        # The blocks that each one has text in, or for an image, the block that it is set within.
        self.firsts = np.searchsorted(blocks.bounds, self._starts, "right") - 1
        self.lasts = np.searchsorted(blocks.bounds, self._ends)

    @cached_property
    def hashes(self) -> Integers:
        return np.array([crc32(href.encode(errors="replace")) for href in self.hrefs], np.int64)

    def in_blocks(self, chosen: Flags) -> Flags:
        """For each link, whether it stands in any of the chosen blocks."""
        running = np.append(0, np.cumsum(chosen))
        return np.asarray(running[self.lasts] > running[self.firsts])

    def places(self, kept: Flags, sizes: Floats, is_repeated: Flags) -> Integers:
        """Return each link's place. `kept` is the main text; `is_repeated` is by link."""
        is_template = is_repeated | self._in_navigation(kept * sizes)
        return np.where(self.in_blocks(kept), CONTENT, np.where(is_template, TEMPLATE, OTHER))

    def by_target(self, url: str, places: Integers) -> dict[str, int]:
        """Return the place of each LRU that the page cites, the best places first."""
        found: dict[str, int] = {}
        for place in (CONTENT, OTHER, TEMPLATE):
            hrefs = [self.hrefs[at] for at in np.flatnonzero(places == place).tolist()]
            for lru in link_targets(hrefs, url, self._base(url))[0]:
                found.setdefault(lru, place)
        return found

    def contexts(self, url: str, places: Integers, language: str | None) -> dict[str, LinkContext]:
        """Like `by_target`, with what is said where each is best cited: with words, if anywhere."""
        found: dict[str, LinkContext] = {}
        base, sentences = self._base(url), dict[int, list[str]]()
        for at in np.lexsort((self._starts == self._ends, places)).tolist():
            for lru in link_targets([self.hrefs[at]], url, base)[0]:
                known = found.get(lru)
                if not known or (not known.anchor and known.place == places[at]):
                    rel = _text(_REL(self._document.tags[self.elements[at]])).lower().split()
                    said = self._anchor(at), self._sentence(at, sentences, language)
                    found[lru] = LinkContext(int(places[at]), *said, list(dict.fromkeys(rel)))
        return found

    def _base(self, url: str) -> str:
        names, tags = self._document.names, self._document.tags
        return base_url(_text(_HREF(tags[names.index("base")])) if "base" in names else None, url)

    def _anchor(self, at: int) -> str:
        words = "".join(self._words(self._starts[at], self._ends[at])).split()
        if not words:
            element, tags = self.elements[at], self._document.tags
            inside = [tags[n] for n in islice(self._inside(element), _TAGS_READ_FOR_A_LABEL)]
            own = tags[element]
            labels = *map(_ALT, inside), _ALT(own), _TITLE(own), *map(_TITLE, inside)
            words = next(filter(None, (_text(label).split() for label in labels)), [])
        return " ".join(words)[:MAX_ANCHOR]

    def _inside(self, element: int) -> Iterator[int]:
        """Yield the elements that open before a link closes."""
        pieces, at = self._document.pieces, self._document.tag_pieces
        for inner in range(element + 1, len(at)):
            if any(piece.endswith("</a") for piece in pieces[at[element] : at[inner]]):
                return
            yield inner

    def _words(self, start: int, end: int) -> Iterator[str]:
        """Yield some text nodes, with a space wherever a block begins."""
        firsts = self._blocks.bounds[slice(*np.searchsorted(self._blocks.bounds, [start, end]))]
        breaks = set(firsts.tolist())
        return (" " * (node in breaks) + self._blocks.parts[node] for node in range(start, end))

    @cached_property
    def _texts(self) -> list[str]:
        return running_texts(self._blocks)

    @cached_property
    def _lengths_before(self) -> list[int]:
        return [0, *accumulate(map(_length, self._blocks.parts))]

    def _sentence(self, at: int, known: dict[int, list[str]], language: str | None) -> str | None:
        """Return the sentence that holds a link, or the several that its anchor runs over."""
        if (block := int(self.firsts[at])) >= self.lasts[at]:
            return None
        last = min(self.lasts[at], block + MAX_SENTENCE)
        while block and not self._texts[block]:
            block -= 1
        blocks = range(block, last)
        for each in blocks:
            if each not in known:
                known[each] = split_sentences(self._texts[each], language)
        first = self._blocks.bounds[block]
        start, end = (
            self._lengths_before[node] - self._lengths_before[first]
            for node in (self._starts[at], self._ends[at])
        )
        chosen, passed, skipped = [], 0, 0
        for sentence in (sentence for each in blocks for sentence in known[each]):
            if (passed := passed + _length(sentence)) <= start:
                skipped = passed
                continue
            chosen.append(sentence.strip())
            if passed >= end:
                break
        text = " ".join(chosen)
        cut = max(0, min(start - skipped - MAX_SENTENCE // 3, len(text) - MAX_SENTENCE))
        return text[cut : cut + MAX_SENTENCE] or None

    def _in_navigation(self, text_sizes: Floats) -> Flags:
        """For each link, whether the site marks it as navigation, outside articles and comments."""
        document, outline, bounds = self._document, self._blocks.outline, self._blocks.bounds
        count = len(self.elements)
        running = np.append(0, np.cumsum(text_sizes))
        marked, spared = np.zeros(count, bool), np.zeros(count, bool)
        # Elements are in the page's order, so those within one follow it up to the first that
        # starts after its text. An image that comes just after it is taken to be within it.
        ends = np.searchsorted(outline.starts, outline.ends, "right")
        firsts = np.searchsorted(self.elements, np.arange(len(ends)))
        held_from, held_to = (np.searchsorted(bounds, at) for at in (outline.starts, outline.ends))
        # What holds most of the text wraps the page, whatever it is called.
        is_part = running[held_to] - running[held_from] <= running[-1] / 2
        lasts = np.searchsorted(self.elements, ends)
        holders, articles_end = np.flatnonzero(lasts > firsts), 0
        tags, numbers = outline.distinct_tags(holders)
        roles = np.array(list(map(_role, tags)), object)[numbers]
        has_role = roles.astype(bool)
        for element, role in zip(holders[has_role].tolist(), roles[has_role], strict=True):
            if role == "article":
                articles_end = max(articles_end, document.ends[element])
                continue
            is_in_article = document.starts[element] < articles_end
            if is_part[element] and not (role == "frame" and is_in_article):
                flags, within = (
                    spared if role == "comments" else marked,
                    slice(firsts[element], lasts[element]),
                )
                flags[within] |= self._ends[within] <= document.ends[element]
        return marked & ~spared


@lru_cache(maxsize=8192)
def _role(tag: str) -> str | None:
    """Tell from its tag what an element is for. An article may have a `frame` of its own."""
    if (name := tag.partition(" ")[0]) not in _CONTAINERS:
        return name if name == "article" else None
    labels = " ".join(_LABELS(tag)).lower() if tag != name else ""
    if labels and _COMMENTS(labels):
        return "comments"
    if name == "nav":
        return "navigation"
    return "frame" if name in ("header", "footer", "menu") or _NAVIGATION(labels) else None


def _text(attribute: re.Match[str] | None) -> str:
    return unescape_attribute(attribute[1]) if attribute else ""


def _length(text: str) -> int:
    """Count characters without spaces, which a block's text and its parts do not agree on."""
    return sum(map(len, text.split()))
