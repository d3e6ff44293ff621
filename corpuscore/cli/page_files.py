"""Reading and writing the file of one page, as HTML or as text."""

import re
import sys
from pathlib import Path
from typing import Annotated

from corpuscore.cli.local_files import STANDARD_STREAM, read_file, write_file
from corpuscore.cli.options import option
from corpuscore.shapes.text import Mode

ModeOption = Annotated[Mode, option("main|prose", "The main content, or all running sentences.")]
_CONTROL_BUT_NO_BREAK = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def read_html(path: Path) -> str:
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(None, read_file(path), auto_detect_fun=_utf8_or_western)[1]


def write_html(html: str, output: Path | None) -> None:
    # The mark outranks the page's own `<meta charset>`, which may no longer be true.
    write_text(html if html.isascii() else "\ufeff" + html, output)


def write_text(text: str, output: Path | None) -> None:
    if output and output != STANDARD_STREAM:
        write_file(output, [text.encode() + b"\n"])
        return
    shown = _CONTROL_BUT_NO_BREAK.sub(" ", text) if sys.stdout.isatty() else text
    sys.stdout.buffer.write(shown.encode() + b"\n")
    sys.stdout.flush()


def _utf8_or_western(data: bytes) -> str:
    return "utf-8" if data.decode(errors="ignore").encode() == data else "cp1252"
