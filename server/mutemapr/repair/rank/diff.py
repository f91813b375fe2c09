"""A patch as a check reads it: the code before and after, and how it behaves."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tree_sitter import Node

from mutemapr.java.syntax.nodes import is_member, parse, walk
from mutemapr.java.syntax.source import is_import, spliced_part
from mutemapr.java.syntax.tokens import Tokens, tokens_of
from mutemapr.jvm.outcome import Outcome
from mutemapr.repair.challenge.behaviour import Behaviour
from mutemapr.repair.patch import Patch
from mutemapr.repair.workspace.history import History, Version
from mutemapr.repair.workspace.program import Program


@dataclass(frozen=True)
class Diff:
    patch: Patch
    program: Program
    history: History
    last_green: Version | None
    failing: Sequence[Outcome]
    behaviour: Behaviour

    @cached_property
    def before(self) -> list[Node]:
        """All nodes of the members that it changes."""
        return [node for code, _ in self._changed() for node in walk(parse(code).root_node)]

    @cached_property
    def after(self) -> list[Node]:
        return [node for _, code in self._changed() for node in walk(parse(code).root_node)]

    @cached_property
    def failing_code(self) -> list[Node]:
        """All nodes of the test methods in which the failures were thrown."""
        frames = filter(
            None, (self.program.frame_at(frame) for each in self.failing for frame in each.frames)
        )
        members = {file.member_at(file.lines.span(line)[1] - 1) for file, line in frames if file.unit.is_test}
        return [node for each in members if each for node in walk(each)]

    def adds(self, is_such: Callable[[Node], bool]) -> bool:
        return sum(map(is_such, self.after)) > sum(map(is_such, self.before))

    def removes(self, is_such: Callable[[Node], bool]) -> bool:
        return sum(map(is_such, self.after)) < sum(map(is_such, self.before))

    def restores_a_member_of(self, version: Version | None) -> bool:
        """Whether a method or a field becomes just what it was."""
        olds = [version.files.get(path) for path in self.patch.splices] if version else []
        then = (member for data in olds if data for member in _members_of(data))
        return any(olds) and not (_members(self.after) - _members(self.before)).isdisjoint(then)

    def _changed(self) -> Iterator[tuple[bytes, bytes]]:
        for file, splices in self.program.files_in(self.patch).items():
            members = {file.member_holding(each) for each in splices if not is_import(each)}
            if None in members:
                yield file.data, file.patched(self.patch)
                continue
            for start, end in (each.byte_range for each in members if each):
                own = (each for each in splices if start <= each.start < end)
                yield (
                    b"class A {%s}" % file.data[start:end],
                    b"class A {%s}" % spliced_part(file.data, start, end, own),
                )


def _members(nodes: Iterable[Node]) -> set[Tokens]:
    return {tokens_of(each) for each in nodes if each.parent and is_member(each, each.parent)}


@lru_cache(16)
def _members_of(data: bytes) -> set[Tokens]:
    return _members(walk(parse(data).root_node))
