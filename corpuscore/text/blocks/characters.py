"""Characters and words of many strings at once, counted and hashed by NumPy."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from corpuscore.shapes.text import SENTENCE_STOPS
from corpuscore.text.blocks.outline import Integers

LOWER, UPPER, CASELESS, WIDE, DIGIT, BLANK, STOP, COMMA, COLON, QUOTE, MONEY, BAR, OTHER = range(13)
CLASS_COUNT = 13

_PUNCTUATION = {
    STOP: SENTENCE_STOPS,
    COMMA: ",;，、；،",
    COLON: ":：",
    QUOTE: "\"'“”‘’„「」«»",
    BAR: "|•·›>/©®→←–—-",
}
_CATEGORIES = {
    "Ll": LOWER,
    "Lu": UPPER,
    "Lt": UPPER,
    "Nd": DIGIT,
    "Sc": MONEY,
    "Zs": BLANK,
    "Cc": BLANK,
    **dict.fromkeys(["Lo", "Lm", "Mn", "Mc"], CASELESS),
}
_LONGEST = 32
_STEM = 5


@dataclass(slots=True)
class Words:
    """The result of `scan`: arrays with an item per character, string or word."""

    classes: NDArray[np.uint8]  # of each character
    offsets: Integers  # string i has the characters from offsets[i], the last being a separator
    hashes: Integers  # of each word, whatever its letter case
    stems: Integers  # of its first letters, which inflection spares; or of two wide characters
    owners: Integers  # the string that each word is in
    capitals: NDArray[np.bool_]
    starts: Integers
    lengths: Integers


def scan(strings: list[str], camel_case: bool = False, fold_digits: bool = True) -> Words:
    """Find and hash the words: runs of letters and digits, or one Chinese or Japanese character."""
    class_of, letter_of, factors = _tables(fold_digits)
    codes = np.frombuffer(("\n".join(strings) + "\n").encode("utf-32-le"), np.uint32)
    codes = codes.astype(np.intp)  # or each `take` would
    offsets = np.zeros(len(strings) + 1, np.int64)
    (np.fromiter(map(len, strings), np.int64, len(strings)) + 1).cumsum(out=offsets[1:])
    classes = class_of.take(codes, mode="clip")
    in_word, wide = classes <= DIGIT, classes == WIDE
    is_cut = np.ones(len(codes) + 1, bool)  # before each character
    is_cut[1:-1] = ~(in_word[:-1] & in_word[1:]) | wide[:-1] | wide[1:]
    if camel_case:
        is_cut[1:-1] |= (classes[:-1] == LOWER) & (classes[1:] == UPPER)
    starts = (in_word & is_cut[:-1]).nonzero()[0]
    lengths = (in_word & is_cut[1:]).nonzero()[0] + 1 - starts
    # Each character's place in its word. What is no part of a word counts for 0 wherever it is.
    places = np.ones(len(codes), np.intp)
    places[starts[1:]] += starts[:-1] - starts[1:]
    places[starts[:1]] = -starts[:1]
    values = letter_of.take(codes, mode="clip")
    values *= factors.take(places.cumsum(out=places), mode="clip")
    running = np.zeros(len(codes) + 1, np.int64)
    values.cumsum(out=running[1:])
    before = running.take(starts)
    hashes = running.take(starts + lengths) - before
    stems = running.take(starts + np.minimum(lengths, _STEM)) - before
    if wide.any():
        paired = np.flatnonzero(wide[starts] & wide[starts + 1])
        stems[paired] += scramble(hashes[paired + 1])
    owners = np.repeat(np.arange(len(strings)), np.diff(np.searchsorted(starts, offsets)))
    capitals = classes[starts] == UPPER
    return Words(classes, offsets, hashes, stems, owners, capitals, starts, lengths)


def scramble(numbers: Integers) -> Integers:
    """Spread integers evenly over 64 bits, so that sums of them seldom collide."""
    mixed = (numbers + 0x632BE59BD9B4E019) * 0x2545F4914F6CDD1D
    return (mixed ^ (mixed >> 29)) * 0x5851F42D4C957F2D


@cache
def _tables(fold_digits: bool) -> tuple[NDArray[np.uint8], Integers, Integers]:
    """Return each character's class and value in a word, and each position's hash factor."""
    characters = [chr(code) for code in range(0x10000)]
    classes = np.array([_CATEGORIES.get(unicodedata.category(c), OTHER) for c in characters], "u1")
    for start, end in (0x3041, 0x3100), (0x3400, 0xA000):
        classes[start:end] = WIDE
    for kind, members in _PUNCTUATION.items():
        classes[[ord(member) for member in members]] = kind
    folded = np.array([ord(character.lower()[0]) for character in characters], np.int64)
    if fold_digits:
        folded[classes == DIGIT] = ord("0")
    return classes, folded * (classes <= DIGIT), scramble(np.arange(_LONGEST))
