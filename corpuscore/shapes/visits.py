"""What a browser or an archive adds to a page: a visit's traffic, a screenshot, a capture date."""

from msgspec import Struct


class SeenRequest(Struct, frozen=True):
    url: str
    resource_type: str


class SeenCookie(Struct, frozen=True):
    """Never its value. `expires` is in Unix seconds, and None for a session cookie."""

    name: str
    domain: str
    expires: float | None


class Visit(Struct):
    """One loading of a page in a fresh profile."""

    final_url: str
    http_status: int | None
    error: str | None = None
    requests: list[SeenRequest] = []
    cookies: list[SeenCookie] = []


class Screenshot(Struct):
    """A page whose picture is at `GET /screenshot?url=`."""

    url: str
    lru: str
    taken_at: str


class Capture(Struct):
    """When an archive saw a page, and where its copy can be cited."""

    url: str
    captured_at: str
    archived_url: str
