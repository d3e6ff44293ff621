"""The command line. It does everything through the API."""

import gc
import sys


def main() -> None:
    # A server's workers import this module again, and need none of the commands.
    try:
        gc.disable()  # importing makes no garbage
        from corpuscore.cli.running import run

        gc.freeze()
        gc.enable()
        run()
    except KeyboardInterrupt:
        sys.exit(130)
