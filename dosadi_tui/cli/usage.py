"""A command's help, with its arguments written as a manual page writes them."""

from typing import Any

from typer.core import TyperArgument, TyperCommand


class PlainUsage(TyperCommand):
    """Typer would show Python's types, and braces: `{save}`, `[[RUN]]`, `REASON <list[str]>`."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        pieces = ["[OPTIONS]"]
        for argument in self._arguments():
            name = _name(argument) + "..." * (argument.nargs == -1)
            pieces.append(name if argument.required else f"[{name}]")
        return pieces

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = [(_name(each), each.help) for each in self._arguments() if each.help]
        flags = (each for each in self.get_params(ctx) if not isinstance(each, TyperArgument))
        options = [row for flag in flags if (row := flag.get_help_record(ctx))]
        for title, rows in (("Arguments", arguments), ("Options", options)):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def _arguments(self) -> list[TyperArgument]:
        return [each for each in self.params if isinstance(each, TyperArgument)]


def _name(argument: TyperArgument) -> str:
    return argument.metavar or str(argument.name).upper()
