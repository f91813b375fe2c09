"""Candidates a second: the search against a fresh javac and a fresh JVM, on the same candidates.

    python benchmarks/candidates.py BUG... [--seconds 30] [--sample 1000] [--beside CHECKOUT]

Each BUG is a folder as `mutemapr-train bench` reads it. The search runs for the given time, whether or not it
finds a fix, and making the candidates counts. A random sample of them is then judged afresh. Both
sides use all cores, run the failing tests first, and stop at the first failure. On a busy machine, only the
ratio by CPU time means anything.
"""

import argparse
import os
import random
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from threading import Event

import psutil

from mutemapr.confinement.sandbox import Protection
from mutemapr.jvm.outcome import NO_TICK_LIMIT, Outcome, Trial
from mutemapr.jvm.runner import Conditions, Runner
from mutemapr.jvm.scratch_copy import ScratchCopy
from mutemapr.project.description import ProjectOptions
from mutemapr.repair.baseline.outcomes import Baseline, groups_of, merged, passes
from mutemapr.repair.execution.overlays import files_to_compile
from mutemapr.repair.execution.pool import WorkerPool
from mutemapr.repair.judge.judge import Judge
from mutemapr.repair.judge.verdict import Kind
from mutemapr.repair.patch import Patch
from mutemapr.repair.request import Request
from mutemapr.repair.search.scheduler import Scheduler
from mutemapr.repair.session import RepairSession
from mutemapr.repair.trace import Trace
from mutemapr_training.bench.bug import Bug, read_bug

MEGABYTES = 2000


class Stopwatch:
    def __init__(self) -> None:
        self._began = time.monotonic(), self._cpu_seconds()

    def rates(self, count: int) -> tuple[float, float]:
        """A second on the clock, and a second of CPU time."""
        return count / (time.monotonic() - self._began[0]), count / (self._cpu_seconds() - self._began[1])

    @staticmethod
    def _cpu_seconds() -> float:
        own = psutil.Process()
        return sum(sum(each.cpu_times()[:4]) for each in (own, *own.children()))  # ended children too


class FreshJudge:
    def __init__(self, baseline: Baseline, judge: Judge, pool: WorkerPool) -> None:
        self._baseline, self._judge, self._pool = baseline, judge, pool
        (self._module,) = baseline.build.program.project.modules
        self._classpath = baseline.build.launch_classpath(self._module, "uninstrumented")
        scratch, root = pool.spare.scratch, baseline.build.program.project.root
        self._idle_copies = [ScratchCopy(root, scratch.new_folder("copy")) for _ in range(pool.size)]
        for scratch_copy in self._idle_copies:
            scratch_copy.refresh()

    def verdict(self, patch: Patch) -> str:
        folder = self._pool.spare.scratch.new_folder("classes")
        if not self._compiles(patch, folder):
            return "uncompilable"
        scratch_copy = self._idle_copies.pop()
        limits = replace(self._pool.spare.conditions.limits, protection=Protection(False, False))
        conditions = Conditions(self._pool.jdk, limits, self._pool.external, Event())
        runner = Runner(conditions, self._module, [folder, *self._classpath], scratch_copy, MEGABYTES)
        try:
            stages = list(self._baseline.targets.values()), self._baseline.passing
            return "passes" if all(self._pass(tests, runner) for tests in stages) else "fails"
        finally:
            runner.close()
            self._idle_copies.append(scratch_copy)

    def _compiles(self, patch: Patch, folder: Path) -> bool:
        files = files_to_compile(self._baseline.build.program, patch)
        for file in files:
            (folder / file.path.name).write_bytes(file.patched(patch))
        options = ["-encoding", "UTF-8", "-implicit:none", "-sourcepath", "", "-d", folder]
        classpath = ["-cp", os.pathsep.join(map(str, self._classpath))]
        command = [self._pool.jdk.javac, *options, *classpath, *(folder / file.path.name for file in files)]
        return subprocess.run(command, capture_output=True).returncode == 0

    def _pass(self, tests: Sequence[Outcome], runner: Runner) -> bool:
        groups = groups_of(tests, lambda test: (self._judge.trials.limits(test)[0], NO_TICK_LIMIT))
        outcomes = merged(next(runner.trials([Trial(groups, failure_limit=1)], [])) or [])
        return all(passes(test, outcomes) for test in tests)


