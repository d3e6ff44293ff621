"""Choosing how a crawler gets its pages."""

from corpuscore.shapes.fetching import FetchOptions, Setup
from crawler.answers import Source
from crawler.guard import AddressGuard
from crawler.live import LiveWeb


def open_source(setup: Setup, options: FetchOptions, guard: AddressGuard) -> Source:
    """Returns at once: a source starts whatever it needs on its first fetch."""
    return LiveWeb(setup, options, guard)
