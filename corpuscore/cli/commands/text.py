"""`corpuscore clean`, and the commands on KrdWrd files."""

import json
import re
import sys
from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from corpuscore.cli import transfers
from corpuscore.cli.app import AsJson, app, group, with_client
from corpuscore.cli.output import print_table, printable, show
from corpuscore.client import Client
from corpuscore.errors import InvalidInput

_ADDRESS = re.compile(r"https?://|[\w-]+(\.[\w-]+)+(:\d+)?/", re.IGNORECASE)
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Mode(StrEnum):
    main = "main"
    prose = "prose"


Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write to this file.", metavar="FILE")
]
ModeOption = Annotated[Mode, typer.Option(help="The main content, or all running sentences.")]

krdwrd = group("krdwrd")


@app.command()
@with_client()
def clean(
    client: Client,
    source: Annotated[
        str, typer.Argument(metavar="FILE_OR_URL", help="A page; - for standard input.")
    ],
    mode: ModeOption = Mode.main,
    tagged: Annotated[bool, typer.Option("--tagged", help="The page with KrdWrd's tags.")] = False,
    stored: Annotated[bool, typer.Option("--stored", help="The corpus's copy of a URL.")] = False,
    output: Output = None,
    as_json: AsJson = False,
) -> None:
    """Print the clean text of one page. The corpus is not changed."""
    if stored:
        cleaned = client.call("getText", url=source, mode=mode.value)
    elif _ADDRESS.match(source) and not Path(source).is_file():
        cleaned = client.call("cleanUrl", url=source, mode=mode.value)
    else:
        cleaned = client.call("cleanHtml", html=_read(Path(source)), mode=mode.value)
    if as_json and not output:
        show(cleaned, as_json)
    elif as_json:
        _write(json.dumps(cleaned, ensure_ascii=False), output)
    elif tagged:
        _write_html(cleaned["tagged_html"], output)
    else:
        _write(cleaned["text"], output)


@group("export").command("text")
@with_client()
def export_text(
    client: Client,
    output: transfers.Output,
    status: transfers.StatusFilter = None,
    tag: transfers.TagFilter = None,
    mode: ModeOption = Mode.main,
    language: Annotated[str | None, typer.Option(help="Only this one, like fr.")] = None,
    unique: Annotated[bool, typer.Option("--unique", help="Leave out duplicates.")] = False,
) -> None:
    """The clean text, as .jsonl, as plain files in a .zip, or in vertical format as .vert."""
    transfers.export_with_progress(
        client, "text", output, status, tag, mode=mode.value, language=language, unique=unique
    )


@krdwrd.command("text")
@with_client()
def print_text(
    client: Client, file: Path, mode: ModeOption = Mode.prose, output: Output = None
) -> None:
    """Print what a file tags as running text; with --mode main, its neutral text too."""
    merged = client.call("mergeTaggedHtml", submissions=[_read(file)], mode=mode.value)
    _write(merged["text"], output)


@krdwrd.command()
@with_client()
def propagate(client: Client, file: Path, output: Output = None) -> None:
    """Move a file's tags down to the elements that hold the text."""
    _write_html(client.call("mergeTaggedHtml", submissions=[_read(file)])["tagged_html"], output)


@krdwrd.command()
@with_client()
def merge(
    client: Client, files: list[Path], output: Output = None, as_json: AsJson = False
) -> None:
    """Merge several people's files of one page by vote, and report agreement and ties."""
    merged = client.call("mergeTaggedHtml", submissions=[_read(file) for file in files])
    if output or not as_json:
        _write_html(merged.pop("tagged_html"), output)
    if as_json:
        show(merged, as_json)
        return
    with redirect_stdout(sys.stdout if output else sys.stderr):
        show(merged["overall"])
        print()
        shares = zip(map(str, files), merged["with_majority"], strict=True)
        print_table(["file", "with the majority"], list(shares))
        for tie in merged["ties"]:
            print(f"Tie ({', '.join(map(str, tie['votes']))}): {printable(tie['text'][:100])}")


@krdwrd.command("import")
@with_client()
def import_file(
    client: Client,
    url: str,
    file: Path,
    annotator: Annotated[str, typer.Option(help="Whose work it is.")],
    mode: ModeOption = Mode.main,
) -> None:
    """Store a file as someone's annotation of a page of the corpus."""
    saved = client.call(
        "importAnnotation", url=url, annotator=annotator, tagged_html=_read(file), mode=mode.value
    )
    print(f"Stored {len(saved['tags']):,} blocks under the name {printable(saved['annotator'])}.")


@krdwrd.command("export")
@with_client()
def export_file(
    client: Client,
    url: str,
    annotator: Annotated[str | None, typer.Option(help="Everybody's, merged, if omitted.")] = None,
    mode: ModeOption = Mode.main,
    output: Output = None,
) -> None:
    """Write the annotation of a page of the corpus as a file."""
    tagged = client.call("exportAnnotation", url=url, annotator=annotator, mode=mode.value)
    _write_html(tagged, output)


def _read(path: Path) -> str:
    from w3lib.encoding import html_to_unicode

    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from None
    return html_to_unicode(None, data, auto_detect_fun=_utf8_or_western)[1]


def _utf8_or_western(data: bytes) -> str:
    return "utf-8" if data.decode(errors="ignore").encode() == data else "cp1252"


def _write_html(html: str, output: Path | None) -> None:
    # The mark outranks the page's own `<meta charset>`, which may no longer be true.
    _write(html if html.isascii() else "\ufeff" + html, output)


def _write(text: str, output: Path | None) -> None:
    if output is None:
        shown = _CONTROL_CHARACTER.sub(" ", text) if sys.stdout.isatty() else text
        sys.stdout.buffer.write(shown.encode() + b"\n")
        sys.stdout.flush()
        return
    try:
        output.write_bytes(text.encode() + b"\n")
    except OSError as error:
        raise InvalidInput(f"Cannot write {output}: {error.strerror}.") from None
