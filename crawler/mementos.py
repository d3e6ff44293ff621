"""Reading what a web archive says: the addresses of its copies, and its Link header."""

import re
from dataclasses import dataclass

# The archive's own part, which holds a date, and then the original URL.
_MEMENTO_URL = re.compile(
    r"(https?://[^/]+)(/(?:[^?#]*?/)??\d{4}[^/?#]*/)(https?):/+(.*)", re.DOTALL
)
_WAYBACK_STAMP = re.compile(r"/(\d{14})(?:[a-z]{2}_)?/$")
_LINK = re.compile(r'<([^<>]*)>((?:\s*;\s*[\w*-]+\s*=\s*(?:"[^"]*"|[^\s";,]*))*)')
_RELATION = re.compile(r';\s*rel\s*=\s*(?:"([^"]*)"|([^\s";,]*))', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class MementoUrl:
    """The address of an archived copy: `https://archive.example/web/2015/http://example.org/`."""

    origin: str
    folder: str
    original: str

    @property
    def unaltered(self) -> str | None:
        """Where Wayback and pywb serve the bytes as captured, with no banner and no rewriting."""
        folder, count = _WAYBACK_STAMP.subn(r"/\1id_/", self.folder)
        return self.origin + folder + self.original if count else None

    @property
    def for_readers(self) -> str:
        """Where a person sees the copy, with the archive's banner and working links."""
        return self.origin + _WAYBACK_STAMP.sub(r"/\1/", self.folder) + self.original

    def restore_links(self, html: bytes) -> bytes:
        """Take the archive's part off the addresses that it rewrote, whatever their date."""
        collection = re.escape(self.folder.rsplit("/", 2)[0])
        host = re.escape(self.origin.partition(":")[2])
        wrapping = rf"(?:(?:https?:)?{host})?{collection}/\d{{4}}[\w:.-]{{0,30}}/(?=https?://)"
        # Only at the start of an address: one that cites another archive's copy stays whole.
        return re.sub(rf"""(?<=["'=(\s]){wrapping}""".encode(), b"", html)


def parse_memento_url(url: str) -> MementoUrl | None:
    match = _MEMENTO_URL.fullmatch(url)
    return MementoUrl(match[1], match[2], f"{match[3]}://{match[4]}") if match else None


def targets_of_link_header(headers: list[tuple[str, str]], relation: str) -> list[str]:
    """Return the targets of the Link headers that have this relation, among others or alone."""
    return [
        target
        for name, value in headers
        if name.lower() == "link"
        for target, parameters in _LINK.findall(value)
        if (found := _RELATION.search(parameters))
        and relation in (found[1] or found[2] or "").lower().split()
    ]


def archive_key(url: str) -> str:
    """Reduce a URL to a key that is equal for all spellings that archives take as one page."""
    host, _, path = url.lower().partition("://")[2].partition("#")[0].partition("/")
    host = re.sub(r"^www\d*\.|:(80|443)$", "", host)
    path, _, query = path.partition("?")
    return f"{host}/{path.rstrip('/')}?{'&'.join(sorted(query.split('&')))}"
