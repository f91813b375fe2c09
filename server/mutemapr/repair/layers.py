"""Compiles candidates into layers: folders of classes that go in front of the build's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mutemapr.java.syntax.nodes import FIELDS, name_of
from mutemapr.jvm.compiler import Piece, Source
from mutemapr.jvm.scratch_copy import remove
from mutemapr.repair.build import Build, Flavour
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.pool import Worker
from mutemapr.repair.program import SourceFile
from mutemapr.repair.variants import Variants, fits


@dataclass(frozen=True)
class Layer:
    folder: Path
    # Those that compiled, by the number that switches each on.
    candidates: Mapping[int, Candidate]


def layers_of(build: Build, worker: Worker, candidates: Sequence[Candidate]) -> Iterator[Layer]:
    """As few as possible. Each is removed when the next is asked for."""
    pending = [[each] for each in reversed(candidates) if not fits(each)]
    pending.append(list(filter(fits, candidates)))
    while pending:
        together = pending.pop()
        folder = worker.scratch.new_folder("layer")
        try:
            if len(together) == 1:
                if compile_alone(build, worker, together[0], folder, "instrumented"):
                    yield Layer(folder, {0: together[0]})
            elif together:
                variants = Variants(together)
                rejected = _compile(build, worker, variants.sources(), folder, "instrumented")
                if rejected is None:  # an error that no variant takes the blame for
                    pending += [together[len(together) // 2 :], together[: len(together) // 2]]
                else:
                    numbered = enumerate(zip(together, variants.parts, strict=True), 1)
                    yield Layer(
                        folder, {n: each for n, (each, parts) in numbered if rejected.isdisjoint(parts)}
                    )
        finally:
            remove(folder)


def compile_alone(build: Build, worker: Worker, candidate: Candidate, folder: Path, flavour: Flavour) -> bool:
    """The files just as the candidate leaves them. Their lines keep the probes of the original lines."""
    sources = {}
    for file in [*candidate.splices, *users_of_fields(build, candidate)]:
        pieces = [Piece(candidate.data_of(file).decode())]
        sources[file] = Source(file.path, pieces, file.first_probe, candidate.original_lines(file))
    return _compile(build, worker, sources, folder, flavour) is not None


def changed_fields(candidate: Candidate) -> set[str]:
    return {
        name_of(declarator)
        for file, splices in candidate.splices.items()
        for splice in splices
        if (member := file.member_at(splice.start)) and member.type in FIELDS
        for declarator in member.children_by_field_name("declarator")
    }


def users_of_fields(build: Build, candidate: Candidate) -> list[SourceFile]:
    """The other files that may have a changed constant compiled into them."""
    names = changed_fields(candidate)
    if not names:
        return []
    mention = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b")
    owners = {file.path.stem for file in candidate.splices}
    return [
        file
        for file in build.program.files.values()
        if file not in candidate.splices and any(o in file.text for o in owners) and mention.search(file.text)
    ]


def _compile(
    build: Build, worker: Worker, sources: Mapping[SourceFile, Source], folder: Path, flavour: Flavour
) -> set[int] | None:
    """The parts that were left out; None if the rest does not compile."""
    rejected: set[int] = set()
    units = [unit for unit in build.program.units if any(file.unit is unit for file in sources)]
    for unit in units:
        own = [source for file, source in sources.items() if file.unit is unit]
        settings = build.settings_for_edits(unit, folder)
        compilation = worker.compiler.compile(settings, own, **{flavour: folder})
        if compilation.errors:
            return None
        rejected |= compilation.rejected_parts
    return rejected
