"""Runs tests on code whose sites note their values, or take others."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mutemapr.java.syntax.lines import Lines
from mutemapr.jvm.compiler import Piece, Source
from mutemapr.jvm.outcome import Outcome, Trial
from mutemapr.jvm.values import Intervention, Observation
from mutemapr.repair.diagnose.sites import Site
from mutemapr.repair.execution.overlays import compile_into, files_to_compile, new_overlay
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.judge.trials import Trials
from mutemapr.repair.judge.verdict import Outcomes
from mutemapr.repair.patch import Patch
from mutemapr.repair.workspace.build import Build
from mutemapr.repair.workspace.program import SourceFile

_VALUES = "mutemapr.runner.Values"
_ATTEMPTS = 3
_PLACE_OF_ERROR = re.compile(r"(.*?\.java):(\d+): ")


@dataclass(frozen=True)
class Observer:
    # A site's number is its index.
    sites: Sequence[Site]
    _trials: Trials
    _worker: Worker
    _overlay: Path
    _operands: Sequence[Sequence[int]]

    def run(self, tests: Sequence[Outcome], is_detailed: bool, is_promising: bool = False) -> Outcomes:
        lens = Observation(self._operands, is_detailed)
        return self._trials.seen(self._worker, [self._overlay], tests, lens, is_promising=is_promising)

    def intervene(self, test: Outcome, intervention: Intervention) -> Outcomes:
        like, lens = Trial((), intervention=intervention), Observation([()] * (intervention.site + 1), False)
        return self._trials.seen(self._worker, [self._overlay], [test], lens, like)


@contextmanager
def observer_of(
    build: Build, trials: Trials, worker: Worker, sites: Sequence[Site], patch: Patch | None = None
) -> Iterator[Observer | None]:
    """The sites are in the files as the patch leaves them. Those that javac refuses are left out."""
    patch, program = patch or Patch(), build.program
    for _ in range(_ATTEMPTS):
        files = [*files_to_compile(program, patch), *(program.files[e.statement.path] for e in sites)]
        sources = {file: _source(file, patch, sites) for file in dict.fromkeys(files)}
        with new_overlay(worker) as overlay:
            if not (errors := compile_into(build, worker, sources, overlay.folder, "instrumented").errors):
                yield Observer(sites, trials, worker, overlay.folder, _operands(sites))
                return
        for file in sources:
            sites = _without_blamed(sites, file, Lines(file.patched(patch)), errors)
    yield None


def _source(file: SourceFile, patch: Patch, sites: Sequence[Site]) -> Source:
    """No line moves. A site is an optional part, so an error in its call costs only that site."""
    insertions: list[tuple[int, int, int, Piece]] = []
    for number, site in enumerate(sites):
        if site.statement.path == file.path:
            opening = Piece(f" {_VALUES}.of({_VALUES}.at({number}), ", number + 1)
            insertions += [(site.start, 1, -site.end, opening), (site.end, 0, 0, Piece(")", number + 1))]
    data, pieces, done = file.patched(patch), [], 0
    for offset, _, _, piece in sorted(insertions, key=lambda each: each[:3]):
        pieces += [Piece(data[done:offset].decode()), piece]
        done = offset
    pieces = [each for each in (*pieces, Piece(data[done:].decode())) if each.text]
    return Source(file.path, pieces, file.first_probe, file.original_lines(patch))


def _operands(sites: Sequence[Site]) -> list[list[int]]:
    numbers = {(each.statement.path, (each.start, each.end)): number for number, each in enumerate(sites)}
    found: list[list[int]] = [[] for _ in sites]
    for number, each in enumerate(sites):
        if each.outer and (outer := numbers.get((each.statement.path, each.outer))) is not None:
            found[outer].append(number)
    return found


def _without_blamed(
    sites: Sequence[Site], file: SourceFile, lines: Lines, errors: Sequence[str]
) -> list[Site]:
    """Without the statements on an error's line, or else without the whole file."""
    own = [each for each in sites if each.statement.path == file.path]
    blamed = set()
    for place in filter(None, map(_PLACE_OF_ERROR.match, errors)):
        if Path(place[1]) == file.path:
            line = int(place[2])
            near = [e for e in own if lines.line_of(e.statement.start) <= line <= lines.line_of(e.end)]
            blamed |= {each.statement for each in near or own}
    return [each for each in sites if each.statement not in blamed]
