"""mutemapr verify"""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from mutemapr.cli import options
from mutemapr.cli.answering import answering, interruptible, print_json


def verify(
    patches: Annotated[
        list[Path] | None,
        Argument(
            metavar="PATCH",
            help="Diffs; - is stdin. With none, the working tree against HEAD.",
            show_default=False,
        ),
    ] = None,
    project: Annotated[Path, Option(metavar="DIR", help="The project's folder.")] = Path(),
    test: options.Tests = None,
    depth: options.Verify = None,
    allow_external: options.AllowExternal = False,
    as_json: options.AsJson = False,
    jobs: options.Jobs = None,
    memory: options.Memory = None,
    java_home: options.JavaHome = None,
    build_tool: options.BuildTool = None,
    encoding: options.Encoding = None,
    classpath: options.Classpath = None,
    source_dir: options.SourceDirs = None,
    test_dir: options.TestDirs = None,
) -> None:
    """Judge patches that someone else wrote. No file is changed."""
    from mutemapr.cli.repair_display import Display
    from mutemapr.repair.report.formats import result_json
    from mutemapr.repair.request import Request
    from mutemapr.repair.session import RepairSession
    from mutemapr.repair.verify.diffs import MAX_BYTES, read_file
    from mutemapr.repair.verify.verifier import Verifier

    described = options.of_project(classpath, source_dir, test_dir, encoding, java_home, build_tool)
    request, display = (
        Request(tuple(test or ()), verify=depth, allows_external=allow_external),
        Display(False),
    )
    with answering(as_json):
        diffs = {
            "stdin" if each == Path("-") else str(each): sys.stdin.buffer.read(MAX_BYTES + 1)
            if each == Path("-")
            else read_file(each)
            for each in patches or ()
        }
        with (
            interruptible() as cancel,
            RepairSession(project, described, jobs=jobs, memory_mb=memory) as session,
            display,
        ):
            result = Verifier(session).verify(diffs, request, display.progress, cancel)
    if as_json:
        print_json(result_json(result))
    else:
        display.verdicts(result)
    raise typer.Exit(0 if all(each.verified for each in result.fixes) else 1)
