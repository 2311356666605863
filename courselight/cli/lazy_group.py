"""A group that imports a command only to run it, so `--help` stays quick."""

from importlib import import_module
from typing import Any

import click

from courselight.errors import CourselightError


class LazyGroup(click.Group):
    """The command `name` is the attribute `command` of the module `name` beside the group."""

    def __init__(self, *arguments: Any, summaries: dict[str, str], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._summaries = summaries

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._summaries)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._summaries:
            return None
        command: click.Command = import_module(f"{self.callback.__module__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(self._summaries.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CourselightError as error:
            raise click.ClickException(str(error)) from None
