"""The Python client. It raises the server's errors as those of `corpuscore.errors`."""

from corpuscore.client.connecting import connect
from corpuscore.client.files import Client

__all__ = ["Client", "connect"]
