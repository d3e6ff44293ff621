"""Sparse matrices of weighted terms, with a row for each entity id."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy  # its parts load on first use
from numpy.typing import NDArray

from corpuscore.db import Ints, ints, joined

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
# A term that one row alone has can match nothing, and must not drown out those that can.
_WEIGHT_IF_UNIQUE = 0.2


def weigh_terms(holders: Ints, rows: int) -> tuple[Floats, Floats]:
    """Return each term's rarity and weight, given how many of the rows have it."""
    rarity = np.log((rows + 2) / (holders + 0.5))
    return rarity, rarity * np.where(holders > 1, 1, _WEIGHT_IF_UNIQUE)


class Features:
    """Tf-idf, with rows of length 1. `rows` and `terms` list each occurrence of a term."""

    def __init__(self, size: int, rows: Ints, terms: Ints) -> None:
        self.terms, columns = np.unique(terms, return_inverse=True)
        shape = size, len(self.terms)
        matrix = scipy.sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
        lengths = np.diff(matrix.indptr)
        self.has: Flags = lengths > 0
        holders = np.bincount(matrix.indices, minlength=len(self.terms))
        self.rarity, weights = weigh_terms(holders, int(self.has.sum()))
        values = np.log1p(matrix.data) * weights[matrix.indices]
        owners = np.repeat(np.arange(size), lengths)
        matrix.data = values / np.sqrt(np.bincount(owners, values**2, size))[owners]
        self.matrix = matrix

    @classmethod
    def of(cls, size: int, terms: Mapping[int, Ints]) -> "Features":
        return cls(size, *occurrences(terms))

    def rows(self, ids: Ints) -> "scipy.sparse.csr_array":
        return self.matrix[ids]

    def scores(self, weights: Floats) -> Floats:
        """Return each row's sum of these weights of the terms, times its own."""
        found: Floats = self.matrix @ weights
        return found

    def pick(self, values: Floats, terms: Ints) -> Floats:
        """Given a value for each column, return that of each of `terms`, or 0 if it has none."""
        if not len(self.terms):
            return np.zeros(len(terms))
        at = np.minimum(np.searchsorted(self.terms, terms), len(self.terms) - 1)
        return np.where(self.terms[at] == terms, values[at], 0)

    def column(self, term: int) -> Floats:
        """Return a term's weight in each row."""
        return self.scores((self.terms == term).astype(float))


def occurrences(terms: Mapping[int, Ints]) -> tuple[Ints, Ints]:
    """Return the row and the term of each occurrence, given each row's terms."""
    return np.repeat(ints(terms), ints(map(len, terms.values()))), joined(terms.values())
