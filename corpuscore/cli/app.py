"""The tree of commands."""

from functools import cache
from typing import Any

import typer

from corpuscore.cli.help import Group

GROUPS = {
    "entities": "Declare, find, merge and decide on web entities.",
    "tags": "Tag web entities.",
    "rules": "Say which web entity a new page gets.",
    "pages": "Add and read pages.",
    "links": "See who links to whom.",
    "crawls": "Start, follow and stop crawls.",
    "snowballs": "Crawl in rounds, taking in the most cited.",
    "snapshots": "Keep and compare states of the network.",
    "export": "Write entities, the network, pages or text to a file.",
    "text": "See how much text is clean, and clean it anew.",
    "words": "Count hits, frequencies and collocates.",
    "annotations": "Correct the cleaner, page by page.",
    "models": "Train and apply a cleaner for this corpus.",
    "krdwrd": "Read, merge and write KrdWrd files.",
    "topics": "Find the topical sections of sites.",
    "trackers": "Compare third parties and cookies.",
    "corpora": "Create, rename and delete corpora.",
    "tokens": "Let other people use the server.",
}
# In the order that a study needs them. The rest follow by name.
_ORDER = (
    "serve demo build import summary entities tags rules pages links crawls snowballs history undo"
    " redo snapshots clean text search concordance words annotations models krdwrd topics trackers"
    " export backup restore check corpora tokens"
)


class _Root(Group):
    def list_commands(self, ctx: Any) -> list[str]:
        known = dict.fromkeys([*_ORDER.split(), *sorted(self.commands)])
        return [name for name in known if name in self.commands]


app = typer.Typer(
    cls=_Root,
    help="A web corpus server for researchers. Start with `serve`, `demo` or `build`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


@cache
def group(name: str) -> typer.Typer:
    """The commands under one first word, like `entities`."""
    commands = typer.Typer(
        cls=Group, help=GROUPS[name], no_args_is_help=True, rich_markup_mode=None
    )
    app.add_typer(commands, name=name)
    return commands
