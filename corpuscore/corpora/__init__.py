"""The corpora of one server, the parts that each is made of, and who may use them."""

from corpuscore.corpora.corpus import Corpus, Shared
from corpuscore.corpora.shelf import DEFAULT_CORPUS, Shelf
from corpuscore.corpora.tokens import OWNER, Caller, Tokens

__all__ = ["DEFAULT_CORPUS", "OWNER", "Caller", "Corpus", "Shared", "Shelf", "Tokens"]
