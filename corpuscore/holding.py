"""Which server holds a storage directory: one at most, and commands can find it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from corpuscore.errors import Conflict, StorageError


class Holder(msgspec.Struct):
    url: str
    # Only a private server's, which is made up for one run and known nowhere else.
    token: str = ""


class DirectoryHeld(Conflict):
    """Another server has the directory."""


@contextmanager
def holding(directory: Path) -> Iterator[None]:
    """Keep other servers out. The system frees the lock however this process ends."""
    lock = FileLock(directory / "server.lock", timeout=0, thread_local=False)
    try:
        directory.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        holder = read_holder(directory)
        where = f", at {holder.url}" if holder else ""
        raise DirectoryHeld(f"Another server is already using {directory}{where}.") from None
    except OSError as error:
        raise StorageError(f"Cannot use the directory {directory}: {error.strerror}.") from None
    try:
        _note(directory).unlink(missing_ok=True)
        yield
    finally:
        _note(directory).unlink(missing_ok=True)
        lock.release()


def announce(directory: Path, holder: Holder) -> None:
    write_privately(_note(directory), msgspec.json.encode(holder))


def read_holder(directory: Path) -> Holder | None:
    """What the server that holds the directory has announced, once it listens."""
    try:
        return msgspec.json.decode(_note(directory).read_bytes(), type=Holder)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Conflict(
            f"A server is using {directory}, but {error.filename} cannot be read. Use --server."
        ) from None


def is_held(directory: Path) -> bool:
    if not _note(directory).exists():
        return False
    try:
        with FileLock(directory / "server.lock", timeout=0):
            return False
    except (Timeout, OSError):
        return True


def write_privately(path: Path, content: bytes) -> None:
    """Replace a file all at once, with one that only its owner can read."""
    partial = path.with_suffix(".partial")
    with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def _note(directory: Path) -> Path:
    return directory / "server.json"
