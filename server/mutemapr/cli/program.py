"""What `mutemapr` and `mutemapr-train` have in common."""

import re
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from mutemapr.errors import UserError

_KINDS = {"int": "N", "float": "NUMBER", "path": "PATH", "directory": "DIR", "file": "FILE"}
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


class PlainHelp(TyperCommand):
    """Typer would show Python's types, as `<list[Path]>`."""

    def get_help(self, ctx: Any) -> str:
        text = re.sub(
            r"(?m)^(  [^-\s]\S*) <[^>]*>", lambda found: found[1].ljust(len(found[0])), super().get_help(ctx)
        )
        return re.sub(
            r"<(?:list\[)?(\w+)[^>|]*>",
            lambda found: _KINDS.get(found[1].lower(), "TEXT").ljust(len(found[0])),
            text,
        )


def program(description: str, *commands: Callable[..., object]) -> typer.Typer:
    app = typer.Typer(
        help=description,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_options)
    for command in commands:
        app.command(cls=PlainHelp)(command)
    return app


def run(app: typer.Typer, name: str) -> None:
    try:
        app(prog_name=name)
    except UserError as error:
        typer.echo(f"{name}: {printable(str(error))}", err=True)
        sys.exit(2)


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(version("mutemapr"))
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass
