"""Cutting clean text into sentences."""

import re
from collections.abc import Iterator

import sentencex

# A sentence never runs from one paragraph, list item or table cell into the next.
_BETWEEN_BLOCKS = re.compile(r"[\n\t]")
# A short quotation stays in its sentence. One of a paragraph's length is cut like other text.
_LONGEST_UNCUT = 300
_QUOTATION_MARK = re.compile('["“”„«»「」]')
_OPENING_MARK_AT_END = re.compile(r'(\s["“„»«]|\s«\s|「)\Z')


def split_sentences(text: str, language: str | None) -> list[str]:
    return [sentence for block in blocks_of(text) for sentence in sentences_of(block, language)]


def blocks_of(text: str) -> list[str]:
    return _BETWEEN_BLOCKS.split(text) if "\t" in text else text.split("\n")


def sentences_of(block: str, language: str | None) -> Iterator[str]:
    waiting = ""
    for piece in _pieces(block, language or "en"):
        waiting += piece
        # "M." before a name, or "2." before an item, is not a sentence.
        if (sentence := waiting.strip()) and not (len(sentence) == 2 and sentence[1] == "."):
            yield sentence
            waiting = ""
    if waiting.strip():
        yield waiting.strip()


def _pieces(block: str, language: str) -> Iterator[str]:
    for piece in sentencex.segment(language, block):
        start = end = 0
        if len(piece) > _LONGEST_UNCUT:
            for part in sentencex.segment(language, _QUOTATION_MARK.sub(" ", piece))[:-1]:
                end += len(part)
                opening = _OPENING_MARK_AT_END.search(piece, max(end - 3, start), end)
                cut = opening.start() if opening else end
                yield piece[start:cut]
                start = cut
        yield piece[start:]
