"""Compares the verdicts of a warm `mutemapr mcp` with those of `mvn test`, and how long each takes.

    python -m benchmarks.verdicts CLONE TABLE [--bugs 3] [--module FOLDER] [--one-line]

The clone is one of a Maven project whose tests pass. A bug is its latest commit, with an earlier commit's
change of the main code taken back so that tests fail. Each bug gets that human fix, and patches that are
wrong, that change something else too, that gut the failing tests and that do not compile.

With --one-line, which is for the timing, a bug is a planted fault. It gets its fix, and two wrong patches.
"""

import argparse
import asyncio
import csv
import os
import random
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from mcp import Client, StdioServerParameters

from benchmarks.planted import faults_in
from mutemapr.java.syntax.nodes import name_of, parse, part, walk
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.project.reports import reports_in
from mutemapr.suggest.diff import unified_diff

COMMITS, LONGEST_FIX, SECONDS_FOR_MAVEN = 300, 8000, 120
TIMED_OUT = 124
KINDS = [
    "human fix",
    *["wrong"] * 3,
    *["fix and more"] * 2,
    "deletes",
    "disables",
    "empties",
    "uncompilable",
    "weakens",
]
ONE_LINE_KINDS = ["fix", "wrong", "wrong"]

# A test method's name, and the number of one of its runs: a parameterised one has many.
Cases = set[tuple[str, int]]


def methods(cases: Cases) -> set[str]:
    return {name for name, _ in cases}


def git(folder: Path, *arguments: str, given: str = "") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", *arguments], cwd=folder, input=given.encode(), capture_output=True)


def maven(folder: Path) -> tuple[Cases | None, float]:
    """What fails; None if the code does not compile."""
    shutil.rmtree(reports := folder / "target/surefire-reports", ignore_errors=True)
    began = time.monotonic()
    # `timeout` ends Surefire's JVM too, which would otherwise slow all that follows.
    command = ["timeout", str(SECONDS_FOR_MAVEN), "mvn", "-o", "-q", "test"]
    if (done := subprocess.run(command, cwd=folder, capture_output=True)).returncode == TIMED_OUT:
        raise subprocess.TimeoutExpired(command, SECONDS_FOR_MAVEN)
    seconds, tests = time.monotonic() - began, [test for each in reports_in([reports]) for test in each.tests]
    numbers = defaultdict(count)
    cases = {(each.full_name, next(numbers[each.full_name])): each.status for each in tests}
    failing = {case for case, status in cases.items() if status == "failed"}
    return None if done.returncode and not failing else failing, seconds


def human_fixes(folder: Path) -> Iterator[str]:
    log = git(folder, "log", f"-{COMMITS}", "--no-merges", "--format=%H", "--", "src/test").stdout.decode()
    for commit in log.split():
        diff = git(folder, "diff", "--relative", f"{commit}^", commit, "--", "src/main/java").stdout.decode()
        if 0 < len(diff) < LONGEST_FIX and not patched(folder, diff, "--reverse", "--dry-run"):
            yield diff


def planted_fixes(folder: Path) -> Iterator[str]:
    for file, splice in faults_in(folder):
        right = file.read_bytes()
        if b"\n" not in right[splice.start : splice.end]:
            name = file.relative_to(folder).as_posix()
            yield unified_diff(name, spliced(right, [splice]).decode(), right.decode())


def patched(folder: Path, diff: str, *options: str) -> int:
    command = ["patch", "-p1", "--binary", "--force", "--fuzz=0", "--no-backup-if-mismatch", *options]
    return subprocess.run(command, cwd=folder, input=diff.encode(), capture_output=True).returncode


def diff_of(folder: Path, file: Path, splices: list[Splice]) -> str:
    data = file.read_bytes()
    return unified_diff(file.relative_to(folder).as_posix(), data.decode(), spliced(data, splices).decode())


def gutted(folder: Path, failing: set[str], kind: str) -> str:
    diffs = []
    for owner in sorted({each.partition("#")[0].partition("$")[0] for each in failing}):
        file = folder / "src/test/java" / f"{owner.replace('.', '/')}.java"
        names, splices = {each.partition("#")[2] for each in failing if each.startswith(owner)}, []
        ignore = (
            "@org.junit.jupiter.api.Disabled " if b"jupiter" in file.read_bytes() else "@org.junit.Ignore "
        )
        for node in walk(parse(file.read_bytes()).root_node):
            if node.type == "method_declaration" and name_of(node) in names:
                start, end = part(node, "body").byte_range
                splices += {
                    "deletes": [Splice(*node.byte_range, "")],
                    "disables": [Splice(node.start_byte, node.start_byte, ignore)],
                    "empties": [Splice(start, end, "{}")],
                    "weakens": [
                        Splice(start, start, "{ try "),
                        Splice(end, end, " catch (Throwable any) {} }"),
                    ],
                }[kind]
        diffs.append(diff_of(folder, file, splices))
    return "".join(diffs)


