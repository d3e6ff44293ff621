"""Which text nodes each element of a document holds, and which of them a reader sees."""

import re
from itertools import count, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpuscore.text.blocks.document import Document

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]  # single precision wherever the network sees them

_KINDS = {
    "link": "a",
    "bold": "b strong",
    "italic": "cite em i small",
    "code": "code kbd samp tt",
    "pre": "listing pre",
    "h1": "h1",
    "heading": "h2 h3 h4 h5 h6",
    "paragraph": "p",
    "item": "dd dt li",
    "cell": "td th",
    "caption": "caption figcaption",
    "control": "button input label option select textarea",
    "raised": "sup",
    "image": "img picture video",
    "table": "table",
    "row": "tr",
    "dialog": "dialog",
    "area": "area",
}
_KIND_NUMBERS = {kind: number for number, kind in enumerate(_KINDS, start=1)}
_KIND_OF = {name: _KIND_NUMBERS[kind] for kind in _KINDS for name in _KINDS[kind].split()}
_HIDDEN = re.compile(
    r' (?:hidden="(?!until)|style="[^"]*(?i:display\s*:\s*none|visibility\s*:\s*hidden))'
).search
# What a click opens is content, and so is what React streams in under an id such as `S:1`.
_FOLDED = re.compile(
    r'tab(?!le|index)|panel|accord|collaps|answer|faq|more|read|expand|toggle|slide|spoiler|"S:\w'
    r"|transcript|aria-labelledby",
    re.I,
).search


class Outline:
    """The elements of a document, as arrays."""

    def __init__(self, document: Document) -> None:
        self.count = len(document.texts)
        self.starts: Integers = np.array(document.starts, np.int64)
        self.ends: Integers = np.array(document.ends, np.int64)
        self._kinds = np.fromiter(map(_KIND_OF.get, document.names, repeat(0)), np.int64)
        self._inside = covered(self._kinds, self.starts, self.ends, len(_KINDS) + 1, self.count)
        self._tags, seen = document.tags, dict[str, int]()
        self._first_alike = np.fromiter(map(seen.setdefault, self._tags, count()), np.int64)
        self.hidden: Flags = self._hidden()  # for each text node

    def distinct_tags(self, elements: Integers) -> tuple[list[str], Integers]:
        """Return these elements' tags, each once, and the position there of each element's.

        A page repeats most of its tags, so what is read from a tag is read from these.
        """
        alike, is_used = self._first_alike[elements], np.zeros(len(self._tags), bool)
        is_used[alike] = True
        tags = list(map(self._tags.__getitem__, is_used.nonzero()[0].tolist()))
        return tags, is_used.cumsum()[alike] - 1

    def elements(self, kind: str) -> Flags:
        chosen: Flags = self._kinds == _KIND_NUMBERS[kind]
        return chosen

    def inside(self, kind: str) -> Flags:
        """For each text node, whether an element of this kind is among its ancestors."""
        row: Flags = self._inside[_KIND_NUMBERS[kind]]
        return row

    def _hidden(self) -> Flags:
        """Mark what attributes hide, unless it holds the headline: a script will show that."""
        hidden, headline, tags = np.zeros(self.count, bool), self.inside("h1"), self._tags
        with_text = (self.ends > self.starts).nonzero()[0]
        distinct, numbers = self.distinct_tags(with_text)
        hides = [(" style=" in tag or " hidden=" in tag) and _HIDDEN(tag) for tag in distinct]
        suspects = with_text[np.array(hides, bool)[numbers]].tolist()
        dialogs = np.flatnonzero(self.elements("dialog")).tolist()
        for element in suspects + [each for each in dialogs if ' open="' not in tags[each]]:
            held = slice(self.starts[element], self.ends[element])
            if not _FOLDED(tags[element]) and not headline[held].any():
                hidden[held] = True
        return hidden


def covered(rows: Integers, starts: Integers, ends: Integers, height: int, width: int) -> Flags:
    """Return a table of flags, set in each given row from its start up to its end."""
    size, firsts = height * (width + 1), rows * (width + 1)
    steps = np.bincount(firsts + starts, minlength=size) - np.bincount(
        firsts + ends, minlength=size
    )
    return (steps.cumsum() > 0).reshape(height, width + 1)[:, :-1]
