"""On the class path, `provides` means nothing. The files of `META-INF/services` say the same there."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from mutemapr.java.syntax.nodes import children, parse, text, walk
from mutemapr.project.description import SourceSet

_TOP_LEVEL = re.compile(r"(?:[^.A-Z][^.]*\.)*[^.]*")


def write_services(source_sets: Iterable[SourceSet], folder: Path) -> None:
    (services := folder / "META-INF" / "services").mkdir(parents=True)
    for sources in source_sets:
        for file in filter(Path.is_file, (root / "module-info.java" for root in sources.roots)):
            for service, *providers in _provided(file.read_text(sources.encoding, "replace")):
                with (services / service).open("a", encoding="utf-8") as listing:
                    listing.writelines(f"{each}\n" for each in providers)


def _provided(code: str) -> Iterator[list[str]]:
    """The binary names of each service and its providers."""
    nodes = list(walk(parse(code.encode()).root_node))
    imported = (text(children(each)[0]) for each in nodes if each.type == "import_declaration")
    imports = {name.rpartition(".")[2]: name for name in imported}
    for directive in (each for each in nodes if each.type == "provides_module_directive"):
        names = ("".join(text(each).split()).partition(".") for each in children(directive))
        yield [_binary(imports.get(first, first) + dot + rest) for first, dot, rest in names]


def _binary(name: str) -> str:
    """By convention, a package is not capitalised."""
    match = _TOP_LEVEL.match(name)
    assert match
    return match[0] + name[match.end() :].replace(".", "$")
