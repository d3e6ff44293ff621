"""The history of curation."""

from msgspec import Struct


class Step(Struct):
    """One curation step. `author` is the name of a token, or null for the server's owner."""

    id: int
    at: str
    action: str
    summary: str
    author: str | None
    undone: bool
    undone_at: str | None
    can_redo: bool


class Discrepancy(Struct):
    """A stored figure that differs from a recount."""

    what: str
    stored: int | str | None
    recounted: int | str | None
