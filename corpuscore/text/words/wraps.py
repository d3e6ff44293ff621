"""Sentences that run on over a line break.

Clean text ends a line at each `<br>`. Where a sentence goes on, the stored text has another
character in place of that newline, so that it can be read as lines or as running text.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from corpuscore.shapes.text import SENTENCE_STOPS
from corpuscore.text.blocks import LINE, Blocks, Flags
from corpuscore.text.words.abbreviations import goes_on
from corpuscore.text.words.tokens import has_unspaced

_AS_SPACE, _AS_NOTHING = "\u2028", "\u2029"
_SPACED_WRAP = re.compile(f"{_AS_SPACE} *")
_ENDS_SENTENCE = re.compile(rf"[{SENTENCE_STOPS}…][\"'”’»)」』）\s]*\Z").search
_OPENS_ITEM = re.compile(r"[-–—•*·>#]|\w{1,2}[.)]\s|\w+[:-][\s/]").match
# A comma, or an article or a preposition, which most languages keep short.
_LEFT_HANGING = re.compile(r"(?:[,，、،]|\s[a-zà-ÿа-яά-ώ]{1,3})\Z").search
_SHORTEST_WRAPPED, _LONGEST_HEADING = 20, 70


def mark_wraps(text: str, blocks: Blocks, kept: Flags) -> str:
    """Mark the newlines that a sentence runs over, in the text that the kept blocks make."""
    done, parts = 0, []
    for _, lines, are_titles in _paragraphs(blocks, kept):
        if (start := text.find("\n".join(lines), done)) >= 0:
            parts += [text[done:start], _rejoined(lines, are_titles)]
            done = start + len(parts[-1])
    return "".join([*parts, text[done:]])


def running_texts(blocks: Blocks) -> list[str]:
    """Return each block's text. One that goes on with a sentence is moved to the block before."""
    texts = list(blocks.texts)
    for numbers, lines, are_titles in _paragraphs(blocks, np.ones(len(blocks), bool)):
        marked, first, start, end = _rejoined(lines, are_titles), numbers[0], 0, 0
        for number in numbers:
            end += len(texts[number]) + 1
            texts[number] = ""
            if marked[end - 1 : end] in ("\n", ""):
                texts[first] = as_running_text(marked[start : end - 1])
                first, start = number + 1, end
    return texts


def as_running_text(stored: str) -> str:
    if _AS_SPACE in stored:
        stored = _SPACED_WRAP.sub(" ", stored)
    return stored.replace(_AS_NOTHING, "")


def as_lines(stored: str) -> str:
    return stored.replace(_AS_SPACE, "\n").replace(_AS_NOTHING, "\n")


def _paragraphs(blocks: Blocks, kept: Flags) -> Iterator[tuple[range, list[str], list[bool]]]:
    """Yield each run that only `<br>` or `<pre>` breaks: blocks, lines, and which are titles."""
    numbers = np.flatnonzero(kept).tolist()
    has_next = set(np.flatnonzero(kept[:-1] & kept[1:] & (blocks.gaps[1:] == LINE)).tolist())
    in_runs = [n for n in numbers if n in has_next or n - 1 in has_next or "\n" in blocks.texts[n]]
    is_bold = blocks.inside("bold", "link").tolist() if in_runs else []
    lines: list[str] = []
    are_titles: list[bool] = []
    first = 0
    for number in in_runs:
        first = first if lines else number
        lines += blocks.texts[number].split("\n")
        is_title = is_bold[number] and not (number in has_next and is_bold[number + 1])
        are_titles += [is_title] * (len(lines) - len(are_titles))
        if number not in has_next:
            yield range(first, number + 1), lines, are_titles
            lines, are_titles = [], []


def _rejoined(lines: list[str], are_titles: list[bool]) -> str:
    """Join lines from the last, since a line is more likely wrapped if its sentence ends later."""
    parts, will_end = [lines[-1]], False
    for (after, line), is_title in zip(pairwise(lines[::-1]), are_titles[-2::-1], strict=True):
        will_end = will_end or bool(_ENDS_SENTENCE(after[-9:]))
        if not _runs_on(line.strip(), after.strip(), will_end, is_title):
            joint, will_end = "\n", False
        elif has_unspaced(line[-1] + after[0]) or (line[-1] == "-" and line[-2:-1].isalpha()):
            joint = _AS_NOTHING
        else:
            joint = _AS_SPACE
        parts += [joint, line]
    return "".join(reversed(parts))


def _runs_on(line: str, after: str, will_end: bool, is_title: bool) -> bool:
    if not line or not after or line[-1] in ":：;{}" or _OPENS_ITEM(after):
        return False
    if _ENDS_SENTENCE(line[-9:]):
        return will_end and goes_on(line, after, language="")
    width = len(line) * (3 if has_unspaced(line) else 1)
    if after[0].islower():
        return will_end or (line.count(" ") >= 4 and not line[0].islower())
    if not will_end or is_title or line[-1] == ")" or ": " in line[:20]:
        return False
    if _LEFT_HANGING(line[-4:]) or width > _LONGEST_HEADING:
        return True
    return width >= _SHORTEST_WRAPPED and 2 * len(line) >= len(after)