def search_for(seconds: float, scheduler: Scheduler, workers: int) -> list[tuple[Patch, Kind]]:
    verdicts, deadline = [], time.monotonic() + seconds
    while time.monotonic() < deadline and not scheduler.is_exhausted:
        verdicts += [(each.patch, each.kind) for each in scheduler.step(workers)]
    return verdicts


def measure(bug: Bug, seconds: float, size: int, prior_only: bool) -> tuple[float, str]:
    """The search's rate, and the other cells of its row."""
    os.environ.update(bug.environment)
    options, request = settings_of(bug)
    with RepairSession(bug.project, options, prior_only=prior_only) as session:
        findings = session.prepare(request, lambda message: None, Event())
        baseline = findings.suite.baseline
        assert findings.suspects, f"No test of {bug.name} fails."
        ranker = findings.ranker()
        watch = Stopwatch()
        scheduler = findings.scheduler(session.pool, session.decoders, ranker, Trace())
        verdicts = search_for(seconds, scheduler, session.pool.size)
        session.rest()
        rate, cpu_rate = watch.rates(len(verdicts))
        sample = random.Random(0).sample(verdicts, min(size, len(verdicts)))
        fresh, watch = FreshJudge(baseline, findings.judge, session.pool), Stopwatch()
        with ThreadPoolExecutor(session.pool.size) as pool:
            expected = list(pool.map(fresh.verdict, (patch for patch, _ in sample)))
        fresh_rate, fresh_cpu_rate = watch.rates(len(sample))
    names = {Kind.UNCOMPILABLE: "uncompilable", Kind.PLAUSIBLE: "passes"}
    same = sum(names.get(kind, "fails") == theirs for (_, kind), theirs in zip(sample, expected, strict=True))
    kinds = " / ".join(str(expected.count(name)) for name in ("passes", "fails", "uncompilable"))
    ratios = f"{fresh_rate:.2f} | {rate / fresh_rate:.0f} | {cpu_rate / fresh_cpu_rate:.0f}"
    return rate, f"{ratios} | {same} of {len(sample)} | {kinds}"


def rate_of(checkout: Path, bug: Path, seconds: float, prior_only: bool) -> float:
    """As that checkout's own version of this benchmark measures it."""
    command = [checkout / ".venv/bin/python", checkout / "benchmarks/candidates.py", bug, "--sample", "1"]
    options = ["--seconds", str(seconds), *["--prior-only"] * prior_only]
    table = subprocess.run([*command, *options], capture_output=True, text=True, check=True).stdout
    return float(table.splitlines()[-1].split("|")[2])


def settings_of(bug: Bug) -> tuple[ProjectOptions, Request]:
    parser = argparse.ArgumentParser(bug.name)
    for flag, kind in (("--classpath", str), ("--encoding", str), ("--java-home", Path)):
        parser.add_argument(flag, type=kind)
    for flag, kind in (("--source-dir", Path), ("--test-dir", Path), ("--test", str)):
        parser.add_argument(flag, type=kind, action="append", default=[])
    given = parser.parse_args(bug.arguments)
    folders = tuple(given.source_dir), tuple(given.test_dir)
    return ProjectOptions(given.classpath, *folders, given.encoding, given.java_home), Request(
        tuple(given.test)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bugs", nargs="+", type=Path, metavar="BUG")
    parser.add_argument("--seconds", type=float, default=30, help="of search for each bug")
    parser.add_argument("--sample", type=int, default=1000, help="candidates judged afresh, in all")
    parser.add_argument("--prior-only", action="store_true", help="rank by frequency, without the network")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="of another commit, with its .venv")
    given = parser.parse_args()
    columns = ["Bug", "Search /s", "Fresh /s", "Ratio", "By CPU time", "Same verdict"]
    columns += ["Pass / fail / uncompilable", *["Other commit /s", "Ratio"] * bool(given.beside)]
    print(f"| {' | '.join(columns)} |\n{'| --- ' * len(columns)}|")
    for folder in given.bugs:
        size = -(-given.sample // len(given.bugs))
        rate, cells = measure(read_bug(folder.resolve()), given.seconds, size, given.prior_only)
        if given.beside:
            other = rate_of(given.beside, folder, given.seconds, given.prior_only)
            cells += f" | {other:.0f} | {rate / other:.1f}"
        print(f"| {folder.name} | {rate:.0f} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
