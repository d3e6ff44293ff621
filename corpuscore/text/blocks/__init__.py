"""A page as blocks of text, and the tree that holds them."""

from corpuscore.text.blocks.document import CELL, LINE, Document, parse, unescape_attribute
from corpuscore.text.blocks.layout import Layout, lay_out, spans
from corpuscore.text.blocks.outline import Flags, Floats, Integers, covered
from corpuscore.text.blocks.splitting import Blocks, split_blocks

__all__ = [
    "CELL",
    "LINE",
    "Blocks",
    "Document",
    "Flags",
    "Floats",
    "Integers",
    "Layout",
    "characters",
    "covered",
    "lay_out",
    "parse",
    "spans",
    "split_blocks",
    "unescape_attribute",
]
