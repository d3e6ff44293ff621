"""Unpacking a backup, which anybody may have made or altered."""

import errno
import os
import re
import shutil
import sqlite3
import time
import zipfile
from contextlib import closing
from pathlib import Path

import msgspec

from corpuscore.errors import InvalidInput, StorageError, quoted
from corpuscore.exchange.backup import BODIES, FORMAT, MANIFEST, TABLES, Manifest
from corpuscore.exchange.zips import ZIP_FAULTS
from corpuscore.memory.schema import SCHEMA

PAUSED = "The corpus was restored from a backup. Resume the crawl to go on with it."
_IS_DATABASE = re.compile(r"[a-z][a-z0-9_-]{0,40}\.sqlite").fullmatch
_MAX_MANIFEST_BYTES = 1 << 16


def unpack_backup(path: Path, folder: Path) -> Manifest:
    """Fill a new folder with a corpus that trusts no address and starts nothing by itself."""
    folder.mkdir()
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _manifest(archive)
            size = sum(archive.getinfo(name).file_size for name in manifest.files)
            if size > shutil.disk_usage(folder).free:
                raise StorageError(f"The backup unpacks to {size >> 20:,} MB, more than is free.")
            for name in manifest.files:
                with archive.open(name) as packed, (folder / name).open("wb") as file:
                    shutil.copyfileobj(packed, file, 1 << 20)
                    file.flush()
                    os.fsync(file.fileno())
    except (*ZIP_FAULTS, KeyError) as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise  # the disk's fault, not the file's
        raise InvalidInput("The file is not a backup, or is cut short or damaged.") from None
    for name in manifest.files:
        try:
            with closing(sqlite3.connect(folder / name)) as database, database:
                _check(database)
                if name == TABLES:
                    _check_tables(database)
                    _disarm(database)
        except sqlite3.Error as error:
            raise InvalidInput(f"The backup's {name} cannot be used: {error}.") from None
    return manifest


def _manifest(archive: zipfile.ZipFile) -> Manifest:
    with archive.open(MANIFEST) as file:
        manifest = msgspec.json.decode(file.read(_MAX_MANIFEST_BYTES), type=Manifest)
    if manifest.format > FORMAT:
        raise InvalidInput(
            f"The backup is from corpuscore {quoted(manifest.version)}. Upgrade corpuscore."
        )
    if not all(map(_IS_DATABASE, manifest.files)) or not {TABLES, BODIES} <= set(manifest.files):
        raise InvalidInput("The backup does not list the files of a corpus.")
    return manifest


def _check(database: sqlite3.Connection) -> None:
    database.executescript("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON")
    # A corpus has neither, and they would run at every later write or read.
    if database.execute("SELECT 1 FROM sqlite_master WHERE type IN ('trigger', 'view')").fetchone():
        raise sqlite3.DatabaseError("it holds triggers or views, which corpuscore never writes")
    if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise sqlite3.DatabaseError("it is damaged")


def _check_tables(database: sqlite3.Connection) -> None:
    (owner,), (version,) = (
        database.execute(f"PRAGMA {name}").fetchone() for name in ("application_id", "user_version")
    )
    if owner != SCHEMA.application_id or version < 1:
        raise sqlite3.DatabaseError("it was not written by corpuscore")
    if version > SCHEMA.version:
        raise sqlite3.DatabaseError("it has a newer format; upgrade corpuscore")
    for table in SCHEMA.metadata.sorted_tables if version == SCHEMA.version else ():
        found = database.execute("SELECT name FROM pragma_table_info(?)", [table.name])
        if {name for (name,) in found} != set(table.c.keys()):
            raise sqlite3.DatabaseError(f"its table {table.name} is missing or has other columns")
    # Arrays of these sizes are made as the corpus opens.
    sizes = database.execute(
        "SELECT next_page BETWEEN 1 AND 1 + (SELECT total(length(owners)) FROM page_owners) / 4"
        " AND next_entity BETWEEN 1 AND 1 << 30 FROM counters"
    )
    if sizes.fetchall() != [(1,)]:
        raise sqlite3.DatabaseError("its counters do not fit its tables")


def _disarm(database: sqlite3.Connection) -> None:
    database.execute("DELETE FROM typed_addresses")
    database.execute(
        "UPDATE crawls SET state = 'paused', held = 0, reason = ?"
        " WHERE state NOT IN ('finished', 'cancelled', 'failed')",
        [PAUSED],
    )
    database.execute(
        "UPDATE snowballs SET state = 'cancelled', reason = ?, finished_at = ?"
        " WHERE state NOT IN ('finished', 'cancelled')",
        ["The corpus was restored from a backup.", time.time()],
    )
