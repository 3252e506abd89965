"""Declares a subcommand."""

import atexit
import gc
from collections.abc import Callable, Iterable
from inspect import cleandoc
from typing import Any

import click
from click.core import ParameterSource

from raremine_sql.cli.options import FROM, LibraryOption
from raremine_sql.errors import redact_passwords

Handler = Callable[..., None]


class Subcommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            # Click quotes the argument that it rejects.
            if (message := redact_passwords(error.message)) != error.message:
                raise click.UsageError(message, ctx) from None
            raise


def declare_command(
    name: str, parameters: Iterable[click.Parameter], help_text: str, example: str
) -> Callable[[Handler], click.Command]:
    """Return a decorator that turns a handler into the subcommand `name`."""

    def create_command(handler: Handler) -> click.Command:
        def invoke_handler(**values: Any) -> None:
            # Python's final garbage collection would add a tenth to a short run.
            atexit.register(gc.freeze)
            context = click.get_current_context()
            for parameter in context.command.params:
                is_default = context.get_parameter_source(parameter.name) is ParameterSource.DEFAULT
                if is_default and isinstance(parameter, LibraryOption):
                    del values[parameter.name]
            handler(**values)

        all_parameters = list(parameters)
        if any(parameter.name == "source" for parameter in all_parameters):
            all_parameters.append(FROM)
        return Subcommand(
            name,
            callback=invoke_handler,
            params=all_parameters,
            help=cleandoc(help_text),
            epilog=f"\b\nExample:\n  raremine {name} {example}",
        )

    return create_command
