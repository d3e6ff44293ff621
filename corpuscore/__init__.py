"""A web corpus server for researchers."""

__version__ = "0.2.0"
