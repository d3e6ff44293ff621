"""The one section that stands for a topic on a site."""

from collections.abc import Sequence

from corpuscore.topics.built_in import OTHER
from corpuscore.topics.classifier import Verdict
from corpuscore.topics.dictionary import Dictionary
from corpuscore.topics.kinds import Anchor
from corpuscore.topics.words import address_of

_SOURCES = ("correction", "dictionary", "anchor text", "embedding", "none")


def best_sections(
    anchors: Sequence[Anchor], verdicts: Sequence[Verdict], dictionary: Dictionary
) -> dict[str, int]:
    """For each topic but Other, the position of its best section in `anchors`.

    The best is the most general: /sport before /sport/tennis, /tennis and /sport-awards.
    """
    ranked = sorted(
        (_rank(anchor, verdict, dictionary), position)
        for position, (anchor, verdict) in enumerate(zip(anchors, verdicts, strict=True))
        if verdict.kind == "section" and verdict.topic != OTHER
    )
    return {verdicts[position].topic: position for _, position in reversed(ranked)}


def _rank(anchor: Anchor, verdict: Verdict, dictionary: Dictionary) -> tuple[float, ...]:
    address = address_of(anchor.lru)
    folders = [each for each in map(dictionary.read, address.segments) if not each.is_empty]
    entry = dictionary.entries.get(verdict.keyword or "")
    is_name = entry is not None and entry.role in ("name", "own")
    return (
        _SOURCES.index(verdict.source),
        bool(folders and folders[-1].unknown),
        max(1, len(folders)),
        entry is not None and entry.role == "place",
        not is_name,
        not verdict.keyword or verdict.keyword[:5] not in verdict.topic.casefold(),
        bool(address.query),
        anchor.menu_position or float("inf"),
        address.length,
    )
