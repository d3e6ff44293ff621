"""How a step says that it cannot deliver."""

from corpuscore.errors import NotFound


class FetchError(NotFound):
    """A page or the search engine gave no usable answer. Another may."""


class SourceDry(Exception):
    """`get_links` has no more links to give. The message is the reason for stopping."""
