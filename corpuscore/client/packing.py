"""A folder of pages, packed for the server, which never reads a path that a caller names."""

import os
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from corpuscore.errors import InvalidInput
from corpuscore.shapes.exchange import ARCHIVE_NAME

_PAGES = (".html", ".htm", ".xhtml", ".shtml", ".pdf", ".docx", ".odt", ".pptx", ".txt")
_ZIP_TIMES = (315532800, 4354819198)  # from 1980 to 2107


def pack_folder(folder: Path, file: IO[bytes]) -> None:
    """Zip its pages and WARC files under its own name, which may be that of their host."""
    top = Path(folder.resolve().name or "pages")
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        for path in _files(folder):
            name = (top / path.relative_to(folder)).as_posix().encode(errors="replace").decode()
            if ARCHIVE_NAME.search(name):
                archive.write(path, name, zipfile.ZIP_STORED)
            elif name.lower().endswith(_PAGES) or _starts_as_page(path):
                moment = min(max(path.stat().st_mtime, _ZIP_TIMES[0]), _ZIP_TIMES[1])
                member = zipfile.ZipInfo(name, time.gmtime(moment)[:6])
                archive.writestr(member, path.read_bytes(), zipfile.ZIP_DEFLATED, 1)
        if not archive.namelist():
            raise InvalidInput(f"The folder {folder} holds no HTML or WARC file, and no document.")


def _files(folder: Path) -> Iterator[Path]:
    """Yield a folder's files, but no hidden file or symlink, which may not be meant for sending."""

    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def _starts_as_page(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(1024).lstrip().lower().startswith((b"<!doctype html", b"<html", b"%pdf-"))
