"""Which parts of a verified patch the tests need, and which of its lines they pin down."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mutemapr.java.syntax.source import Splice
from mutemapr.java.syntax.tokens import tokens
from mutemapr.repair.baseline.suite import Suite
from mutemapr.repair.diagnose.wording import cut
from mutemapr.repair.execution.pool import WorkerPool
from mutemapr.repair.execution.way import Way
from mutemapr.repair.judge.passing_tests import PassingTests
from mutemapr.repair.judge.trials import Trials
from mutemapr.repair.patch import Change, Patch
from mutemapr.repair.report.review import Remark
from mutemapr.repair.verify.mutants import mutants_of
from mutemapr.repair.workspace.build import Build
from mutemapr.repair.workspace.program import Program, SourceFile

_MUTANTS_AT_ONCE = 32
_LONGEST_SOURCE = 100


@dataclass(frozen=True)
class Pins:
    unneeded_hunks: tuple[Remark, ...] = ()
    unpinned_lines: tuple[Remark, ...] = ()
    # Whether the time was enough.
    is_complete: bool = True


def pins_of(texts: Mapping[Path, str], suite: Suite, pool: WorkerPool, seconds: float) -> Pins:
    """The `texts` are the patched files'. It runs on the spare worker, so that the others stay warm."""
    base, worker = suite.baseline.build, pool.spare
    old = base.program
    unsaved = {path: file.text for path, file in old.files.items() if file.is_unsaved}
    program = Program(old.project, unsaved | dict(texts), old)
    files = [file for path in texts if (file := program.files.get(path)) and file.first_probe is not None]
    build = Build(program, worker.compiler, worker.scratch, base, Patch())
    try:
        patched = Suite(build, pool, suite.baseline.limit_millis, lambda _: None)
        patched.run_reaching(map(str, texts))
        pinning = _Pinning(patched, pool, time.monotonic() + seconds)
        undoings = {file: _undoings(file, old) for file in files}
        unneeded = pinning.unneeded([each for own in undoings.values() for each in own])
        lines = {file: _lines(file, own) for file, own in undoings.items()}
        unpinned = [remark for file, own in lines.items() for remark in pinning.unpinned(file, own)]
        hunks = (_hunk(program.files[each.path], each.splices[0]) for each in unneeded)
        return Pins(tuple(sorted(hunks)), tuple(sorted(unpinned)), not pinning.has_run_out)
    finally:
        build.discard(base)


class _Pinning:
    def __init__(self, suite: Suite, pool: WorkerPool, deadline: float) -> None:
        self._baseline, self._worker, self._deadline = suite.baseline, pool.spare, deadline
        self._trials = Trials(self._baseline, Way())
        self._passing = PassingTests(self._baseline, self._trials)
        self.has_run_out = False

    def unneeded(self, undoings: Sequence[Change]) -> list[Change]:
        """All of them can go together. The second pass finds what only those of the first had needed."""
        found: list[Change] = []
        for _ in range(2):
            for each in [each for each in undoings if each not in found]:
                found += [each] * any(self._survivors([Patch((*found, each), "given")]))
            if not found:
                break
        return found

    def unpinned(self, file: SourceFile, lines: set[int]) -> Iterator[Remark]:
        by_line: dict[int, list[Patch]] = {}
        for each in mutants_of(file, lines):
            by_line.setdefault(each.edits[0].line, []).append(each)
        for line, mutants in by_line.items():
            member = file.body_at(mutants[0].changes[0].splices[0].start)
            if member and not self._baseline.passing_coverage.through((file.probes(*member.byte_range),)):
                yield Remark(file.path, line, "No test runs its method.")
            elif survivor := next(self._survivors(list(dict.fromkeys(mutants))[:_MUTANTS_AT_ONCE]), None):
                yield Remark(file.path, line, f"No test notices this: {survivor.title}.")

    def _survivors(self, patches: Sequence[Patch]) -> Iterator[Patch]:
        self.has_run_out = self.has_run_out or time.monotonic() > self._deadline
        for overlay in () if self.has_run_out else self._trials.overlays(self._worker, patches):
            for number, patch in overlay.patches.items():
                if not self._passing.broken_by(self._worker, overlay, number, True, {}):
                    yield patch


def _undoings(file: SourceFile, old: Program) -> list[Change]:
    """One for each hunk that changes more than layout and comments."""
    before = old.files[file.path].data if file.path in old.files else b""
    changes = Patch.between({file.path: file.data}, {file.path: before}).changes
    code = tokens(file.text)
    return [each for each in changes if tokens(file.patched(Patch((each,))).decode()) != code]


def _lines(file: SourceFile, undoings: Sequence[Change]) -> set[int]:
    spans = (each.splices[0] for each in undoings)
    return {n for e in spans for n in range(file.line_of(e.start), file.line_of(max(e.start, e.end - 1)) + 1)}


def _hunk(file: SourceFile, undoing: Splice) -> Remark:
    added = file.data[undoing.start : undoing.end]
    line = file.line_of(undoing.end - len(added.lstrip()) if added.strip() else undoing.start)
    source = file.data[slice(*file.lines.span(line))].decode().strip()
    is_removal = not added.strip() and "\n" in undoing.text
    return Remark(
        file.path,
        line,
        cut(f"(removed) {' '.join(undoing.text.split())}" if is_removal else source, _LONGEST_SOURCE),
    )
