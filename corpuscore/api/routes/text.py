"""Exporting clean text."""

from collections.abc import Iterator

from aiohttp import web

from corpuscore.api.call import Call
from corpuscore.api.registry import route
from corpuscore.api.transfers import entity_filter, query_flag, send_file
from corpuscore.errors import InvalidInput, quoted
from corpuscore.exchange.pipe import Pipe
from corpuscore.shapes.text import Mode
from corpuscore.text import formats
from corpuscore.text.listing import text_records

_MODES: dict[str, Mode] = {"main": "main", "prose": "prose"}


@route("GET", "/export/text.{format}", "read")
async def export_text(request: web.Request, call: Call) -> web.StreamResponse:
    """Clean text as `jsonl`, `zip` (plain files) or `vert`, once waiting pages are cleaned.

    Besides `status`, `tag` and `query`, it takes `mode`, `language` and `unique`.
    """
    chosen = entity_filter(request, "mode", "language", "unique")
    extension = request.match_info["format"].lower()
    if extension not in ("jsonl", "zip", "vert"):
        raise InvalidInput(f"Text is exported as jsonl, zip or vert, not {quoted(extension)}.")
    if not (mode := _MODES.get(request.query.get("mode") or "main")):
        raise InvalidInput(f"`mode` is main or prose, not {quoted(request.query['mode'])}.")
    language, unique = request.query.get("language"), query_flag(request, "unique")

    def chunks() -> Iterator[bytes]:
        with call.memory.reading() as reader:
            entity_ids = reader.column(chosen.ids()) if chosen.conditions() else None
        texts = call.corpus.texts
        texts.wait()
        batches = text_records(texts, mode, entity_ids, language, duplicates=not unique)
        if extension == "jsonl":
            yield from formats.json_lines(batches)
        elif extension == "zip":
            yield from formats.plain_files(batches, pipe := Pipe(), pipe.drain)
        else:
            yield from (texts.cleaner.run("formats.vertical", batch) for batch in batches)

    return await send_file(request, call, f"text.{extension}", chunks())
