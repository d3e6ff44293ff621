"""Turning attempts at pages into sightings, new versions, and changes to the present."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from corpuscore.db import Ints
from corpuscore.documents import header_of, http_date
from corpuscore.memory import Writer
from corpuscore.memory.pages.bodies import NewBodies
from corpuscore.memory.pages.present import Present
from corpuscore.memory.pages.versions import (
    History,
    Sighting,
    Version,
    load_histories,
    load_targets,
    save_history,
    version_of,
)
from corpuscore.shapes.fetching import FetchedPage, Headers

# Times come back from SQLite with fifteen digits.
_SAME_TIME_SECONDS = 0.001
_DISCARDED = "The site confirmed a copy that has since been removed from the corpus."


class Attempt(NamedTuple):
    """A fetched page, with the ids of itself, its links and its redirect."""

    page: FetchedPage
    page_id: int
    targets: Ints
    redirect_id: int | None


class Sightings:
    """Records one batch of attempts. With `links_are_given`, they are not read from the bodies."""

    def __init__(
        self, writer: Writer, present: Present, attempts: Sequence[Attempt], links_are_given: bool
    ) -> None:
        self._writer, self._present, self._links_are_given = writer, present, links_are_given
        self._now = time.time()
        self._bodies = NewBodies(writer, {a.page.body_hash for a in attempts if a.page.body_hash})
        self._versions: list[Version] = []
        self._sightings: list[Sighting] = []
        self.pages_seen: list[tuple[FetchedPage, Version]] = []
        """The 2xx answers among the attempts, each with the version that it saw."""
        self._histories = load_histories(
            writer, {each.page_id for each in attempts if self._needs_history(each)}
        )
        compared = {
            each.page_id: present[each.page_id]
            for each in attempts
            if self._differs_by_links(each.page) and present[each.page_id].crawled
        }
        self._stored_targets = load_targets(
            writer, [(id_, record.version or 0) for id_, record in compared.items()]
        )

    def add(self, attempt: Attempt) -> bool:
        """Record an attempt, unless it is an imported copy that adds nothing. Return whether."""
        page, page_id = attempt[:2]
        seen, history = self._sighting(attempt), self._histories[page_id]
        version = None
        if page.has_content:
            if self._adds_nothing(attempt, seen, history):
                return False
            version = self._version(attempt, seen, history)
            if version.crawled:
                self.pages_seen.append((page, version))
        elif page.status == 304:
            version = self._confirmed(attempt)
            seen = seen if version else replace(seen, error=_DISCARDED)
        elif page.seen_by < 0 and any(_same_time(seen, other) for other in history.sightings):
            return False
        if version:
            seen = replace(seen, version=version.number, status=None, error=None)
        self._sightings.append(seen)
        history.sightings.append(seen)
        if page.is_present and seen.rank >= (self._present[page_id].rank or 0):
            self._show(page, seen, version)
        return True

    def save(self) -> None:
        self._bodies.save()
        save_history(self._writer, self._versions, self._sightings)

    def _needs_history(self, attempt: Attempt) -> bool:
        """Return False for the two usual cases: a new page, and one found as it was."""
        page, held = attempt.page, self._present[attempt.page_id]
        if page.seen_by < 0 or page.is_backdated or not page.is_present:
            return bool(held.versions_made or held.fetched_at)
        if not page.has_content:
            return page.confirms != held.version and page.status == 304
        shown = version_of(held)
        is_same = shown is not None and shown.content == self._described(attempt).content
        return held.versions_made > 0 and (not is_same or self._differs_by_links(page))

    def _sighting(self, attempt: Attempt) -> Sighting:
        """Return the attempt as a failure, with its place in time."""
        page, page_id = attempt[:2]
        at, ranked_at = page.fetched_at, None
        if page.seen_by < 0 and not self._is_dated(page):
            at = self._now
        if page.is_truncated:
            ranked_at = 0.0
        elif page.is_present and not self._is_dated(page):
            # What is fetched now is the newest, whatever the clock said before.
            newest = max(at or self._now, self._present[page_id].rank or 0)
            ranked_at = None if newest == at else newest
        captured_at = _capture_time(page.headers) if page.is_archived else None
        fields = ranked_at, captured_at, page.status, page.error
        serial = self._writer.next_revision()
        return Sighting(page_id, serial, page.seen_by, page.is_present, at, None, *fields)

    def _is_dated(self, page: FetchedPage) -> bool:
        """Return whether it is a copy from elsewhere, with a date that can be true."""
        is_from_elsewhere = page.seen_by < 0 or page.is_backdated
        return is_from_elsewhere and page.fetched_at is not None and page.fetched_at <= self._now

    def _adds_nothing(self, attempt: Attempt, seen: Sighting, history: History) -> bool:
        page, known = attempt.page, history.in_time()
        if page.seen_by >= 0 and not page.is_backdated:
            return False
        if page.is_truncated and any(version.crawled and other.rank for other, version in known):
            return True
        if not self._is_dated(page):
            shown = version_of(self._present[attempt.page_id])
            return shown is not None and self._is_same(attempt, shown)
        return any(_same_time(seen, other) and self._is_same(attempt, v) for other, v in known)

    def _version(self, attempt: Attempt, seen: Sighting, history: History) -> Version:
        """Return the version that an attempt saw, making it if the page has changed."""
        page, page_id, targets, _ = attempt
        held, neighbours = self._present[page_id], history.around(seen.moment)
        shown = history.versions.get(held.version or 0) or version_of(held)
        is_newest = page.is_present and seen.rank >= (held.rank or 0)
        candidates = [shown, *neighbours] if shown and is_newest else neighbours
        version = next((each for each in candidates if self._is_same(attempt, each)), None)
        if version is None:
            if page.body and page.body_hash:
                like_id = next((each.body_id for each in candidates if each.body_id), None)
                self._bodies.add_body(page.body_hash, page.body, like_id)
            self._present.put(replace(held, versions_made=(number := held.versions_made + 1)))
        elif (version is shown and not page.renews_headers) or not is_newest:
            if version.crawled and (page.seen_by > 0 or self._differs_by_links(page)):
                # The same body may give other links now, as when a short link has been resolved.
                self._present.targets[version.key] = targets
            return version
        else:
            number = version.number  # it becomes the present, with today's headers
        version = self._described(attempt, number, self._bodies.add_headers(page.headers))
        self._versions.append(version)
        history.versions[number] = version
        if version.crawled:
            self._present.targets[version.key] = targets
        return version

    def _confirmed(self, attempt: Attempt) -> Version | None:
        """Return the version that a 304 stands for."""
        number, held = attempt.page.confirms, self._present[attempt.page_id]
        if number == held.version:
            return version_of(held)
        return self._histories[attempt.page_id].versions.get(number or 0)

    def _show(self, page: FetchedPage, seen: Sighting, version: Version | None) -> None:
        present, page_id = self._present, seen.page_id
        held = present[page_id]
        if version is None:
            present.show_failure(seen)
        elif page.has_content:
            said = {"etag": page.etag, "last_modified": page.last_modified}
            said |= {"media_type": page.media_type, "no_text": page.no_text}
            present.show(replace(version, error=page.error, **said), seen)
        else:
            present.show(version, seen)
            if version.number == held.version:  # its HTML has not been stored again
                present.put(replace(present[page_id], revision=held.revision))
        if page.depth is not None:
            present.put(replace(present[page_id], depth=page.depth))

    def _described(
        self, attempt: Attempt, number: int = 0, headers_id: int | None = None
    ) -> Version:
        """Return an attempt's content as a version. A body that has no id yet gets -1."""
        page, page_id, _, redirect_id = attempt
        body_id = self._bodies.ids.get(page.body_hash, -1) if page.body else None
        fields = page.is_success, page.status, page.error, page.title, redirect_id, body_id
        stored = headers_id, page.encoding, page.etag, page.last_modified
        return Version(page_id, number, *fields, *stored, page.media_type, page.no_text)

    def _differs_by_links(self, page: FetchedPage) -> bool:
        return page.is_success and (self._links_are_given or page.body is None)

    def _is_same(self, attempt: Attempt, version: Version) -> bool:
        if version.content != self._described(attempt).content:
            return False
        if not self._differs_by_links(attempt.page):
            return True
        held = self._present.targets.get(key := version.key, self._stored_targets.get(key))
        held = load_targets(self._writer, [key])[key] if held is None else held
        return np.array_equal(held, attempt.targets)


def _same_time(one: Sighting, other: Sighting) -> bool:
    return abs((one.at or 0) - (other.at or 0)) < _SAME_TIME_SECONDS


def _capture_time(headers: Headers) -> float | None:
    moment = http_date(header_of(headers, "memento-datetime"))
    return moment.timestamp() if moment else None
