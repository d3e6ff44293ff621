"""The passage of a page that shows best why it was found."""

import re

from corpuscore.text.search.matching import Matcher, Span
from corpuscore.text.search.query import Phrase
from corpuscore.text.search.words import BREAK, fold, has_unspaced

_LENGTH, _LEAD = 240, 70
_PASSAGES_COMPARED = 3
_HEADING_LENGTH = 80
# Blocks longer than this are cut at a space, so that no page is costly to look through.
_PASSAGE = re.compile(r"[^\n]{1,1000}(?![^\s])|[^\n]{1,1000}")


class Snippets:
    def __init__(self, phrases: list[Phrase]) -> None:
        self._whole = _matcher(phrases)
        # A phrase also matches across punctuation, where it is not found as it is written.
        self._apart = _matcher(
            [
                Phrase((token,), phrase.is_prefix and token == phrase.tokens[-1])
                for phrase in phrases
                for token in phrase.tokens
                if token != BREAK
            ]
        )

    def of(self, text: str) -> tuple[str, list[Span]]:
        passages = _PASSAGE.findall(text) if len(text) > 20_000 else text.split("\n")
        found = _richest(self._whole, passages) or _richest(self._apart, passages)
        return _cut(*found) if found else _cut(" ".join(text[: 2 * _LENGTH].split()), [])


def _matcher(phrases: list[Phrase]) -> Matcher:
    forms: tuple[list[str], list[str]] = ([], [])
    for phrase in phrases:
        for joint in " -'":
            written = phrase.tokens[0]
            for token in phrase.tokens[1:]:
                is_close = has_unspaced(token) or has_unspaced(written[-1])
                written += token if is_close else joint + token
            forms[phrase.is_prefix].append(written)
    return Matcher(*forms)


def _richest(matcher: Matcher, passages: list[str]) -> tuple[str, list[Span]] | None:
    """Of the first few passages with a find, the one with the most different words."""
    candidates = []
    for passage in passages:
        if spans := matcher.spans(passage):
            different = len({fold(passage[start:end]) for start, end in spans})
            candidates.append(((different, len(passage) > _HEADING_LENGTH), passage, spans))
            if len(candidates) == _PASSAGES_COMPARED:
                break
    return max(candidates, key=lambda candidate: candidate[0])[1:] if candidates else None


def _cut(passage: str, spans: list[Span]) -> tuple[str, list[Span]]:
    first, first_end = spans[0] if spans else (0, 0)
    start = max(min(first - _LEAD, len(passage) - _LENGTH), 0)
    if start:
        start = passage.find(" ", start, first) + 1 or start
    end = max(start + _LENGTH, first_end)
    if end < len(passage) and (space := passage.rfind(" ", max(first_end, end - 30), end)) > 0:
        end = space
    opening, closing = "…" * (start > 0), "…" * (end < len(passage))
    shift = len(opening) - start
    marks = [(begin + shift, stop + shift) for begin, stop in spans if stop <= end]
    return opening + passage[start:end].replace("\t", " ") + closing, marks
