"""The command line. It does everything through the API."""

from corpuscore.cli.main import main

__all__ = ["main"]
