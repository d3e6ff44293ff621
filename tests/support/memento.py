"""A web archive written from RFC 7089, on a `Web`, in the styles that archives have."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import format_datetime, parsedate_to_datetime
from urllib.parse import urljoin

from tests.support.web import HTML, Reply, redirect

BANNER = '<a href="https://donate.archive.test/">Support the archive</a>'


@dataclass
class Copy:
    url: str
    moment: datetime
    body: str | bytes
    status: int = 200
    location: str | None = None
    content_type: str = HTML
    headers: dict = field(default_factory=dict)


class MementoArchive:
    """`style` is one of:

    wayback    302 to /TIMESTAMP/URL, rewritten and with a banner unless the stamp ends in id_
    rewriting  302 to /DATE/URL, always with rewritten links
    opaque     302 to a numbered address, with the bytes as captured
    direct     200 from the TimeGate itself, with Content-Location (section 4.1.2)
    """

    def __init__(self, web, origin, style="wayback"):
        self.root, self.timegate, self.style = origin + "/copies/", origin + "/timegate/", style
        self.copies = []
        web.route(self.timegate, self._negotiate)
        web.route(self.root, self._replay)

    def add(self, url, date, body="", **more):
        self.copies.append(
            Copy(url, datetime.fromisoformat(date).replace(tzinfo=UTC), body, **more)
        )

    def _nearest(self, url, moment):
        def key(url):
            return re.sub(r"^https?://(www\.)?", "", url).rstrip("/")

        copies = [copy for copy in self.copies if key(copy.url) == key(url)]
        return min(copies, key=lambda copy: abs(copy.moment - moment), default=None)

    def _address(self, copy, url=None):
        if self.style in ("opaque", "direct"):
            return f"{self.root}{self.copies.index(copy)}"
        stamp = "%Y%m%d%H%M%S" if self.style == "wayback" else "%Y-%m-%d"
        return f"{self.root}{copy.moment:{stamp}}/{url or copy.url}"

    def _negotiate(self, request):
        asked = request.headers.get("accept-datetime")
        if asked and not re.fullmatch(r"\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT", asked):
            return Reply(400)
        moment = parsedate_to_datetime(asked) if asked else datetime.now(UTC)
        copy = self._nearest(request.url.removeprefix(self.timegate), moment)
        if copy is None:
            return Reply(404, BANNER)
        if self.style == "direct":
            reply = self._memento(copy, rewrite=False)
            reply.headers["Content-Location"] = self._address(copy)
        else:
            reply = redirect(self._address(copy))
            reply.headers["Link"] = f'<{copy.url}>; rel="original"'
        reply.headers["Vary"] = "accept-datetime"
        return reply

    def _replay(self, request):
        stamp, _, url = request.url.removeprefix(self.root).partition("/")
        if not url:
            return self._memento(self.copies[int(stamp)], rewrite=False)
        digits = re.sub(r"\D", "", stamp).ljust(14, "0")
        copy = self._nearest(url, datetime.strptime(digits + "Z", "%Y%m%d%H%M%S%z"))
        if copy is None:
            return Reply(404, BANNER)
        return self._memento(copy, rewrite=not stamp.endswith("id_"))

    def _memento(self, copy, rewrite):
        def wrap(href):
            return self._address(copy, urljoin(copy.url, href))

        body = copy.body
        if rewrite and copy.content_type == HTML:
            body = re.sub(r'(?<=href=")[^"]*', lambda match: wrap(match[0]), body)
            body += BANNER if self.style == "wayback" else ""
        headers = {f"X-Archive-Orig-{name}": value for name, value in copy.headers.items()}
        headers |= {
            "Memento-Datetime": format_datetime(copy.moment, usegmt=True),
            "Link": f'<{self.timegate}{copy.url}>; rel="timegate", <{copy.url}>; rel="original"',
            "Set-Cookie": "archive_session=1",
        }
        if copy.location:
            is_wrapped = self.style in ("wayback", "rewriting")
            headers["Location"] = wrap(copy.location) if is_wrapped else copy.location
        return Reply(copy.status, body, headers, copy.content_type)
