"""The texts of a corpus and their index, kept up to date in the background."""

from corpuscore.text.store.catalog import (
    day_number,
    language_code,
    language_number,
    positions_in,
)
from corpuscore.text.store.changes import differ
from corpuscore.text.store.saving import load_texts
from corpuscore.text.store.sources import SOURCE_COLUMNS, TextSource, sampling_key, text_source
from corpuscore.text.store.texts import Texts
from corpuscore.text.store.upgrades import realign_annotations

__all__ = [
    "SOURCE_COLUMNS",
    "TextSource",
    "Texts",
    "day_number",
    "differ",
    "language_code",
    "language_number",
    "load_texts",
    "positions_in",
    "realign_annotations",
    "sampling_key",
    "schema",
    "text_source",
]
