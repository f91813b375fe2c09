"""mutemapr repair"""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from mutemapr.cli import options
from mutemapr.cli.answering import answering, interruptible, print_json, write, write_sarif
from mutemapr.errors import UserError


def repair(
    project: options.Folder = Path(),
    test: options.Tests = None,
    at: Annotated[list[str] | None, Option(metavar="FILE:LINE", help="Only look here.")] = None,
    since: options.Since = None,
    timeout: Annotated[
        float | None,
        Option(
            min=0,
            metavar="SECONDS",
            help="For finding and confirming fixes.",
            show_default="120, and no limit on confirming",
        ),
    ] = None,
    allow_external: options.AllowExternal = False,
    verify: options.Verify = None,
    check: Annotated[
        bool, Option("--check", help="Exit 1 if any test fails or is flaky, even with a fix.")
    ] = False,
    top: Annotated[int, Option(min=1, max=100, metavar="N", help="How many fixes to show.")] = 5,
    apply: Annotated[bool, Option("--apply", help="Write the best fix into the sources.")] = False,
    require: Annotated[
        Literal["likely", "uncertain", "any"],
        Option(metavar="likely|uncertain|any", help="The lowest grade that --apply writes."),
    ] = "likely",
    patch: Annotated[Path | None, Option(metavar="FILE", help="Write the best fix as a patch.")] = None,
    sarif: options.Sarif = None,
    trace: options.Trace = None,
    as_json: options.AsJson = False,
    jobs: options.Jobs = None,
    memory: options.Memory = None,
    rounds: Annotated[
        int, Option(min=1, metavar="N", help="How often to build on a partial fix, the first try included.")
    ] = 3,
    seed: Annotated[int, Option(metavar="N", help="Orders candidates that are equally likely.")] = 0,
    model: options.Model = None,
    prior_only: options.PriorOnly = False,
    java_home: options.JavaHome = None,
    build_tool: options.BuildTool = None,
    encoding: options.Encoding = None,
    classpath: options.Classpath = None,
    source_dir: options.SourceDirs = None,
    test_dir: options.TestDirs = None,
) -> None:
    """Repair a project until its tests pass."""
    from mutemapr.cli.choosing import can_ask, chosen_fix
    from mutemapr.cli.repair_display import Display
    from mutemapr.repair.report.apply import apply as write_fix
    from mutemapr.repair.report.formats import patch_of, result_json
    from mutemapr.repair.request import Request
    from mutemapr.repair.session import RepairSession

    described = options.of_project(classpath, source_dir, test_dir, encoding, java_home, build_tool)
    display = Display(shows_fixes=not as_json)
    with answering(as_json, patch=patch, sarif=sarif, trace=trace):
        places = tuple(_place(each, project) for each in at or ())
        request = Request(
            tuple(test or ()),
            places,
            timeout,
            verify,
            top,
            rounds,
            seed,
            since=since,
            allows_external=allow_external,
            trace=trace,
        )
        with (
            interruptible() as cancel,
            RepairSession(project, described, model, prior_only, jobs, memory) as session,
            display,
        ):
            result = session.repair(request, display.progress, cancel, display.first_fix)
        if not as_json:
            display.result(result)
        write_sarif(sarif, result)
        if patch and result.status == "repaired":
            write(patch, patch_of(result.fixes[0], result.project.root))
        fix = result.fix_to_apply(require) if apply and not cancel.is_set() else None
        if result.status == "repaired" and not (apply or patch or sarif or check or as_json) and can_ask():
            fix = chosen_fix(result)
        elif not as_json:
            display.questions(result)
        if fix:
            write_fix(result.project.root, fix.changes, result.changed_input)
    is_refused = apply and result.status == "repaired" and not result.fix_to_apply(require)
    if as_json:
        print_json(result_json(result) | ({"applied": fix is not None} if apply else {}))
    else:
        display.next_step(result, fix, patch, is_refused)
    is_fine = result.status == "already-passing" or (
        result.status == "repaired" and not (check or is_refused)
    )
    raise typer.Exit(0 if is_fine and not (check and result.flaky_tests) else 1)


def _place(text: str, project: Path) -> tuple[Path, int]:
    file, _, line = text.rpartition(":")
    if not (file and line.isdecimal()):
        raise UserError(f"--at takes FILE:LINE, such as src/main/java/shop/Cart.java:21, and not {text}.")
    return project / file if (project / file).exists() else Path(file), int(line)
