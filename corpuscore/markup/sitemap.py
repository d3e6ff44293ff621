"""Sitemaps, as sitemaps.org describes them: XML lists, XML indexes and plain text."""

import re
from dataclasses import dataclass
from html import unescape

MAX_ENTRIES = 50_000

# A pattern, not an XML parser: sitemaps are often malformed, and entities must not expand.
# The `image:loc` and `video:loc` of the extensions are no pages, and do not match.
_LOCATION = re.compile(r"<loc>\s*(?:<!\[CDATA\[([^<>]*?)\]\]>|([^<]*))")


@dataclass(slots=True)
class Sitemap:
    urls: list[str]
    is_index: bool
    """Whether the URLs are those of further sitemaps."""


def parse_sitemap(text: str) -> Sitemap:
    if text.lstrip("\ufeff \t\r\n").startswith("<"):
        urls = [literal or unescape(escaped) for literal, escaped in _LOCATION.findall(text)]
    else:
        urls = text.lstrip("\ufeff").splitlines()
    web_urls = [url for url in map(str.strip, urls) if url.startswith(("http://", "https://"))]
    return Sitemap(web_urls[:MAX_ENTRIES], "<sitemapindex" in text[:4096])
