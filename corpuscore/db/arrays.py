"""NumPy arrays of ids: building and grouping them, and converting them for SQLite."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpuscore.db.transaction import json_text

Ints = NDArray[np.signedinteger[Any]]
PACKED = np.dtype("<i4")
LOW_HALF = (1 << 32) - 1


def ints(values: Iterable[int]) -> Ints:
    return np.fromiter(values, np.int64)


def unpack(blob: bytes | None) -> Ints:
    return np.frombuffer(blob or b"", PACKED)


def parse_ints(text: str | None) -> Ints:
    """Parse the output of SQLite's `group_concat`."""
    return np.fromstring(text, np.int64, sep=",") if text else np.empty(0, np.int64)


def as_json(values: Ints) -> str:
    return json_text(values.tolist())


def pair_keys(high: Ints, low: Ints) -> Ints:
    """Pack each pair into one integer, which sorts as the pair does."""
    return high.astype(np.int64) << 32 | low


def distinct(values: Ints) -> Ints:
    """Return the sorted unique values. Several times faster than `np.unique`, which hashes."""
    ordered = np.sort(values)
    return ordered[group_starts(ordered)]


def group_starts(ordered: Ints) -> Ints:
    """Return the index at which each run of equal values begins."""
    differs = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=differs[1:])
    return np.flatnonzero(differs)


def count_each(values: Ints) -> tuple[Ints, Ints]:
    """Return the sorted unique values, and how often each occurs."""
    ordered = np.sort(values)
    starts = group_starts(ordered)
    return ordered[starts], np.diff(starts, append=len(ordered))


def joined(arrays: Iterable[Ints]) -> Ints:
    return np.concatenate([np.empty(0, np.int64), *arrays])
