"""Compiles patches into overlays: folders of classes that go in front of the build's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from mutemapr.java.syntax.nodes import FIELDS, name_of
from mutemapr.jvm.compiler import Compilation, Piece, Source
from mutemapr.jvm.scratch_copy import remove
from mutemapr.repair.execution.pool import Worker
from mutemapr.repair.execution.schema import Schema, fits
from mutemapr.repair.patch import Patch
from mutemapr.repair.workspace.build import Build, Flavour
from mutemapr.repair.workspace.program import Program, SourceFile

# In a shared copy, what another patch assigns may be the cause of these.
_OF_FLOW = re.compile(r"effectively final|might (not|already)")


@dataclass(frozen=True)
class Overlay:
    folder: Path
    # Those that compiled, by the number that switches each on. A lone one has 0.
    patches: dict[int, Patch] = field(default_factory=dict)
    # The compiler's messages for the others.
    errors: dict[Patch, tuple[str, ...]] = field(default_factory=dict)


def overlays_of(build: Build, worker: Worker, patches: Sequence[Patch]) -> Iterator[Overlay]:
    """As few as possible. Each is removed when the next is asked for."""
    fitting = dict.fromkeys(each for each in patches if fits(each, build.program))
    # Each batch, with whether its patches share copies. Only templates are known to declare no variable.
    pending = [([each], False) for each in reversed(patches) if each not in fitting]
    pending.append(([each for each in fitting if each.origin != "template"], False))
    pending.append(([each for each in fitting if each.origin == "template"], True))
    while pending:
        batch, shares_copies = pending.pop()
        if len(batch) == 1:
            with overlay_of(build, worker, batch[0], "instrumented") as overlay:
                yield overlay
        elif batch:
            with new_overlay(worker) as overlay:
                if _compile_together(build, worker, batch, shares_copies, overlay):
                    errors = overlay.errors if shares_copies else {}
                    doubtful = [each for each in errors if any(map(_OF_FLOW.search, errors[each]))]
                    pending.append((doubtful, False))
                    yield replace(
                        overlay, errors={p: e for p, e in overlay.errors.items() if p not in doubtful}
                    )
                elif shares_copies:  # an error that no patch takes the blame for
                    pending.append((batch, False))
                else:
                    pending += [(batch[len(batch) // 2 :], False), (batch[: len(batch) // 2], False)]


@contextmanager
def overlay_of(
    build: Build, worker: Worker, patch: Patch, flavour: Flavour, shift: int = 0
) -> Iterator[Overlay]:
    """The files just as the patch leaves them. Each line has the probe of the original, plus `shift`."""
    sources = {
        file: Source(
            file.path,
            [Piece(file.patched(patch).decode())],
            None if file.first_probe is None else file.first_probe + shift,
            file.original_lines(patch),
        )
        for file in files_to_compile(build.program, patch)
    }
    with new_overlay(worker) as overlay:
        if errors := compile_into(build, worker, sources, overlay.folder, flavour).errors:
            overlay.errors[patch] = errors
        else:
            overlay.patches[0] = patch
        yield overlay


def files_to_compile(program: Program, patch: Patch) -> list[SourceFile]:
    """Its own, and those that may have a changed constant or signature compiled into them."""
    own, members = program.files_in(patch), program.declarations_changed_by(patch)
    if not members:
        return list(own)
    fields = [each for each in members if each and each.type in FIELDS]
    names = [re.escape(name_of(d)) for each in fields for d in each.children_by_field_name("declarator")]
    mention = re.compile(rf"\b({'|'.join(names)})\b" if len(fields) == len(members) else "")
    owners = {file.path.stem for file in own}
    others = (file for file in program.files.values() if file not in own)
    return [
        *own,
        *(each for each in others if any(o in each.text for o in owners) and mention.search(each.text)),
    ]


@contextmanager
def new_overlay(worker: Worker) -> Iterator[Overlay]:
    folder = worker.scratch.new_folder("overlay")
    try:
        yield Overlay(folder)
    finally:
        remove(folder)


def _compile_together(
    build: Build, worker: Worker, patches: Sequence[Patch], shares_copies: bool, overlay: Overlay
) -> bool:
    schema = Schema(build.program, patches, shares_copies)
    compilation = compile_into(build, worker, schema.sources, overlay.folder, "instrumented")
    rejected = compilation.rejected_parts
    for number, (patch, parts) in enumerate(zip(patches, schema.parts, strict=True), 1):
        if errors := tuple(rejected[each] for each in parts if each in rejected):
            overlay.errors[patch] = errors
        else:
            overlay.patches[number] = patch
    return not compilation.errors


def compile_into(
    build: Build, worker: Worker, sources: Mapping[SourceFile, Source], folder: Path, flavour: Flavour
) -> Compilation:
    rejected: dict[int, str] = {}
    for unit in build.units_in_order:
        if own := [source for file, source in sources.items() if file.unit is unit]:
            compilation = worker.compiler.compile(
                build.settings_for_edits(unit, folder), own, **{flavour: folder}
            )
            if compilation.errors:
                return compilation
            rejected |= compilation.rejected_parts
    return Compilation((), rejected, ())
