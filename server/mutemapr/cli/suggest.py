"""mutemapr suggest"""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mutemapr.cli.program import printable
from mutemapr.errors import UserError

if TYPE_CHECKING:
    from mutemapr.java.snapshot import Snapshot


def suggest(
    place: Annotated[str, typer.Argument(metavar="FILE[:LINE]", help="Without a line, the whole file.")],
    top: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="How many fixes to show.")] = 5,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A model bundle.", show_default="the shipped one")
    ] = None,
    classpath: Annotated[
        str | None,
        typer.Option(metavar="JARS", help="Libraries, as `java -cp` takes them.", show_default="the build's"),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The file's encoding.", show_default="the build's, else UTF-8"),
    ] = None,
) -> None:
    """Show ranked fixes for a line or a file, without running anything."""
    from mutemapr.java.syntax.nodes import statements
    from mutemapr.java.syntax.source import spliced
    from mutemapr.suggest.diff import diff_to_read, unified_diff
    from mutemapr.suggest.report import SCHEMA, fix_json
    from mutemapr.suggest.suggester import Suggester

    file, line = _file_and_line(place)
    snapshot = _open(file, classpath, encoding)
    if line is not None and not 1 <= line <= (last := snapshot.line_of(max(0, len(snapshot.data) - 1))):
        raise UserError(f"{file} has no line {line}: its lines are 1 to {last}.")
    chosen = list(statements(snapshot.root)) if line is None else snapshot.statements_on(line)
    path = Path(os.path.relpath(file)).as_posix()
    suggester = Suggester(model)
    try:
        fixes = suggester.quick_fixes(snapshot, chosen, top)
    except UserError as error:
        raise UserError(f"{file}: {error}") from error
    texts = [(snapshot.data.decode(), spliced(snapshot.data, fix.splices).decode()) for fix in fixes]
    if as_json:
        described = [
            fix_json(
                fix.title,
                fix.score,
                ((path, e.line, e.template) for e in fix.edits),
                unified_diff(path, *text),
            )
            for fix, text in zip(fixes, texts, strict=True)
        ]
        typer.echo(json.dumps({"schema": SCHEMA, "fixes": described}, indent=2))
        return
    for rank, (fix, text) in enumerate(zip(fixes, texts, strict=True), 1):
        typer.echo(printable(f"{rank}. {fix.title} (untested)\n{diff_to_read(path, *text)}"))
    if not fixes:
        typer.echo(printable(f"No suggestions: {place} holds no statement that can be changed."), err=True)


def _file_and_line(place: str) -> tuple[Path, int | None]:
    file, _, line = place.rpartition(":")
    return (_found(Path(file)), int(line)) if file and line.isdecimal() else (_found(Path(place)), None)


def _found(file: Path) -> Path:
    """A name that no file has from here may be the end of a path below."""
    if file.exists() or file.is_absolute():
        return file
    from mutemapr.project.inputs import files_in

    ending = f"{os.sep}{file}"
    found = sorted(os.path.relpath(each) for each in files_in(Path.cwd()) if each.endswith(ending))
    if len(found) > 1:
        raise UserError(
            "\n  ".join([f"{len(found)} files are called {file}. Name one of them:", *found[:10]])
        )
    return Path(found[0]) if found else file


def _open(file: Path, classpath: str | None, encoding: str | None) -> Snapshot:
    from mutemapr.java.snapshot import Snapshot
    from mutemapr.java.syntax.source import read_source
    from mutemapr.java.types.index import Index, SourceFolders, source_root
    from mutemapr.jvm.signatures import library_sources
    from mutemapr.project.lookup import surroundings_of
    from mutemapr.project.plain import expand_classpath

    around = surroundings_of(file)
    encoding = encoding or around.encoding
    text = read_source(file, encoding)
    libraries = around.classpath if classpath is None else expand_classpath(classpath, Path.cwd())
    try:
        known = library_sources(libraries, around.java_home, around.release)
    except UserError as error:
        typer.echo(printable(f"Going on without library types. {error}"), err=True)
        known = []
    try:
        folders = SourceFolders([*around.source_roots, source_root(file, text)], encoding)
        return Snapshot(text, Index([folders, *known]))
    except UserError as error:
        raise UserError(f"{file}: {error}") from error
