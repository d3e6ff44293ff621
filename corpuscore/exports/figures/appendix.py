"""An appendix for readers: one HTML file, which needs no server and makes no request."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from importlib.resources import files

from msgspec.structs import replace

from corpuscore.exports.escaping import xml_text
from corpuscore.exports.figures.drawing import TITLES, Drawing
from corpuscore.exports.figures.svg import undrawn, write_svg
from corpuscore.exports.markdown import methods_text
from corpuscore.exports.scope import ExportScope
from corpuscore.lru import lru_to_url
from corpuscore.memory.queries.network import WHOLE, edges_as_json
from corpuscore.shapes.exchange import MethodsRecord
from corpuscore.shapes.groups import GroupLinks
from corpuscore.shapes.text import TextRecord

_DEFINITIONS = (
    "Degrees count the web entities in the figure that cite one, and that it cites. PageRank has a"
    " damping of 0.85. Betweenness is directed and normalised. Hub and authority scores each sum"
    " to 1. An entity with no crawled page has no known link of its own."
)


def write_appendix(
    scope: ExportScope,
    drawing: Drawing,
    record: MethodsRecord,
    groups: GroupLinks | None,
    with_notes: bool,
    texts: Iterable[list[TextRecord]] | None,
) -> Iterator[str]:
    style, script = (
        (files(__package__) / f"appendix.{e}").read_text("utf-8") for e in ("css", "js")
    )
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}"
    title = xml_text(f"{record.corpus}: a web corpus")
    parts = {"network": "Network", "entities": "Web entities", "groups": groups and "Groups"}
    parts |= {"methods": "Methods", "texts": None if texts is None else "Texts"}
    menu = " ".join(f'<a href="#{id_}">{name}</a>' for id_, name in parts.items() if name)
    yield (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}; img-src data:">\n'
        '<meta http-equiv="x-dns-prefetch-control" content="off">\n'
        '<meta name="referrer" content="no-referrer">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<link rel="icon" href="data:,"><title>{title}</title><style>{style}</style></head>\n'
        f"<body><header><h1>{title}</h1><p>As it was on {record.written_at[:10]}.</p>"
        f'<nav>{menu}</nav></header><main>\n<h2 id="network">Network</h2><figure>\n'
    )
    yield from write_svg(drawing, with_caption=False)
    caption = xml_text(" ".join([*drawing.caption, *undrawn(drawing)]))
    yield (
        f'<figcaption>{caption}</figcaption></figure>\n<div id="chosen" aria-live="polite"></div>'
        f'<h2 id="entities">Web entities</h2><p>{_DEFINITIONS}</p>\n'
    )
    yield from _entities(scope, drawing, with_notes)
    yield _groups(groups) if groups else ""
    yield '<h2 id="methods">Methods</h2>\n'
    if scope.part != WHOLE:
        yield "<p>The record counts the web entities that the figure leaves out, too.</p>\n"
    yield _methods(record, with_notes)
    if texts is not None:
        yield '<h2 id="texts">Texts</h2>\n'
        shown = {node.lru for node in drawing.measures.nodes}
        yield from ("".join(_page(p) for p in pages if p.entity in shown) for pages in texts)
    yield (
        '</main><script type="application/json" id="links">'
        f"{edges_as_json(drawing.edges).text.decode()}"
        f'</script>\n<script type="module">{script}</script></body></html>\n'
    )


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _entities(scope: ExportScope, drawing: Drawing, with_notes: bool) -> Iterator[str]:
    categories, measured = scope.categories(), iter(drawing.measures.nodes)
    header = ["Name", "Address", "Status", "Crawled pages", "Community", *TITLES.values()]
    yield _table_head([*header, *categories, *["Notes"] * with_notes], ' id="measures"')
    for entities in scope.entities():
        rows = []
        for entity, node in zip(entities, measured, strict=False):
            values: list[object] = [entity.status, entity.crawled_pages, node.community]
            values += [getattr(node, name) for name in TITLES]
            values += [", ".join(entity.tags.get(category, ())) for category in categories]
            rows.append(
                f'<tr data-id="{entity.id}"><th scope="row" dir="auto">{xml_text(entity.name)}</th>'
                f"<td>{_link(entity.homepage or lru_to_url(entity.lru))}</td>"
                f"{_cells([*values, *[entity.notes] * with_notes])}</tr>\n"
            )
        yield "".join(rows)
    yield "</tbody></table></div>\n"


def _groups(found: GroupLinks) -> str:
    cells = iter(f"{pair.edges:,} ({pair.expected_edges:,.1f})" for pair in found.pairs)
    values = [group.value for group in found.groups]
    rows = (
        f'<tr><th scope="row">{xml_text(group.value)}</th>'
        f"{_cells([group.members, *(next(cells) for _ in values), group.ei_index])}</tr>\n"
        for group in found.groups
    )
    verdict = (
        "No edge joins two members."
        if found.modularity is None
        else f"Modularity is {found.modularity:.3f}, with p = {found.p_value:.3f} over"
        f" {found.shuffles} shuffles of the tags."
    )
    return (
        f'<h2 id="groups">Groups: {xml_text(found.counts.category)}</h2><p>Edges from the group of'
        " each row to that of each column, and in brackets those expected by chance."
        f" {verdict} {xml_text(found.counts.treatment)}</p>\n"
        + _table_head(["Group", "Members", *values, "E-I index"])
        + f"{''.join(rows)}</tbody></table></div>\n"
    )


def _table_head(titles: Sequence[str], attributes: str = "") -> str:
    cells = "".join(f'<th scope="col">{xml_text(title)}</th>' for title in titles)
    return (
        f'<div class="scrolls" tabindex="0"><table{attributes}><thead><tr>{cells}</thead><tbody>\n'
    )


def _cells(values: Iterable[object]) -> str:
    return "".join(
        f'<td data-value="{value}">{value:{"," if isinstance(value, int) else ".4f"}}</td>'
        if isinstance(value, int | float)
        else f"<td>{xml_text(str(value or ''))}</td>"
        for value in values
    )


def _link(url: str) -> str:
    text = xml_text(url)
    return f'<a href="{text}">{text}</a>' if url.startswith(("http://", "https://")) else text


def _methods(record: MethodsRecord, with_notes: bool) -> str:
    from markdown_it import MarkdownIt

    if not with_notes:  # the reason given for an OUT entity is its notes
        out = [replace(entity, reason=None) for entity in record.excluded.entities]
        record = replace(record, excluded=replace(record.excluded, entities=out))
    parser = MarkdownIt("js-default").disable(["image", "link", "autolink"])
    tokens = parser.parse(methods_text(record))
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = "h3" if token.tag == "h1" else "h4"
    return f'<div class="record">{parser.renderer.render(tokens, parser.options, {})}</div>\n'


def _page(page: TextRecord) -> str:
    name = xml_text(f"{page.entity_name}: {page.title or page.url}")
    paragraphs = "".join(
        f'<p dir="auto">{xml_text(line)}</p>' for line in page.text.split("\n") if line
    )
    return f"<details><summary>{name}</summary><p>{_link(page.url)}</p>{paragraphs}</details>\n"