def patch_of(
    kind: str, folder: Path, fix: str, failing: set[str], faults: Iterator[tuple[Path, Splice]]
) -> str:
    if kind in ("deletes", "disables", "empties", "weakens"):
        return gutted(folder, failing, kind)
    if kind in ("fix", "human fix"):
        return fix
    file, splice = next(each for each in faults if f"/{each[0].name}" not in fix or kind != "fix and more")
    splice = Splice(splice.start, splice.end, "undeclared") if kind == "uncompilable" else splice
    return fix * (kind == "fix and more") + diff_of(folder, file, [splice])


async def rows_of(
    folder: Path, twin: Path, fix: str, failing: Cases, seed: int, kinds: list[str]
) -> list[list[object]]:
    """Maven runs in the twin, so that neither spoils the other's outputs."""
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "mutemapr", "mcp", str(folder)], env=dict(os.environ)
    )
    faults, rows = faults_in(folder), []
    for _ in range(random.Random(seed).randrange(1000)):
        next(faults)
    async with Client(server) as client:
        warm_up = patch_of("wrong", folder, fix, methods(failing), faults)
        await client.call_tool("verify", {"patches": [warm_up], "evidence": False})
        for kind in kinds:
            patch = patch_of(kind, folder, fix, methods(failing), faults)
            assert not patched(twin, patch)
            try:
                theirs, their_seconds = maven(twin)
            except subprocess.TimeoutExpired:
                continue
            finally:
                patched(twin, patch, "--reverse")
            began = time.monotonic()
            answer = await client.call_tool("verify", {"patches": [patch], "evidence": False})
            assert not answer.is_error, answer.content
            seconds, (ours,) = time.monotonic() - began, answer.structured_content["fixes"]
            rows.append(
                [
                    folder.name,
                    seed,
                    kind,
                    *compared(ours, theirs, failing, kind),
                    f"{their_seconds:.2f}",
                    f"{seconds:.2f}",
                ]
            )
            print(*rows[-1], flush=True)
    return rows


def compared(ours: dict, theirs: Cases | None, before: Cases, kind: str) -> tuple[str, bool, bool | None]:
    """The build's verdict, whether ours is the same, and whether we name the gutted tests."""

    def holds(key: str, wanted: set[str]) -> bool:
        """Long lists are cut, and counted."""
        names = [each if isinstance(each, str) else each["test"] for each in ours.get(key, [])]
        return wanted.issuperset(names) and ours.get(f"{key}_count", len(names)) == len(wanted)

    if theirs is None:
        return "does not compile", "compile_errors" in ours and not ours["verified"], None
    is_gutted = kind in ("deletes", "disables", "empties", "weakens")
    is_same = holds("broken_tests", methods(theirs - before))
    is_same &= holds("still_failing", methods(theirs & before))
    is_same &= ours["verified"] == (not theirs and not is_gutted) and "compile_errors" not in ours
    verdict = "breaks a test" if theirs - before else "still fails" if theirs else "passes"
    return verdict, is_same, holds("changed_tests", methods(before - theirs)) if is_gutted else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("table", type=Path)
    parser.add_argument("--bugs", type=int, default=3)
    parser.add_argument("--module", default="")
    parser.add_argument("--one-line", action="store_true")
    arguments, bugs = parser.parse_args(), 0
    fixes, kinds = (planted_fixes, ONE_LINE_KINDS) if arguments.one_line else (human_fixes, KINDS)
    if maven(arguments.clone / arguments.module)[0] != set():
        parser.error("`mvn -o test` does not pass in the clone")
    for fix in fixes(arguments.clone / arguments.module):
        with TemporaryDirectory() as scratch:
            copies = (Path(scratch, each, arguments.clone.name) for each in ("ours", "theirs"))
            folder, twin = (shutil.copytree(arguments.clone, each) / arguments.module for each in copies)
            for each in (folder, twin):
                patched(each, fix, "--reverse")
            try:
                failing = maven(twin)[0]
            except subprocess.TimeoutExpired:
                continue
            if failing:
                bugs += 1
                rows = asyncio.run(rows_of(folder, twin, fix, failing, bugs, kinds))
                with arguments.table.open("a", newline="") as stream:
                    csv.writer(stream, lineterminator="\n").writerows(rows)
        if bugs == arguments.bugs:
            break


if __name__ == "__main__":
    main()
