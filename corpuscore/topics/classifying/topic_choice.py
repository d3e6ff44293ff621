"""One topic from all the keywords in an address."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from corpuscore.lru import registered_domain
from corpuscore.topics.classifying.built_in import (
    CORONAVIRUS,
    GEOGRAPHY,
    INTERNATIONAL,
    LOCAL,
    MULTIMEDIA,
    NATIONAL,
    OTHER,
    PRIVACY,
    REGIONAL,
    KeywordTopic,
    built_in_keywords,
)
from corpuscore.topics.classifying.dictionary import Reading

# /videos/cricket is a page of videos, and /coronavirus/india one about the pandemic.
_OVERRULING = (PRIVACY, MULTIMEDIA, CORONAVIRUS)


def from_folders(readings: Sequence[Reading], host: str) -> KeywordTopic | None:
    """Choose a path's keyword. A deeper folder wins only if it is more specific."""
    chosen = None
    for reading in readings:
        if reading.is_service:
            return reading.entries[0]
        if reading.entries:
            chosen = _step_down(chosen, reading.entries)
        elif chosen and chosen[1:3] == (REGIONAL, "place") and len(reading.unknown) == 1:
            chosen = chosen._replace(topic=LOCAL)  # no list has all the towns under /bihar/
    if chosen and chosen.country and (country := _country_of(host)):
        return chosen._replace(topic=NATIONAL if country == chosen.country else INTERNATIONAL)
    return chosen


def from_headline(reading: Reading) -> KeywordTopic | None:
    """Return a keyword of the subject with most keywords in an article's name or anchor text."""
    subjects = [
        entry
        for entry in reading.entries
        if _is_subject(entry) and entry.topic not in (PRIVACY, MULTIMEDIA)
    ]
    if len(subjects) < 2:
        return subjects[0] if subjects else None
    votes: dict[str, int] = {}
    for entry in subjects:
        votes[entry.topic] = votes.get(entry.topic, 0) + (1 if entry.role == "word" else 2)
    return max(subjects, key=lambda entry: votes[entry.topic])


def _step_down(above: KeywordTopic | None, entries: Sequence[KeywordTopic]) -> KeywordTopic:
    """Choose between the keyword of the folders above and those of the next folder."""
    best = entries[0] if len(entries) == 1 else max(entries, key=_weight)
    if above is None or above.topic == OTHER or _weight(best) > max(_weight(above), 4):
        return best
    if best.topic == OTHER or _weight(above) > 4:
        return above
    if not _is_subject(above):
        # Under /world, every place is abroad.
        abroad = above.topic == INTERNATIONAL and not _is_subject(best)
        return above if abroad else best
    if best.role == "own" and _is_subject(best):
        return best
    if same := [entry for entry in entries if entry.topic == above.topic]:
        return max([above, *same], key=_weight)
    return best if best.role == "name" else above


def _weight(entry: KeywordTopic) -> int:
    if entry.role in ("name", "own") and _is_subject(entry):
        if entry.topic in _OVERRULING:
            return 7 - _OVERRULING.index(entry.topic)
        return 4 if entry.role == "own" else 3
    if entry.topic == OTHER:
        return 0
    return 2 if _is_subject(entry) else 1


def _is_subject(entry: KeywordTopic) -> bool:
    return entry.topic != OTHER and entry.topic not in GEOGRAPHY


@cache
def _countries() -> dict[str, str]:
    return {key: entry.country for key, entry in built_in_keywords().items() if entry.country}


@lru_cache(maxsize=1 << 12)
def _country_of(host: str) -> str | None:
    countries, suffix = _countries(), host.rpartition(".")[2]
    if suffix in countries.values():
        return suffix
    name = re.sub(r"\W", "", registered_domain(host) or host)
    return next((code for key, code in countries.items() if len(key) > 4 and key in name), None)
