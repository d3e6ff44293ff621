"""Joining a PDF's lines into paragraphs, and the words and addresses that line ends have cut."""

import re
from functools import cached_property

from corpuscore.documents.files.bidi import HAS_RIGHT_TO_LEFT
from corpuscore.documents.files.content import Paragraph
from corpuscore.documents.files.layout import Block, Line, usual_height
from corpuscore.shapes.text import SENTENCE_STOPS

STARTS_ITEM = re.compile(
    r"[•◦▪■●○‣·*\uf000-\uf0ff]|(?:[-–]|\(?\d{1,2}[.)]|\(?[a-z]\)|\[\d+\])\s"
).match
_HYPHENS = "\ufffe\xad-\u2010"
_ENDS_SENTENCE = tuple(SENTENCE_STOPS + ":")
_IS_ADDRESS = re.compile(r"https?:|www\.").search
_IS_REST_OF_ADDRESS = re.compile(
    r"(?!https?:|www\.)(?:/|[\w%~.-]*\w[/_=?&#]|[\w-]+\.[a-z]{2,4}\b)"
).match
_IS_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f]{2}").match
_PUNCTUATION = '.,;:!?()[]"“”‘’«»'
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw.", "en", "og", "och", "eller"})
_HEADING_HEIGHTS = 1.25
_MAX_HEADING = 200


def join_lines(pages: list[list[Block]]) -> list[Paragraph]:
    blocks = [block for page in pages for block in page]
    lines = [line for block in blocks for line in block.lines]
    words, large = _Words(lines), _HEADING_HEIGHTS * usual_height(lines[:2000])
    paragraphs: list[Paragraph] = []
    last, last_block = None, None
    for block in blocks:
        for line in block.lines:
            if last and last_block and _continues(last, last_block, line, block):
                paragraph = paragraphs[-1]
                cut, between = words.joint(last.text, line.text)
                if cut:
                    paragraph.text = paragraph.text[:-1]
                paragraph.text += between
                paragraph.extend(line.text, line.links)
                if len(paragraph.text) > _MAX_HEADING:
                    paragraph.kind = "p"
            else:
                kind = line.bottom - line.top > large
                paragraphs.append(Paragraph(line.text, [*line.links], "h2" if kind else "p"))
            last, last_block = line, block
    return paragraphs


def _continues(last: Line, last_block: Block, line: Line, block: Block) -> bool:
    text, before = line.text, last.text
    if before[-1] in _HYPHENS and text[0].islower():
        return True
    height = last.bottom - last.top
    if not 0.8 * height <= line.bottom - line.top <= 1.25 * height or STARTS_ITEM(text):
        return False
    is_open = not before.endswith(_ENDS_SENTENCE)
    if is_open and text[0].islower() and len(before) > 20:
        return True
    # A line ends its paragraph if the next word would have fitted on it.
    word = (line.right - line.left) * (text.find(" ") + 1 or len(text)) / len(text)
    if before.isascii() or not HAS_RIGHT_TO_LEFT(before):
        room, indent = last_block.right - last.right, line.left - last.left
    else:
        room, indent = last.left - last_block.left, last.right - line.right
    if _IS_UNSPACED(text):
        word = height
    if room > word + height or last.right - last.left < 8 * height:
        return False
    if block is not last_block:  # in the next column or page
        return is_open and len(last_block.lines) > 1 and line.top < last.top
    return is_open or indent < height / 2


class _Words:
    """Tells a word cut by a hyphen from a compound, by how the document spells it elsewhere."""

    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines

    @cached_property
    def _known(self) -> set[str]:
        words: list[str] = []
        is_rest = False
        for line in self._lines:
            words.append(line.text.partition(" ")[2] if is_rest else line.text)
            is_rest = line.text[-1] in _HYPHENS
        return {word.strip(_PUNCTUATION) for word in set(" ".join(words).lower().split())}

    @cached_property
    def _cuts_words(self) -> bool:
        """Whether it was set with hyphenation, which word processors seldom use."""
        return sum(line.text[-1] in _HYPHENS for line in self._lines) > len(self._lines) / 40

    def joint(self, before: str, after: str) -> tuple[bool, str]:
        """Return whether to drop the last character of a line, and what to put before the next."""
        end, first = before[-1], before[before.rfind(" ") + 1 :]
        if ("." in first or ":" in first) and _IS_ADDRESS(first):
            if end in _HYPHENS:
                return True, "-"
            return False, "" if end in "_=&" or _IS_REST_OF_ADDRESS(after) else " "
        if end not in _HYPHENS or len(first) == 1:
            return False, "" if end > "\u0e00" and _IS_UNSPACED(end + after[0]) else " "
        if end == "\xad":
            return True, ""
        first, second = first[:-1].strip(_PUNCTUATION), after.partition(" ")[0]
        if second in _CONJUNCTIONS and first.lower() + second not in self._known:
            return True, "- "  # as in "pre- and post-war"
        return True, "-" if self._is_compound(first, second.strip(_PUNCTUATION)) else ""

    def _is_compound(self, first: str, second: str) -> bool:
        if not (first[-1:].isalpha() and second[:1].isalpha()):
            return True
        if second[0].isupper() != first.isupper() and len(first) > 1:
            return True
        first, second, known = first.lower(), second.lower(), self._known
        if first + second in known:
            return False
        if f"{first}-{second}" in known or "-" in first:
            return True
        if not self._cuts_words:
            return any(len(half) > 2 and half in known for half in (first, second))
        return min(len(first), len(second)) > 3 and first in known and second in known
