"""Importing files, and the methods record. Files themselves travel by the plain HTTP routes."""

from typing import Annotated

from msgspec import Meta

from corpuscore.api.call import Call
from corpuscore.api.methods.crawls import get_snowballs
from corpuscore.api.registry import method
from corpuscore.crawls.plan import read_settings
from corpuscore.crawls.waves import read_waves
from corpuscore.exports import ExportScope, methods_record
from corpuscore.memory.queries.entities import EntityFilter
from corpuscore.network import reading_links
from corpuscore.shapes.crawls import Id
from corpuscore.shapes.entities import Count, Statuses, TagValues
from corpuscore.shapes.exchange import ImportOptions, ImportPreview, ImportReport, MethodsRecord
from corpuscore.shapes.network import ALL_LINKS, LinkFilter
from corpuscore.text.annotation.record import describe_text


@method("previewImport", "write")
def preview_import(
    call: Call, upload: str, options: ImportOptions | None = None, limit: Count = 20
) -> ImportPreview:
    """Show how a file sent to `POST /uploads` would be read, and the entity of its first rows.

    Nothing is written.
    """
    return call.corpus.imports.preview(upload, options or ImportOptions(), limit)


@method("startImport", "write")
def start_import(call: Call, upload: str, options: ImportOptions | None = None) -> ImportReport:
    """Start importing a file sent to `POST /uploads`. Follow it with `getImport`.

    The import is one step of the history, and importing the same file again changes nothing.
    """
    imports = call.corpus.imports
    return imports.report(imports.start(upload, options or ImportOptions(), call.author).job.id)


@method("getImport", "read")
def get_import(call: Call, id: Id) -> ImportReport:
    """Show an import's progress or, once it has ended, its counts and problems."""
    return call.corpus.imports.report(id)


@method("cancelImport", "write")
def cancel_import(call: Call, id: Id) -> ImportReport:
    """Stop an import. What it has written stays, as a step that `undo` takes back."""
    call.corpus.imports.report(id)
    call.corpus.jobs.cancel(id)
    return call.corpus.imports.report(id)


@method("getImportedEntities", "read")
def get_imported_entities(call: Call, id: Id, status: Statuses | None = None) -> list[str]:
    """List the LRUs of the web entities that an import's rows or pages went to, new or not."""
    return call.corpus.imports.entities(id, status)


@method("getMethodsRecord", "read")
def get_methods_record(
    call: Call,
    status: Statuses | None = None,
    query: str | None = None,
    tags: TagValues | None = None,
    only: LinkFilter = ALL_LINKS,
) -> MethodsRecord:
    """Say how the corpus was made and coded: seeds, rules, settings, waves, size and agreement.

    To count words, it waits for pages to be cleaned, unless `partial`.
    """
    text = describe_text(call.corpus.texts, only.of_pages(status, tags), query)
    crawl = call.config.crawl
    limits = {name: getattr(crawl, name) for name in ("per_host", "timeout", "max_page_size")}
    limits["through_proxy"] = bool(crawl.proxy)
    snowballs = get_snowballs(call)
    with reading_links(call.corpus.texts, only) as reader:
        scope = ExportScope(reader, EntityFilter(status, query, tags), only)
        settings = read_settings(reader, call.config)
        return methods_record(scope, settings, limits, snowballs, read_waves(reader), text)


@method("createDownloadLink", "read")
def create_download_link(call: Call, path: Annotated[str, Meta(max_length=8000)]) -> str:
    """Give a path that serves a GET like `/export/links.csv?status=IN` without a token.

    It works once, within a minute.
    """
    return call.server.downloads.add(call, path)
