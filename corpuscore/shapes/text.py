"""Clean text, annotations and cleaning models."""

from typing import Literal

from corpuscore.shapes.results import Struct

SENTENCE_STOPS = ".!?。！？।؟۔։።"
Mode = Literal["main", "prose"]
DateSource = Literal["json-ld", "meta", "markup", "url", "text", "document"]


class CleanText(Struct):
    """`tagged_html` is the page with KrdWrd's classes. `date` is the stated day of publication."""

    text: str
    tagged_html: str
    language: str | None
    title: str | None
    date: str | None
    author: str | None = None
    modified: str | None = None
    date_source: DateSource | None = None


# 1 is boilerplate, 2 a heading or caption, 3 running text. In a merge, 0 is a tie.
Tag = Literal[0, 1, 2, 3]


class TextRecord(Struct):
    """A stored page's clean text. `duplicate_of` is the URL of the page that had it first."""

    url: str
    entity: str
    entity_name: str
    title: str | None
    date: str | None
    language: str | None
    duplicate: Literal["exact", "near"] | None
    duplicate_of: str | None
    text: str
    author: str | None = None
    modified: str | None = None
    date_source: DateSource | None = None
    entity_id: int | None = None
    tags: dict[str, list[str]] = {}


class FailedPage(Struct):
    url: str
    reason: str


class TextStatus(Struct):
    """`words` and `languages` (in pages) count the main text of all cleaned pages."""

    cleaned: int
    pending: int
    words: int
    languages: dict[str, int]
    exact_duplicates: int
    near_duplicates: int
    failed: list[FailedPage]
    model: int | None


class Block(Struct):
    """`tag` is the model's, and `chance` how likely it thinks that the block is wanted."""

    text: str
    tag: Tag
    chance: float


class Annotation(Struct):
    annotator: str
    tags: list[Tag]
    updated_at: str


class AnnotationPage(Struct):
    """`html` is the page without scripts or addresses; a `kw[data-block]` wraps each text."""

    url: str
    title: str | None
    mode: Mode
    html: str
    blocks: list[Block]
    annotations: list[Annotation]
    merged: list[Tag] | None
    outdated: bool = False
    """The page has changed since. This is the version that was annotated."""


class PageToAnnotate(Struct):
    url: str
    title: str | None
    doubt: float | None
    annotators: list[str]


class Agreement(Struct):
    """Over the items that several people tagged: the share of agreeing pairs, and Fleiss' kappa."""

    items: int
    ties: int
    agreement: float | None
    kappa: float | None


class AnnotatorPair(Struct):
    annotators: tuple[str, str]
    pages: int
    agreement: float | None
    kappa: float | None


class AnnotatorComparison(Struct):
    """Items are blocks. `annotators` gives each one's number of pages."""

    annotators: dict[str, int]
    overall: Agreement
    pairs: list[AnnotatorPair]


class Tie(Struct):
    text: str
    votes: list[Tag]


class MergedTags(Struct):
    """Items are text nodes. `with_majority` is each submission's share of votes that won."""

    tagged_html: str
    text: str
    overall: Agreement
    with_majority: list[float | None]
    ties: list[Tie]


class ModelScore(Struct):
    """Mean F1 on the annotated pages. `trained` is cross-validated, and null with a single page."""

    mode: Mode
    pages: int
    shipped: float
    trained: float | None


class CleaningModel(Struct):
    id: int
    trained_at: str
    scores: list[ModelScore]
    in_use: bool
