"""Results as short tables, in text and HTML. Text from the web is never control codes or markup."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import islice
from typing import Any, NamedTuple
from unicodedata import combining, east_asian_width

from msgspec import Struct, structs

from corpuscore.errors import counted
from corpuscore.shapes import (
    coding,
    crawls,
    entities,
    groups,
    jobs,
    keywords,
    network,
    prospects,
    search,
    topics,
    waves,
)
from corpuscore.shapes.results import Rows
from corpuscore.shapes.results.columns import flat_columns, is_struct, shape_of, tables_of

_ENTITY = "id name status pages crawled_pages indegree outdegree lru tags"
# For shapes too wide to show whole. A narrow terminal loses the last columns first.
COLUMNS: dict[type[Struct], str] = {
    entities.Entity: _ENTITY,
    entities.EntityDetails: "name status cited_by_in indegree homepage",
    prospects.Prospect: "name status cited_by_in relevance indegree homepage reasons",
    entities.Page: "url http_status depth title error",
    entities.Folder: "url pages crawled_pages entity",
    entities.Address: "input depth entity lru error",
    entities.CreationRule: "prefix rule",
    crawls.CrawlDetails: "id name state pages queued errors reason started_at wave",
    crawls.Snowball: "id state round rounds entities pages reason started_at",
    jobs.Job: "id name state step done total reason started_at",
    coding.SheetRow: "name is_coded answer homepage lru",
    groups.CoCitation: "first_name second_name cited_by_both jaccard",
    network.Link: "source_name target_name weight",
    network.CitedPage: "url citations title",
    network.Node: "id name status crawled_pages crawl_state lru",
    network.SnapshotNode: "id name status pages crawled_pages lru tags",
    search.EntityHits: "name hits pages lru",
    search.EntityFrequency: "name occurrences words per_million pages lru",
    waves.Wave: "name state entities whole_entities pages errors archive_date starts_at every_days",
    topics.Histogram: "measure cutoff source found",
    topics.HomeLink: "url kind topic best text keyword topic_source",
    topics.PageTracking: "url topic third_parties cookies method",
    topics.Section: "name topic url best keyword topic_source",
    topics.StudiedSite: "name sections topics internal_links external_links problem",
}
# What a command shows in a way of its own, or with fewer columns.
_OWN_COLUMNS: dict[type[Struct], str] = {
    entities.Entity: "id name status tags pages crawled_pages indegree outdegree",
    network.Node: "id name status crawled_pages crawl_state",
    network.MeasuredNode: "id name indegree outdegree pagerank betweenness hub authority community",
    groups.CitedEntity: "name status cited_by groups",
    keywords.Keyword: "term effect_size p_value frequency entities against_frequency log_ratio",
    search.SearchHit: "entity_name title snippet url",
    search.ConcordanceLine: "sentence tags url",
}
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ROWS, _ROWS_OF_SEVERAL, _MOST_COLUMNS, _ITEMS = 10, 5, 12, 10
# In characters.
_LINE, _CELL, _HTML_CELL, _FIELD, _CONTEXT = 120, 44, 100, 200, 26


class _Table(NamedTuple):
    name: str
    title: str
    columns: dict[str, list[str]]
    numeric: set[str]
    rows_left_out: int
    columns_left_out: int


def printable(text: str) -> str:
    return text if text.isprintable() else _CONTROL_CHARACTER.sub(" ", text)


def cell(value: Any) -> str:
    """Format any value on one line."""
    if isinstance(value, str):
        return printable(value)
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
    if isinstance(value, list | tuple):
        cells = [*map(cell, value)]
        are_sentences = all(" " in each and each.endswith(".") for each in cells)
        return (" " if are_sentences else ", ").join(cells)
    if isinstance(value, Struct):
        # Its name if it has one, as a web entity or a cookie does.
        name = getattr(value, "name", None) or getattr(value, "domain", None)
        return cell(name or structs.asdict(value))
    if isinstance(value, dict):
        return "; ".join(f"{cell(key)}: {cell(item)}" for key, item in value.items())
    return str(value)


def as_text(result: Any) -> str:
    """Return a list as a table, and a struct on one line, followed by any tables that it holds."""
    if isinstance(result, list):
        is_table = result and (is_struct(shape_of(result)) or len(result) > _ROWS)
        return _text_table(_table(result, "", _ROWS)) if is_table else _brief(result)
    tables = _tables(result)
    return "\n\n".join([_brief(result), *map(_text_table, tables)])


def as_html(result: Any) -> str:
    if isinstance(result, list):
        return _html_table(_table(result, "", _ROWS))
    tables = tables_of(result)
    fields = "".join(
        f'<tr><th>{name}</th><td style="text-align:left">{_escaped(text, _FIELD * 2)}</td></tr>'
        for name, value in structs.asdict(result).items()
        if not tables.get(name)
        for text in [cell(_first_items(value))]
    )
    shown = "".join(map(_html_table, _tables(result)))
    return _in_html(f"<b>{type(result).__name__}</b><table>{fields}</table>") + shown


def _tables(result: Struct) -> list[_Table]:
    filled = {name: rows for name, rows in tables_of(result).items() if rows}
    limit = _ROWS if len(filled) == 1 else _ROWS_OF_SEVERAL
    return [_table(rows, name, limit) for name, rows in filled.items()]


def _table(rows: Sequence[Any], field: str, limit: int) -> _Table:
    first = Rows(rows[:limit], getattr(rows, "shape", None))
    shape = shape_of(first)
    if chosen := _OWN_COLUMNS.get(shape) or COLUMNS.get(shape):
        columns = {name: [getattr(row, name, None) for row in first] for name in chosen.split()}
    else:
        columns = flat_columns(first)
    if shape is search.ConcordanceLine:
        columns["sentence"] = [_around_word(line) for line in first]
    kept = dict(islice(columns.items(), _MOST_COLUMNS))
    return _Table(
        field,
        (field and f"{field}: ")
        + counted(len(rows), "row")
        + (f" of {shape.__name__}" if is_struct(shape) else ""),
        {cell(name): [cell(_first_items(v)) for v in values] for name, values in kept.items()},
        {name for name, values in kept.items() if {int, float} & set(map(type, values))},
        len(rows) - len(first),
        len(columns) - len(kept),
    )


def _around_word(line: search.ConcordanceLine) -> str:
    before = line.sentence[: line.start]
    before = before if len(before) <= _CONTEXT else "…" + before[1 - _CONTEXT :]
    return f"{before}[{line.word}]{line.sentence[line.end :]}"


def _text_table(table: _Table) -> str:
    padded: list[list[str]] = []
    room, widest = _LINE, max(_CELL, 2 * _LINE // (len(table.columns) + 1))
    for name, cells in table.columns.items():
        texts = [cut(text, widest) for text in (name, *cells)]
        width = max(map(_width, texts))
        if (room := room - width - 2) < -2:
            break
        gaps = [" " * (width - _width(text)) for text in texts]
        pairs = zip(gaps, texts, strict=True)
        padded.append([gap + t if name in table.numeric else t + gap for gap, t in pairs])
    lines = ("  ".join(row).rstrip() for row in zip(*padded, strict=True))
    return "\n".join([table.title, *lines, *_left_out(table, len(table.columns) - len(padded))])


def _html_table(table: _Table) -> str:
    sides = ["right" if name in table.numeric else "left" for name in table.columns]

    def row(tag: str, texts: Sequence[str]) -> str:
        cells = (
            f'<{tag} style="text-align:{side}">{_escaped(text, _HTML_CELL)}</{tag}>'
            for side, text in zip(sides, texts, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    head = row("th", list(table.columns))
    body = "".join(row("td", texts) for texts in zip(*table.columns.values(), strict=True))
    grid = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
    return _in_html(
        f"<p>{table.title}</p>{grid}" + "".join(f"<p>{n}</p>" for n in _left_out(table))
    )


def _in_html(markup: str) -> str:
    # Otherwise Jupyter sets what lies between two dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


def _left_out(table: _Table, more_columns: int = 0) -> Iterator[str]:
    counts = {"more row": table.rows_left_out, "more column": table.columns_left_out + more_columns}
    if parts := [counted(count, noun) for noun, count in counts.items() if count]:
        yield f"… and {' and '.join(parts)}: to_pandas({table.name and repr(table.name)}) has all."


def _brief(value: Any) -> str:
    """Return what `repr` would, with long strings and collections cut, and tables only counted."""
    if isinstance(value, Struct):
        tables = tables_of(value)
        fields = (
            f"{name}=" + (f"<{counted(len(each), 'row')}>" if tables.get(name) else _brief(each))
            for name, each in structs.asdict(value).items()
        )
        return f"{type(value).__name__}({', '.join(fields)})"
    if isinstance(value, list | dict):
        more = [f"… {len(value) - _ITEMS:,} more"] * (len(value) > _ITEMS)
        if isinstance(value, list):
            return f"[{', '.join([*map(_brief, value[:_ITEMS]), *more])}]"
        pairs = (f"{_brief(key)}: {_brief(each)}" for key, each in islice(value.items(), _ITEMS))
        return f"{{{', '.join([*pairs, *more])}}}"
    return repr(cut(value, _FIELD)) if isinstance(value, str) else cut(repr(value), _FIELD)


def _first_items(value: Any) -> Any:
    if not isinstance(value, list | Mapping) or len(value) <= _ITEMS:
        return value
    more = f"{len(value) - _ITEMS:,} more"
    if isinstance(value, list):
        return [*value[:_ITEMS], f"… {more}"]
    return dict(islice(value.items(), _ITEMS)) | {"…": more}


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _escaped(text: str, length: int) -> str:
    return escape(cut(text, length))


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(each) in "WF") for each in text if not combining(each))
