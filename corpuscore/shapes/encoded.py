"""JSON that is already written."""

from collections.abc import Iterable
from typing import Generic, TypeVar

import msgspec

T = TypeVar("T")


class Json(Generic[T]):
    """The JSON text of a `T`.

    SQLite writes large answers without holding the interpreter's lock. Passing its text on
    untouched is what keeps them from freezing other callers. A long one stays in parts, which
    are sent in turn, since even copying it whole would.
    """

    def __init__(self, text: bytes | list[bytes], shape: type[T]) -> None:
        self.parts = text if isinstance(text, list) else [text]
        self.shape = shape

    @property
    def text(self) -> bytes:
        return b"".join(self.parts)

    def decode(self) -> T:
        return msgspec.json.decode(self.text, type=self.shape)


def array_of(items: Iterable[list[bytes]]) -> list[bytes]:
    """Return the parts of a JSON array, given those of each item."""
    parts = [part for item in items for part in (b",", *item)]
    return [b"[", *parts[1:], b"]"]


def as_one_array(arrays: Iterable[bytes]) -> list[bytes]:
    """Return the parts of one JSON array that has the items of all these."""
    return array_of([array[1:-1]] for array in arrays if array != b"[]")


def encode(value: object) -> bytes:
    """Write a value as JSON, with any `Json` inside it copied as it is."""
    return msgspec.json.encode(value, enc_hook=_as_raw)


def _as_raw(value: object) -> msgspec.Raw:
    if isinstance(value, Json):
        return msgspec.Raw(value.text)
    raise TypeError(f"{type(value).__name__} has no JSON form")
