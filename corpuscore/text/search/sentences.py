"""Cutting clean text into sentences."""

import re
from collections.abc import Iterator

import sentencex

# A sentence never runs from one paragraph, list item or table cell into the next.
_BETWEEN_BLOCKS = re.compile(r"[\n\t]")


def split_sentences(text: str, language: str | None) -> list[str]:
    return [sentence for block in blocks_of(text) for sentence in sentences_of(block, language)]


def blocks_of(text: str) -> list[str]:
    return _BETWEEN_BLOCKS.split(text) if "\t" in text else text.split("\n")


def sentences_of(block: str, language: str | None) -> Iterator[str]:
    waiting = ""
    for piece in sentencex.segment(language or "en", block):
        waiting += piece
        # "M." before a name, or "2." before an item, is not a sentence.
        if (sentence := waiting.strip()) and not (len(sentence) == 2 and sentence[1] == "."):
            yield sentence
            waiting = ""
    if waiting.strip():
        yield waiting.strip()
