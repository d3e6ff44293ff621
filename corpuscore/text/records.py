"""What passes between the store of texts, its worker processes and the search index."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from msgspec import Struct

from corpuscore.compression import decompress

if TYPE_CHECKING:  # workers have no use for SQLAlchemy
    from corpuscore.memory.transaction import Transaction


class Template(Struct):
    """What a site's pages have in common."""

    repeated: list[int]  # hashes of the blocks that many pages have
    container: int | None  # the path of the element that holds the content on most pages
    purity: float = 0  # the share of that element's text that is content, on a typical page


class Body(Struct):
    """A stored page, as a worker gets it."""

    page_id: int
    url: str
    compressed: bytes
    encoding: str | None
    template: Template | None

    def html(self) -> str:
        return decompress(self.compressed).decode(self.encoding or "utf-8", errors="replace")


class PageText(Struct, frozen=True):
    page_id: int
    language: str | None
    date: str | None
    title: str | None
    main: str
    prose: str


class Cleaned(Struct):
    text: PageText
    prepared: Any  # for the index
    words: int
    main_doubt: float
    prose_doubt: float
    digest: int
    sketch: bytes | None


class Failure(Struct):
    page_id: int
    reason: str


class TextIndex(Protocol):
    """Tables beside the texts, which change in the same transactions."""

    @property
    def prepare(self) -> Callable[[PageText], Any]:
        """A module-level function. It runs in the worker, and its result goes to `update`."""

    def create(self, writer: "Transaction") -> None:
        """Called at each opening of the file."""

    def update(
        self,
        writer: "Transaction",
        removed: Sequence[PageText],
        added: Sequence[tuple[PageText, Any]],
    ) -> None:
        """A text that changed is in both lists. The `texts` table has already been written."""
