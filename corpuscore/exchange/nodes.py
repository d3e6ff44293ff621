"""What GEXF and GraphML say of each web entity, as text that XML can hold."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from corpuscore.exchange.listings import ENTITY_COLUMNS
from corpuscore.exchange.selection import Selection
from corpuscore.exchange.sheets import TAG_ATTRIBUTE, Urls, join_tags

# XML 1.0 has no way at all to write these.
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_NEEDS_CARE = re.compile('[\x00-\x1f&<>"\ud800-\udfff\ufffe\uffff]').search
_FIELDS = {name: kind for name, kind in ENTITY_COLUMNS.items() if name not in ("id", "start_pages")}


def xml_text(text: str) -> str:
    return escape(_UNWRITABLE.sub("\ufffd", text), _ENTITIES) if _NEEDS_CARE(text) else text


class Nodes:
    """An attribute has a title, and is a number or text. Tags go as `tag_CATEGORY`."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._categories = selection.categories()
        self.attributes = [(name, kind is int) for name, kind in _FIELDS.items()]
        self.attributes += [
            (xml_text(TAG_ATTRIBUTE + category), False) for category in self._categories
        ]

    def batches(self) -> Iterator[list[tuple[int, str, list[tuple[int, str]]]]]:
        """The id, label and values of each node; a value comes with its attribute's place."""
        for entities in self._selection.entities():
            nodes = []
            for entity in entities:
                values = [
                    " ".join(getattr(entity, name)) if kind is Urls else getattr(entity, name)
                    for name, kind in _FIELDS.items()
                ]
                values += [join_tags(entity.tags.get(name, ())) for name in self._categories]
                held = [
                    (at, xml_text(str(v))) for at, v in enumerate(values) if v not in (None, "")
                ]
                nodes.append((entity.id, xml_text(entity.name), held))
            yield nodes
