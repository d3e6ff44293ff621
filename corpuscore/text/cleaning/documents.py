"""The text of a document, such as a PDF. It has no menus, so all of it is kept."""

from functools import cached_property

import numpy as np

from corpuscore.documents import StoredHtml
from corpuscore.shapes.text import SENTENCE_STOPS, Mode, Tag
from corpuscore.text.blocks import Flags, Floats, Integers
from corpuscore.text.cleaning import krdwrd
from corpuscore.text.cleaning.language import detect_language
from corpuscore.text.cleaning.links import CONTENT
from corpuscore.text.cleaning.page import Page
from corpuscore.text.model import Model
from corpuscore.text.records import Metadata, Template

_SENTENCE_ENDS = tuple(SENTENCE_STOPS + ':;"”»')
_MIN_SENTENCE, _MIN_PARAGRAPH = 20, 100


def stored_page(html: StoredHtml, model: Model | None = None, site: Template | None = None) -> Page:
    return DocumentPage(html.text()) if html.is_document else Page(html.text(), model, site)


class DocumentPage(Page):
    """The HTML that was made of a document. Its prose is all but headings, tables and scraps."""

    def kept(self, mode: Mode) -> Flags:
        if mode == "main" or not len(self.blocks):
            return np.ones(len(self.blocks), bool)
        is_running = [
            len(text) >= (_MIN_SENTENCE if text.endswith(_SENTENCE_ENDS) else _MIN_PARAGRAPH)
            for text in self.blocks.texts
        ]
        return np.asarray(self.blocks.inside("paragraph") & np.array(is_running))

    def chances(self, mode: Mode) -> Floats:
        return self.kept(mode).astype(np.float32)

    def tags(self, mode: Mode) -> list[Tag]:
        return krdwrd.as_tags(np.where(self.kept("prose"), 3, 2))

    def doubt(self, mode: Mode) -> float:
        return 0.0

    def places(self, corrections: list[Tag] | None = None) -> Integers:
        return np.full(len(self.links.hrefs), CONTENT, np.int64)

    @cached_property
    def language(self) -> str | None:
        return detect_language(self.text("prose") or self.text("main"), self.head.language)

    def metadata(self, url: str | None = None) -> Metadata:
        meta = self.head.meta
        date, modified = meta.get("dcterms.created"), meta.get("dcterms.modified")
        title, author = self.head.title or None, meta.get("author")
        return Metadata(title, date, author, modified, "document" if date else None)
