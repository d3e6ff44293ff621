"""Finding the server for a storage directory, or running one for the occasion."""

import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from corpuscore.client.files import Client
from corpuscore.config import Config, load_config, overridden
from corpuscore.errors import Unavailable
from corpuscore.holding import DirectoryHeld, Holder, is_held, read_holder

_SECONDS_FOR_ANOTHER_TO_START = 30


@contextmanager
def connect(
    config: str | Path | Config | None = None,
    corpus: str = "default",
    server: str | None = None,
    token: str | None = None,
) -> Iterator[Client]:
    """A client of `server`, or of the one that holds the configured directory.

    If none does, a private server runs until the block ends. It resumes no earlier crawls.
    """
    if not isinstance(config, Config):
        config = load_config(Path(config) if config else None)
    with ExitStack() as exits:
        holder, is_private = (Holder(server), False) if server else _holder(config, exits)
        secret = token or holder.token or config.server.token
        client = exits.enter_context(Client(holder.url, corpus, secret))
        client.is_private = is_private
        yield client


def _holder(config: Config, exits: ExitStack) -> tuple[Holder, bool]:
    """The server to use, and whether it was started here."""
    deadline = time.monotonic() + _SECONDS_FOR_ANOTHER_TO_START
    while time.monotonic() < deadline:
        if is_held(config.directory) and (holder := read_holder(config.directory)):
            return holder, False
        from corpuscore.api.serving import running  # slow to import, and seldom needed

        token = secrets.token_urlsafe(32)
        own = overridden(config, "server", host="127.0.0.1", port=0, allow_hosts=[], token=token)
        try:
            return Holder(exits.enter_context(running(own, private=True)), token), True
        except DirectoryHeld:
            time.sleep(0.1)
    raise Unavailable(f"A server holds {config.directory}, but has not said where it listens.")
