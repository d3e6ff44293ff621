"""Occurrences per million words: overall, in each web entity, and under each tag."""

from typing import Any

import numpy as np
from sqlalchemy import select

from corpuscore.memory.arrays import Ints
from corpuscore.memory.schema.core import tags
from corpuscore.shapes.search import EntityFrequency, Frequencies, Frequency, TagFrequency
from corpuscore.text.concordance.occurrences import Occurrences


def frequencies(found: Occurrences) -> Frequencies:
    """Entities without an occurrence are listed too, since their words count."""
    selection, counts = found.selection, found.counts()
    entity_ids, members = np.unique(selection.owners(selection.all_rows), return_inverse=True)
    holders = np.searchsorted(entity_ids, selection.owners(found.rows))
    sums = np.stack(
        [
            np.bincount(holders, counts, len(entity_ids)),
            np.bincount(members, selection.pages.words[selection.all_rows], len(entity_ids)),
            np.bincount(holders, counts > 0, len(entity_ids)),
        ],
        axis=1,
    ).astype(np.int64)
    by_entity = dict(zip(entity_ids.tolist(), sums, strict=True))
    by_tag: dict[tuple[str, str], Ints] = {}
    for category, value, entity_id in selection.memory.rows(select(tags)):
        if entity_id in by_entity:
            by_tag[category, value] = by_entity[entity_id] + by_tag.get((category, value), 0)
    names = selection.entity_names(list(by_entity))
    entities = [
        EntityFrequency(*names[entity_id], **_rate(row)) for entity_id, row in by_entity.items()
    ]
    return Frequencies(
        overall=Frequency(**_rate(sums.sum(axis=0))),
        entities=sorted(entities, key=lambda entity: -(entity.per_million or 0)),
        tags=[TagFrequency(*tag, **_rate(by_tag[tag])) for tag in sorted(by_tag)],
    )


def _rate(sums: Ints) -> dict[str, Any]:
    occurrences, words, pages = sums.tolist()
    per_million = round(occurrences / words * 1e6, 3) if words else None
    return {"occurrences": occurrences, "words": words, "per_million": per_million, "pages": pages}
