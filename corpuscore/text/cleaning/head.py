"""What a page's `<head>` says of it."""

import re
from dataclasses import dataclass

from corpuscore.text.blocks import Document, unescape_attribute

_KEYS = re.compile(r' (property|name|itemprop|http-equiv)="([^"]*)').findall
_LANGUAGE = re.compile(r'[ :]lang="([a-zA-Z]{2,3})(?:[-_]([a-zA-Z]{2}))?\b').search
_AUTHOR_KEYS = frozenset({"citation_author", "dc.creator", "dcterms.creator"})


@dataclass(slots=True)
class Head:
    title: str
    description: str
    language: str  # as declared, which is often the theme's and not the text's
    meta: dict[str, str]
    region: str  # of the declared language: the GB of en-GB
    authors: list[str]  # a scholarly page has a tag for each


def read_head(document: Document) -> Head:
    meta: dict[str, str] = {}
    authors = []
    language = region = ""
    in_body = False
    for name, tag in zip(document.names[:400], document.tags, strict=False):
        if name == "meta":
            if content := tag.partition(' content="')[2].partition('"')[0]:
                content = unescape_attribute(content)
                for attribute, key in _KEYS(tag):
                    key = key.lower()
                    if key in _AUTHOR_KEYS:
                        authors.append(content)
                    # In the body, an item's property may be that of a teaser or a comment.
                    elif not (in_body and attribute == "itemprop" and key != "description"):
                        meta.setdefault(key, content)
        elif name == "body":
            in_body = True
        elif name == "html" and (declared := _LANGUAGE(tag)):
            language, region = declared[1].lower(), (declared[2] or "").upper()
    title = meta.get("og:title") or document.tree.title or ""
    description = meta.get("og:description") or meta.get("description") or ""
    return Head(" ".join(title[:500].split()), description[:1000], language, meta, region, authors)
