"""The layout of --help."""

from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup

from corpuscore.cli.options import CONNECTION_OPTIONS


class Group(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Each with the whole of its first sentence."""
        whole = 10_000
        names = self.list_commands(ctx)
        with formatter.section("Commands"):
            formatter.write_dl([(n, self.commands[n].get_short_help_str(whole)) for n in names])


class Command(TyperCommand):
    """Shows no Python types, and sets apart the options that all commands share."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(_spelled(p) for p in self.params if isinstance(p, TyperArgument))]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": [], "Where": []}
        is_client = CONNECTION_OPTIONS.keys() <= {parameter.name for parameter in self.params}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, TyperArgument):
                if parameter.help:
                    sections["Arguments"].append((_spelled(parameter), parameter.help))
            elif record := parameter.get_help_record(ctx):
                is_shared = is_client and parameter.name in CONNECTION_OPTIONS
                sections["Where" if is_shared else "Options"].append(record)
        for title, records in sections.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)


def _spelled(argument: TyperArgument) -> str:
    name = (argument.metavar or str(argument.name).upper()) + ("..." if argument.nargs < 0 else "")
    return name if argument.required else f"[{name}]"
