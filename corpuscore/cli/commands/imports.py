"""`corpuscore import`."""

from pathlib import Path
from typing import Annotated

import typer

from corpuscore.cli.app import AsJson, app, with_client
from corpuscore.cli.mirror import parse_tags
from corpuscore.cli.output import print_table, printable, show
from corpuscore.cli.transfers import import_with_progress, print_remarks, source_of
from corpuscore.client import Client
from corpuscore.shapes.exchange import ImportOptions, ImportPreview


def _option(help: str, metavar: str = "COLUMN") -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(help=help, metavar=metavar)
    return option


@app.command("import")
@with_client(create=True)
def import_files(
    client: Client,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Tables, WARCs or folders; - for standard input."),
    ],
    preview: Annotated[
        bool, typer.Option("--preview", help="Show what each row would get, and write nothing.")
    ] = False,
    limit: Annotated[int, typer.Option(min=0, help="Rows in the preview.")] = 20,
    as_prefix: Annotated[
        bool, typer.Option("--as-prefix", help="Make each URL an entity, not its whole site.")
    ] = False,
    update_only: Annotated[
        bool, typer.Option("--update-only", help="Create no entity, and declare none.")
    ] = False,
    status: Annotated[str | None, _option("The status of rows that give none.", "STATUS")] = None,
    tag: Annotated[list[str] | None, _option("A tag for all rows.", "CATEGORY=VALUE")] = None,
    url_column: Annotated[str | None, _option("The URLs' header, or number from 1.")] = None,
    name_column: Annotated[str | None, _option("The names' column.")] = None,
    status_column: Annotated[str | None, _option("The statuses' column.")] = None,
    tag_column: Annotated[
        list[str] | None, _option('A column of tags; may be repeated; "" for none. Default: all.')
    ] = None,
    id_column: Annotated[str | None, _option("A column of this corpus's entity ids.")] = None,
    separator: Annotated[str | None, _option("A character, tab or none.", "TEXT")] = None,
    encoding: Annotated[str | None, _option("Such as windows-1252.", "NAME")] = None,
    sheet: Annotated[str | None, _option("The sheet of a workbook.", "NAME")] = None,
    base_url: Annotated[str | None, _option("Where a folder of HTML was served.", "URL")] = None,
    as_json: AsJson = False,
) -> None:
    """Import a list of URLs, an export of Hyphe or corpuscore, a WARC or a folder of HTML.

    Each file is one step of the history. Bad rows are reported, and the good ones kept.
    """
    options = ImportOptions(
        url_column=url_column,
        name_column=name_column,
        status_column=status_column,
        tag_columns=list(filter(None, tag_column)) if tag_column else None,
        id_column=id_column,
        as_prefix=as_prefix,
        status=status,
        tags={**parse_tags(tag or [])},
        update_only=update_only,
        separator=separator,
        encoding=encoding,
        sheet=sheet,
        base_url=base_url,
    )
    for file in files:
        if preview:
            _show_preview(file, client.preview_file(source_of(file), options, limit), as_json)
        else:
            report = import_with_progress(client, file, options)
            show(report if as_json else f"{report.summary}.", as_json)


def _show_preview(file: Path, preview: ImportPreview, as_json: bool) -> None:
    if as_json:
        show(preview, as_json)
        return
    if columns := ", ".join(f"{column.name} ({column.role})" for column in preview.columns):
        print(f"Columns: {printable(columns)}\n")
    print_table(
        ["line", "address", "web entity", "new", "status", "tags", "prefix"],
        [[r.line, r.address, r.name, r.is_new, r.status, r.tags, r.lru] for r in preview.rows],
    )
    what = "Rows" if preview.kind == "table" else "First pages"
    print(
        f"\n{what}: {preview.total_rows:,}. New web entities: {preview.new_entities:,}."
        f" Known ones: {preview.known_entities:,}. Nothing was written."
    )
    print_remarks(file.name, preview)
