"""The command line in this process, which is much quicker than `run_cli`."""

import io
import shlex
from contextlib import redirect_stdout
from functools import cache

import typer

from corpuscore.cli.running import build


@cache
def root_command():
    return typer.main.get_command(build(None))


def printed_by(line, code=0):
    """What `corpuscore LINE` prints. The server's errors are raised."""
    with redirect_stdout(out := io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)):
        assert (root_command().main(shlex.split(line), standalone_mode=False) or 0) == code
    return out.buffer.getvalue().decode()
