"""mutemapr repair"""

from __future__ import annotations

import json
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option
from typer.core import TyperCommand

from mutemapr.cli.program import BuildToolOption
from mutemapr.errors import UserError

if TYPE_CHECKING:
    from mutemapr.repair.report.result import Result


class Verify(StrEnum):
    affected = "affected"
    full = "full"
    build = "build"


class AnswersInJson(TyperCommand):
    """A script that asks for JSON gets it for a mistyped option too."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        wants_json = "--json" in args
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            if wants_json and hasattr(error, "format_message"):
                from mutemapr.repair.report.formats import error_json

                typer.echo(json.dumps(error_json(error.format_message()), indent=2))
            raise


def repair(
    project: Annotated[Path, typer.Argument(help="The project's folder.")] = Path(),
    test: Annotated[
        list[str] | None,
        Option(metavar="PATTERN", help="Only these failures have to be fixed; as Maven's -Dtest."),
    ] = None,
    at: Annotated[list[str] | None, Option(metavar="FILE:LINE", help="Only look here.")] = None,
    since: Annotated[
        str | None, Option(metavar="REF", help="A commit in which the tests passed.", show_default="found")
    ] = None,
    timeout: Annotated[
        float | None,
        Option(min=0, metavar="SECONDS", help="For finding and confirming fixes.", show_default="120"),
    ] = None,
    allow_external: Annotated[
        bool, Option("--allow-external", help="Let candidates open sockets and start processes.")
    ] = False,
    verify: Annotated[
        Verify | None,
        Option(help="What confirms a fix.", show_default="affected, then the build if it is quick"),
    ] = None,
    check: Annotated[bool, Option("--check", help="Exit 1 whenever tests failed, fixable or not.")] = False,
    top: Annotated[int, Option(min=1, max=100, help="How many fixes to show.")] = 5,
    apply: Annotated[bool, Option("--apply", help="Write the best verified fix into the sources.")] = False,
    patch: Annotated[
        Path | None, Option(metavar="FILE", help="Write the best verified fix as a patch.")
    ] = None,
    sarif: Annotated[Path | None, Option(metavar="FILE", help="Write the result as SARIF.")] = None,
    trace: Annotated[Path | None, Option(metavar="FILE", help="Write every step, as JSON lines.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    jobs: Annotated[int | None, Option(min=1, max=256, help="Test JVMs.", show_default="one a core")] = None,
    memory: Annotated[
        int | None, Option(min=1, metavar="MB", help="For all JVMs.", show_default="half the machine's")
    ] = None,
    rounds: Annotated[
        int, Option(min=1, help="How often to build on a partial fix, the first try included.")
    ] = 3,
    seed: Annotated[int, Option(help="Orders candidates that are equally likely.")] = 0,
    model: Annotated[Path | None, Option(help="A model bundle.", show_default="the shipped one")] = None,
    prior_only: Annotated[
        bool, Option("--prior-only", help="Rank by frequency, without the network.")
    ] = False,
    java_home: Annotated[Path | None, Option(help="The JDK.", show_default="the build's")] = None,
    build_tool: BuildToolOption = None,
    encoding: Annotated[str | None, Option(help="Of the sources.", show_default="the build's")] = None,
    classpath: Annotated[
        str | None, Option(help="Without a build file: the jars, as for `java -cp`.")
    ] = None,
    source_dir: Annotated[
        list[Path] | None, Option(help="Without a build file: main code.", show_default="src/main/java")
    ] = None,
    test_dir: Annotated[
        list[Path] | None, Option(help="Without a build file: tests.", show_default="src/test/java")
    ] = None,
) -> None:
    """Repair a project until its tests pass."""
    from mutemapr.cli.repair_display import Display
    from mutemapr.project.description import ProjectOptions
    from mutemapr.repair.report.formats import error_json, result_json
    from mutemapr.repair.report.sarif import error_sarif, result_sarif
    from mutemapr.repair.request import Request
    from mutemapr.repair.session import RepairSession

    options = ProjectOptions(
        classpath, tuple(source_dir or ()), tuple(test_dir or ()), encoding, java_home, build_tool
    )
    display = Display(shows_fixes=not as_json)
    try:
        for flag, file in (("--patch", patch), ("--sarif", sarif), ("--trace", trace)):
            if file and (file.is_dir() or not file.absolute().parent.is_dir()):
                raise UserError(f"{flag} needs a file in a folder that exists, which {file} is not.")
        places = tuple(_place(each, project) for each in at or ())
        request = Request(
            tuple(test or ()),
            places,
            timeout,
            verify.value if verify else None,
            top,
            rounds,
            seed,
            since=since,
            allows_external=allow_external,
            trace=trace,
        )
        with (
            _interruptible() as cancel,
            RepairSession(project, options, model, prior_only, jobs, memory) as session,
            display,
        ):
            result = session.repair(request, display.progress, cancel, display.first_fix)
        if not as_json:
            display.result(result)
        if sarif:
            _write(sarif, json.dumps(result_sarif(result), indent=2).encode())
        is_applied = _deliver(result, patch, apply and not cancel.is_set())
    except Exception as error:
        message = str(error) if isinstance(error, UserError) else f"A fault in MuTemAPR: {error!r}"
        if as_json:
            typer.echo(json.dumps(error_json(message), indent=2))
        if sarif:
            with suppress(UserError):
                _write(sarif, json.dumps(error_sarif(message), indent=2).encode())
        raise
    if as_json:
        typer.echo(json.dumps(result_json(result) | ({"applied": is_applied} if apply else {}), indent=2))
    else:
        display.next_step(result, is_applied, patch)
    is_fine = result.status == "already-passing" or (result.status == "repaired" and not check)
    raise typer.Exit(0 if is_fine and not (check and result.flaky_tests) else 1)


def _place(text: str, project: Path) -> tuple[Path, int]:
    file, _, line = text.rpartition(":")
    if not (file and line.isdecimal()):
        raise UserError(f"--at takes FILE:LINE, such as src/main/java/shop/Cart.java:21, and not {text}.")
    return project / file if (project / file).exists() else Path(file), int(line)


def _deliver(result: Result, patch: Path | None, should_apply: bool) -> bool:
    """Whether the sources were changed."""
    from mutemapr.repair.report.apply import apply
    from mutemapr.repair.report.formats import patch_of

    if result.status != "repaired":
        return False
    if patch:
        _write(patch, patch_of(result.fixes[0], result.project.root))
    if should_apply:
        apply(result.project.root, result.fixes[0].changes, result.changed_input)
    return should_apply


def _write(file: Path, content: bytes) -> None:
    try:
        file.write_bytes(content)
    except OSError as error:
        raise UserError(f"Cannot write {file}: {error.strerror}.") from error


@contextmanager
def _interruptible() -> Iterator[Event]:
    """The first Ctrl-C ends the search in good order. The second is not held back."""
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
