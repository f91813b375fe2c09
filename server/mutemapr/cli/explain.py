"""mutemapr explain"""

from pathlib import Path

from mutemapr.cli import options
from mutemapr.cli.answering import answering, interruptible, print_json, write_sarif


def explain(
    project: options.Folder = Path(),
    test: options.Tests = None,
    since: options.Since = None,
    allow_external: options.AllowExternal = False,
    sarif: options.Sarif = None,
    trace: options.Trace = None,
    as_json: options.AsJson = False,
    jobs: options.Jobs = None,
    memory: options.Memory = None,
    model: options.Model = None,
    prior_only: options.PriorOnly = False,
    java_home: options.JavaHome = None,
    build_tool: options.BuildTool = None,
    encoding: options.Encoding = None,
    classpath: options.Classpath = None,
    source_dir: options.SourceDirs = None,
    test_dir: options.TestDirs = None,
) -> None:
    """Say why the tests fail, without searching for a fix."""
    from mutemapr.cli.repair_display import Display
    from mutemapr.repair.report.formats import result_json
    from mutemapr.repair.request import Request
    from mutemapr.repair.session import RepairSession

    described = options.of_project(classpath, source_dir, test_dir, encoding, java_home, build_tool)
    request = Request(
        tuple(test or ()), since=since, allows_external=allow_external, only_explains=True, trace=trace
    )
    display = Display(shows_fixes=False)
    with answering(as_json, sarif=sarif, trace=trace):
        with (
            interruptible() as cancel,
            RepairSession(project, described, model, prior_only, jobs, memory) as session,
            display,
        ):
            result = session.repair(request, display.progress, cancel)
        write_sarif(sarif, result)
    if as_json:
        print_json(result_json(result))
    else:
        display.explanation(result)
