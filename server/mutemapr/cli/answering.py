"""What the commands that run tests have in common: Ctrl-C, and an answer in the form that was asked for."""

from __future__ import annotations

import json
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

import typer

from mutemapr.cli.program import PlainHelp
from mutemapr.errors import UserError

if TYPE_CHECKING:
    from mutemapr.repair.report.result import Result


class AnswersInJson(PlainHelp):
    """A script that asks for JSON gets it for a mistyped option too."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        wants_json = "--json" in args
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            if wants_json and hasattr(error, "format_message"):
                from mutemapr.repair.report.formats import error_json

                print_json(error_json(error.format_message()))
            raise


@contextmanager
def answering(as_json: bool, **files: Path | None) -> Iterator[None]:
    """An error goes into the JSON and the SARIF too. The files are named by their options."""
    from mutemapr.repair.report.formats import error_json
    from mutemapr.repair.report.sarif import error_sarif

    try:
        for flag, file in files.items():
            if file and (file.is_dir() or not file.absolute().parent.is_dir()):
                raise UserError(f"--{flag} needs a file in a folder that exists, which {file} is not.")
        yield
    except Exception as error:
        message = str(error) if isinstance(error, UserError) else f"A fault in MuTemAPR: {error!r}"
        if as_json:
            print_json(error_json(message))
        if sarif := files.get("sarif"):
            with suppress(UserError):
                write(sarif, json.dumps(error_sarif(message), indent=2).encode())
        raise


def print_json(answer: dict[str, Any]) -> None:
    typer.echo(json.dumps(answer, indent=2))


def write_sarif(file: Path | None, result: Result) -> None:
    from mutemapr.repair.report.sarif import result_sarif

    if file:
        write(file, json.dumps(result_sarif(result), indent=2).encode())


def write(file: Path, content: bytes) -> None:
    try:
        file.write_bytes(content)
    except OSError as error:
        raise UserError(f"Cannot write {file}: {error.strerror}.") from error


@contextmanager
def interruptible() -> Iterator[Event]:
    """The first Ctrl-C ends the work in good order. The second is not held back."""
    cancel = Event()

    def interrupt(number: int, _: object) -> None:
        cancel.set()
        signal.signal(number, signal.SIG_DFL)

    earlier = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield cancel
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
