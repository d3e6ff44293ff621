"""The command line. It does everything through the API."""

import gc
import sys


def main() -> None:
    # A server's workers import this module again, and need none of the commands.
    gc.set_threshold(200_000)  # neither importing nor decoding an answer makes cycles
    try:
        from corpuscore.cli.running import run

        gc.freeze()  # spares the collection at exit
        run()
    except KeyboardInterrupt:
        sys.exit(130)
