"""Files in and out of a study of topics: lists of home pages, dictionaries, owners and tables."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import chain

from aiohttp import web

from corpuscore.api.call import Call
from corpuscore.api.exporting import read_format
from corpuscore.api.registry import route
from corpuscore.api.transfers import (
    entity_filter,
    in_thread,
    json_response,
    query_flag,
    query_value,
    refuse_other_parameters,
    send_file,
    step_header,
)
from corpuscore.imports.entities import read_urls
from corpuscore.imports.formats import read_grid
from corpuscore.memory.curation.history import collecting_steps
from corpuscore.memory.queries.entities import entities_by_id, entity_ids
from corpuscore.shapes.topics import LoadedKeywords, Method
from corpuscore.tables import (
    TABLE_FORMATS,
    Sheet,
    batches_of,
    plain_name,
    refuse_skipped,
    write_sheet,
)
from corpuscore.topics import declare_home_pages, lists, settings
from corpuscore.trackers import OWNER_COLUMNS, owners_in, replace_owners, study_table


@route("POST", "/topics/homepages", "write")
async def load_home_pages(request: web.Request, call: Call) -> web.StreamResponse:
    """Make a web entity of each home page in the file sent. Answers with their prefixes."""

    def load(data: bytes) -> list[str]:
        urls = read_urls(data, call.server.shared.workers.interactive)
        ids = declare_home_pages(call.memory, urls, call.author)
        with call.memory.reading() as reader:
            return [entity.lru for entity in entities_by_id(reader, ids).decode()]

    return await _load_body(request, load)


@route("POST", "/topics/dictionary", "write")
async def load_dictionary(request: web.Request, call: Call) -> web.StreamResponse:
    """Load the dictionary in the file sent, in place of the one loaded before.

    With `?alone=true`, the built-in keywords are not used. Answers with `LoadedKeywords`.
    """
    refuse_other_parameters(request, "alone")
    alone = query_flag(request, "alone")

    def load(data: bytes) -> LoadedKeywords:
        votes = lists.dictionary_votes(_rows(call, data, lists.DICTIONARY_COLUMNS))
        with call.memory.writing() as writer:
            return settings.load_keywords(writer, votes, built_in=not alone)

    return await _load_body(request, load)


@route("POST", "/topics/owners", "write")
async def load_owners(request: web.Request, call: Call) -> web.StreamResponse:
    """Load the owners of third parties in the file sent. Answers with how many domains it has."""

    def load(data: bytes) -> int:
        owners = owners_in(_rows(call, data, OWNER_COLUMNS))
        with call.memory.writing() as writer:
            replace_owners(writer, owners)
        return len(owners)

    return await _load_body(request, load)


@route("GET", "/export/topics.{format}", "read")
async def export_table(request: web.Request, call: Call) -> web.StreamResponse:
    """The `table` of the study of topics named, for the web entities that are IN.

    `status`, `tag`, `query` and `entity` choose others, and `study=true` those of the latest study.
    `method` and `every` are as in `getTracking`. `measure` and `significant=true` keep those rows.
    """
    format = read_format(request, "topics", *TABLE_FORMATS)
    name = request.query.get("table", "differences")
    options = "table", "entity", "study", "method", "every", "measure", "significant"
    chosen, lrus = entity_filter(request, *options), request.query.getall("entity", [])
    study, every = query_flag(request, "study"), query_flag(request, "every")
    if chosen.status is None and not study and not lrus:
        chosen = replace(chosen, status="IN")
    method = query_value(request, "method", Method)
    measure, significant = request.query.get("measure"), query_flag(request, "significant")
    asked = {"measure": measure, "significant": significant}
    where = {column: value for column, value in asked.items() if value}

    def prepare() -> tuple[str, Sheet]:
        with call.memory.reading() as reader:
            ids = set(reader.column(chosen.ids()))
            named = entities_by_id(reader, entity_ids(reader, lrus)).decode()
        if named:
            ids &= {entity.id for entity in named}
        if study:
            ids &= call.corpus.studies.latest_entity_ids()
        table = study_table(name, call.corpus.sections, sorted(ids), method, every, where)
        site = named[0].name if len(named) == 1 else None
        parts = name, site, table.method, measure, "significant" if significant else None
        stem = "-".join(re.sub(r"[^\w.-]+", "_", part)[:60] for part in parts if part)
        return f"{stem}.{format}", Sheet(table.columns, batches_of(table.rows))

    file_name, sheet = await in_thread(request, prepare)
    return await send_file(request, call, file_name, write_sheet(sheet, format))


def _rows(call: Call, data: bytes, columns: Mapping[str, tuple[str, ...]]) -> lists.Rows:
    expected = set(map(plain_name, chain(*columns.values())))
    grid = read_grid(data, expected, pool=call.server.shared.workers.interactive)
    refuse_skipped(grid.problems)
    return grid.rows


async def _load_body(request: web.Request, load: Callable[[bytes], object]) -> web.Response:
    with collecting_steps() as made:
        response = json_response(await in_thread(request, load, await request.read()))
    response.headers.update(step_header(made))
    return response
