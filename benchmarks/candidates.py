"""Candidates a second: the search against a fresh javac and a fresh JVM, on the same candidates.

    python benchmarks/candidates.py BUG... [--seconds 30] [--sample 1000]

Each BUG is a folder as `mutemapr-train bench` reads it. The search runs for the given time, whether or not it
finds a fix, and making the candidates counts. A random sample of them is then judged the plain way. Both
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
from mutemapr.repair.attempt import rare_collections
from mutemapr.repair.baseline import Baseline, groups_of, merged, passes
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.judge import Judge, Kind, Verdict
from mutemapr.repair.layers import users_of_fields
from mutemapr.repair.pool import WorkerPool
from mutemapr.repair.request import Request
from mutemapr.repair.search import Search
from mutemapr.repair.session import RepairSession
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


class PlainJudge:
    def __init__(self, baseline: Baseline, judge: Judge, pool: WorkerPool) -> None:
        self._baseline, self._judge, self._pool = baseline, judge, pool
        (self._module,) = baseline.build.program.project.modules
        self._classpath = baseline.build.launch_classpath(self._module, "uninstrumented")
        scratch, root = pool.spare.scratch, baseline.build.program.project.root
        self._idle_copies = [ScratchCopy(root, scratch.new_folder("copy")) for _ in range(pool.size)]
        for scratch_copy in self._idle_copies:
            scratch_copy.refresh()

    def verdict(self, candidate: Candidate) -> str:
        folder = self._pool.spare.scratch.new_folder("uninstrumented")
        if not self._compiles(candidate, folder):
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

    def _compiles(self, candidate: Candidate, folder: Path) -> bool:
        files = [*candidate.splices, *users_of_fields(self._baseline.build, candidate)]
        for file in files:
            (folder / file.path.name).write_bytes(candidate.data_of(file))
        options = ["-encoding", "UTF-8", "-implicit:none", "-sourcepath", "", "-d", folder]
        classpath = ["-cp", os.pathsep.join(map(str, self._classpath))]
        command = [self._pool.jdk.javac, *options, *classpath, *(folder / file.path.name for file in files)]
        return subprocess.run(command, capture_output=True).returncode == 0

    def _pass(self, tests: Sequence[Outcome], runner: Runner) -> bool:
        groups = groups_of(tests, lambda test: (self._judge.limits(test)[0], NO_TICK_LIMIT))
        outcomes = merged(next(runner.trials([Trial(groups, failure_limit=1)], [])) or [])
        return all(passes(test, outcomes) for test in tests)


def search_for(seconds: float, search: Search) -> list[Verdict]:
    verdicts, began = [], time.monotonic()
    with rare_collections():
        for verdict in search.verdicts():
            verdicts += filter(None, [verdict])
            if time.monotonic() - began > seconds:
                break
    return verdicts


def measure(bug: Bug, seconds: float, size: int, prior_only: bool) -> str:
    os.environ.update(bug.environment)
    options, request = settings_of(bug)
    with RepairSession(bug.project, options, prior_only=prior_only) as session:
        case = session.prepare(request, lambda message: None, Event())
        baseline, search, judge = case.suite.baseline, case.search, case.judge
        assert search, f"No test of {bug.name} fails."
        watch = Stopwatch()
        verdicts = search_for(seconds, search)
        session.pool.rest()
        rate, cpu_rate = watch.rates(len(verdicts))
        sample = random.Random(0).sample(verdicts, min(size, len(verdicts)))
        plain, watch = PlainJudge(baseline, judge, session.pool), Stopwatch()
        with ThreadPoolExecutor(session.pool.size) as pool:
            expected = list(pool.map(plain.verdict, (each.candidate for each in sample)))
        plain_rate, plain_cpu_rate = watch.rates(len(sample))
    names = {Kind.UNCOMPILABLE: "uncompilable", Kind.PASSES: "passes"}
    same = sum(names.get(ours.kind, "fails") == theirs for ours, theirs in zip(sample, expected, strict=True))
    kinds = " / ".join(str(expected.count(name)) for name in ("passes", "fails", "uncompilable"))
    rates = f"{rate:.0f} | {plain_rate:.2f} | {rate / plain_rate:.0f} | {cpu_rate / plain_cpu_rate:.0f}"
    return f"| {bug.name} | {rates} | {same} of {len(sample)} | {kinds} |"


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
    parser.add_argument("--sample", type=int, default=1000, help="candidates judged the plain way, in all")
    parser.add_argument("--prior-only", action="store_true", help="rank by frequency, without the network")
    given = parser.parse_args()
    print("| Bug | Search /s | Plain /s | Ratio | By CPU time | Same verdict | Pass / fail / uncompilable |")
    print("| --- " * 7 + "|")
    for folder in given.bugs:
        size = -(-given.sample // len(given.bugs))
        print(measure(read_bug(folder.resolve()), given.seconds, size, given.prior_only), flush=True)


if __name__ == "__main__":
    main()
