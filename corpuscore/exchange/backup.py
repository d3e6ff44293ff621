"""A live corpus as one file: a zip of consistent copies of its databases."""

import shutil
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from corpuscore import __version__
from corpuscore.errors import StorageError
from corpuscore.exchange.pipe import Pipe
from corpuscore.memory.transaction import iso_time

MANIFEST = "corpuscore-backup.json"
FORMAT = 1
TABLES, BODIES = "corpus.sqlite", "bodies.sqlite"
_CHUNK = 1 << 20


class Manifest(msgspec.Struct):
    format: int
    version: str
    corpus: str
    created_at: str
    files: list[str]


@contextmanager
def scratch_folder(directory: Path) -> Iterator[Path]:
    """In the storage directory, which has room for a corpus where /tmp may not."""
    try:
        (directory / ".scratch").mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=directory / ".scratch") as folder:
            yield Path(folder)
    except ConnectionError:
        raise
    except OSError as error:
        raise StorageError(f"Cannot write in the storage directory: {error.strerror}.") from None


def clear_scratch(directory: Path) -> None:
    shutil.rmtree(directory / ".scratch", ignore_errors=True)


def write_backup(folder: Path) -> Iterator[bytes]:
    """Secrets are in files of other kinds, so none is taken."""
    # The files do not commit together. Each is copied before those whose rows it names.
    order = {TABLES: 1, BODIES: 2}
    paths = sorted(folder.glob("*.sqlite"), key=lambda path: (order.get(path.name, 0), path.name))
    manifest = Manifest(FORMAT, __version__, folder.name, iso_time(), [p.name for p in paths])
    pipe = Pipe()
    with scratch_folder(folder.parent) as scratch:
        for path in paths:
            _copy(path, scratch / path.name)
        with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
            for name in manifest.files:
                # Bodies are compressed already.
                archive.compresslevel = 0 if name == BODIES else 1
                copy = scratch / name
                with copy.open("rb") as file, archive.open(name, "w", force_zip64=True) as member:
                    while chunk := file.read(_CHUNK):
                        member.write(chunk)
                        yield pipe.drain()
                copy.unlink()
    yield pipe.drain()


def _copy(path: Path, destination: Path) -> None:
    try:
        with (
            closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as source,
            closing(sqlite3.connect(destination)) as copy,
        ):
            copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            source.backup(copy)  # in one step, so from one snapshot, and writers go on
    except sqlite3.Error as error:
        raise StorageError(f"Cannot copy {path.name} for the backup: {error}.") from None
