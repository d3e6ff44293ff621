"""A page as flat lists of text nodes and elements.

The HTML parser repairs the page and writes it out again, balanced and with every `<` and `>` of
text and attributes escaped. Splitting that string is five times faster than visiting the parser's
nodes from Python, and tags can be written into the pieces without touching anything else.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from corpuscore.errors import InvalidInput, LimitExceeded

MAX_CHARACTERS = 20_000_000

# What stands between a text node and the one before it, weakest first.
NOTHING, SEAM, SPACE, CELL, LINE, PARAGRAPH = range(6)

_GAPS = {
    **dict.fromkeys(["img", "input", "label", "option", "textarea"], SPACE),
    **dict.fromkeys(["td", "th"], CELL),
    **dict.fromkeys(["br", "button", "select"], LINE),
    **dict.fromkeys(
        """address article aside blockquote body caption center dd details dialog dir div dl dt
        fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing
        main menu nav noscript ol p pre search section summary table tbody tfoot thead tr ul
        """.split(),  # noqa: SIM905
        PARAGRAPH,
    ),
}
_VOID = frozenset(
    """area base basefont bgsound br col embed frame hr img input keygen link meta param source
    track wbr""".split()  # noqa: SIM905
)
# Written out unescaped, so their pieces are not markup.
_RAW = frozenset({"iframe", "noembed", "noframes", "plaintext", "script", "style", "xmp"})
_SEAMLESS = frozenset({"kw", "sub", "sup", "wbr"})
_UNSEEN = frozenset({"annotation", "rp", "rt", "svg", "template", "title"})

_Pieces = Iterator[tuple[int, str]]


@dataclass(slots=True)
class Document:
    """Text nodes that are not blank, and all elements, each in the order of the page."""

    tree: Any  # resiliparse's `HTMLTree`
    pieces: list[str]  # the page cut at each `>`: some text, a `<`, a tag
    texts: list[str] = field(default_factory=list)  # still escaped
    text_pieces: list[int] = field(default_factory=list)
    text_parents: list[int] = field(default_factory=list)
    gaps: list[int] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)  # the name with its attributes
    tag_pieces: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # an element holds texts[start:end]
    ends: list[int] = field(default_factory=list)


def parse(html: str) -> Document:
    if len(html) > MAX_CHARACTERS:
        raise LimitExceeded(f"The page is longer than {MAX_CHARACTERS:,} characters.")
    opening = html[:2048]
    if opening.startswith("%PDF-") or sum(c < "\t" for c in opening[::4]) > 2 + len(opening) / 400:
        raise InvalidInput("This is binary data, not an HTML page.")
    html = html.removeprefix("\ufeff")
    from resiliparse.parse.html import HTMLTree  # the server names this module, but never parses

    try:
        tree = HTMLTree.parse(html)
    except UnicodeEncodeError:  # half of a surrogate pair
        tree = HTMLTree.parse(html.encode(errors="replace").decode())
    document = Document(tree, str(tree).split(">"))
    _flatten(document)
    return document


def unescape(text: str) -> str:
    """Undo the only four escapes that the parser writes in text."""
    if "&" not in text:
        return text
    text = text.replace("&nbsp;", "\xa0").replace("&lt;", "<").replace("&gt;", ">")
    return text.replace("&amp;", "&")


def unescape_attribute(value: str) -> str:
    return unescape(value.replace("&quot;", '"')) if "&" in value else value


def _flatten(document: Document) -> None:
    """Fill the document's lists of text nodes and elements from its pieces."""
    texts, gaps, names = document.texts, document.gaps, document.names
    tags, starts, ends = document.tags, document.starts, document.ends
    text_pieces, text_parents = document.text_pieces, document.text_parents
    tag_pieces, gap_of = document.tag_pieces, _GAPS.get
    open_elements = [0]
    gap, count, just_closed = PARAGRAPH, 0, False
    pieces = enumerate(document.pieces)
    for index, piece in pieces:
        text, _, tag = piece.partition("<")
        if text:
            just_closed = False
            if text.isspace() or text == "&nbsp;":
                if gap < SPACE:
                    gap = SPACE
            else:
                texts.append(text)
                gaps.append(gap)
                text_pieces.append(index)
                text_parents.append(open_elements[-1])
                gap = NOTHING
                count += 1
        if not tag:
            continue
        first = tag[0]
        if first == "/":
            name = tag[1:]
            if len(open_elements) > 1 and names[open_elements[-1]] == name:
                ends[open_elements.pop()] = count
            just_closed = name not in _SEAMLESS
        elif first == "!" or first == "?":
            if tag.startswith("!--") and not tag.endswith("--", 3):
                _skip_to(pieces, "--")
            continue
        else:
            name = tag.partition(" ")[0]
            if name in _RAW:
                _skip_raw(pieces, name)
                continue
            if name in _UNSEEN:
                _skip_element(pieces, name)
                continue
            if name not in _VOID:
                open_elements.append(len(names))
            names.append(name)
            tags.append(tag)
            tag_pieces.append(index)
            starts.append(count)
            ends.append(count)
            if just_closed and gap == NOTHING and name not in _SEAMLESS:
                gap = SEAM
        if (wider := gap_of(name, NOTHING)) > gap:
            gap = wider
    for element in open_elements:
        ends[element] = count


def _skip_to(pieces: _Pieces, ending: str) -> None:
    for _, piece in pieces:
        if piece.endswith(ending):
            return


def _skip_raw(pieces: _Pieces, name: str) -> None:
    """Skip to the end of a raw text element.

    In a script, `<!-- <script>` hides the next `</script>`; old advertising relies on it.
    """
    closing = "</" + name
    commented = nested = False
    for _, piece in pieces:
        if name == "script" and (commented or "<!--" in piece):
            commented = not piece.endswith("--")
            if not commented:
                nested = False
            elif nested and piece.lower().endswith(closing):
                nested = False
                continue
            elif "<script " in (lowered := piece.lower() + " "):
                nested = "<!--" not in lowered.rpartition("<script ")[2]
        if piece.endswith(closing):
            return


def _skip_element(pieces: _Pieces, name: str) -> None:
    bare, opening, closing = name, name + " ", "/" + name
    depth = 1
    for _, piece in pieces:
        if name not in piece:
            continue
        tag = piece.partition("<")[2]
        if tag == closing:
            depth -= 1
            if not depth:
                return
        elif tag == bare or tag.startswith(opening):
            depth += 1
