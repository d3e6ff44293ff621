"""What relevance takes from the addresses of entities."""

from typing import NamedTuple
from zlib import crc32

import numpy as np
from sqlalchemy import select

from corpuscore.db import Ints, ints, joined
from corpuscore.lru import default_name, twin_key
from corpuscore.memory import Reader
from corpuscore.memory.schema.core import entities
from corpuscore.prospects.features import occurrences
from corpuscore.prospects.pages import Words, endings_of, site_term, words_in


class Addresses(NamedTuple):
    """`ids` and `terms` list each occurrence of a term. The others are by entity id."""

    lrus: dict[int, str]
    sites: Ints
    sampling_keys: Ints
    ids: Ints
    terms: Ints

    def updated(self, reader: Reader) -> "Addresses":
        """Return those of the reader's entities. Only the new addresses are worked out."""
        lrus: dict[int, str] = dict(reader.rows(select(entities.c.id, entities.c.lru)))
        new = {id_: lru for id_, lru in lrus.items() if self.lrus.get(id_) != lru}
        kept = ints(lrus.keys() - new.keys())
        sites, keys = np.zeros((2, reader.counters.next_entity), np.int64)
        sites[kept], keys[kept] = self.sites[kept], self.sampling_keys[kept]
        sites[ints(new)] = ints(map(site_term, new.values()))
        keys[ints(new)] = ints(crc32(twin_key(lru).encode()) for lru in new.values())
        ids, terms = occurrences({id_: _terms_of(lru) for id_, lru in new.items()})
        is_kept = np.isin(self.ids, kept)
        return Addresses(
            lrus,
            sites,
            keys,
            joined([self.ids[is_kept], ids]),
            joined([self.terms[is_kept], terms]),
        )


NO_ADDRESSES = Addresses({}, ints(()), ints(()), ints(()), ints(()))


def words_of_address(lru: str) -> Words:
    host, _, path = default_name(lru).partition("/")
    return words_in(host.rpartition(".")[0], path)


def _terms_of(lru: str) -> Ints:
    words = words_of_address(lru)
    return joined([words.terms, endings_of(words)])
