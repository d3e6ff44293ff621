"""JSON that is already written."""

from typing import Generic, TypeVar

import msgspec

T = TypeVar("T")


class Json(Generic[T]):
    """The JSON text of a `T`.

    SQLite writes large answers without holding the interpreter's lock. Passing its text on
    untouched is what keeps them from freezing other callers.
    """

    def __init__(self, text: bytes, shape: type[T]) -> None:
        self.text = text
        self.shape = shape

    def decode(self) -> T:
        return msgspec.json.decode(self.text, type=self.shape)


def encode(value: object) -> bytes:
    """Write a value as JSON, with any `Json` inside it copied as it is."""
    return msgspec.json.encode(value, enc_hook=_as_raw)


def _as_raw(value: object) -> msgspec.Raw:
    if isinstance(value, Json):
        return msgspec.Raw(value.text)
    raise TypeError(f"{type(value).__name__} has no JSON form")
