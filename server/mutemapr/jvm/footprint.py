"""The state that a test class reads and writes, through which one test can change how another goes."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

# As the worker names them. A static field is `shop/Cart#total`.
FILE = "file:"
TEMPORARY_FILE = "temporary:"
ANY_FILE, JVM, BY_REFLECTION = "files", "jvm", "reflection"


@dataclass(frozen=True)
class Footprint:
    reads: frozenset[str] = frozenset()
    writes: frozenset[str] = frozenset()

    def __or__(self, other: "Footprint") -> "Footprint":
        return Footprint(self.reads | other.reads, self.writes | other.writes)

    def feeds(self, other: "Footprint") -> bool:
        return not self._outputs.isdisjoint(other._inputs)

    @property
    def files_read(self) -> set[Path]:
        return {Path(name.removeprefix(FILE)) for name in self.reads if name.startswith(FILE)}

    @property
    def writes_files(self) -> bool:
        return ANY_FILE in self._outputs

    @property
    def classes_written(self) -> set[str]:
        return {name.partition("#")[0].replace("/", ".") for name in self.writes if _is_field(name)}

    @cached_property
    def _inputs(self) -> set[str]:
        return {JVM, *map(_key, self.reads), *[BY_REFLECTION] * any(map(_is_field, self.reads))}

    @cached_property
    def _outputs(self) -> set[str]:
        has_files = any(name.startswith((FILE, TEMPORARY_FILE)) for name in self.writes)
        return {*map(_key, self.writes), *[ANY_FILE] * has_files}


def _is_field(name: str) -> bool:
    return "#" in name and ":" not in name


def _key(name: str) -> str:
    """Code may name a field after any class that inherits it."""
    return name[name.index("#") :] if _is_field(name) else name
