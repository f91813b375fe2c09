"""What a reviewer would notice about a piece of code. There are too few real fixes to learn all this from."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.types.kinds import Type
from mutemapr.model.entry import OutlineEntry
from mutemapr.model.features import Bag, bucket
from mutemapr.model.nulls import NullTests
from mutemapr.model.usage import Usage
from mutemapr.rules.nearby import sub_words

_DECLARATIONS = frozenset({"variable_declarator", "formal_parameter", "enhanced_for_statement"})
_VALUES = frozenset({"identifier", "field_access", "method_invocation", "array_access"})
_EMPTY_WORDS = frozenset({"get", "set", "is", "this"})
# The work grows with the square of these sizes, in syntax nodes, which only generated code exceeds.
_LARGEST_MEMBER = 3000
_LARGEST_STATEMENT = 300


class Clues:
    def __init__(
        self, snapshot: Snapshot, entries: list[OutlineEntry], occurrences: dict[str, list[int]], usage: Usage
    ) -> None:
        self._snapshot, self._entries, self._occurrences, self._usage = snapshot, entries, occurrences, usage
        self._null_tests = NullTests(entry.node for entry in self._entries)
        self._own: dict[int, list[OutlineEntry]] = defaultdict(list)
        for entry in self._entries:
            self._own[entry.ordinal].append(entry)
        self._found: dict[int, Bag] = {}

    def of(self, position: int) -> Bag:
        entry = self._entries[position]
        is_huge = len(self._entries) > _LARGEST_MEMBER or len(self._own[entry.ordinal]) > _LARGEST_STATEMENT
        if is_huge or not entry.ordinal:
            return ()
        if position not in self._found:
            found = self._of_statement(position) if entry.is_statement else self._of_part(position)
            self._found[position] = tuple(f"clue:{clue}" for clue in found)
        return self._found[position]

    def words_beside(self, ordinal: int, name: str) -> set[str]:
        """The sub-words of the member's name, and of a statement's other names."""
        names = [self._entries[0].name, *(entry.name for entry in self._own[ordinal] if entry.name != name)]
        return {word for other in names for word in sub_words(other)} - _EMPTY_WORDS

    def _of_statement(self, position: int) -> Iterator[str]:
        entry = self._entries[position]
        twins = self._statements[entry.node.text]
        if len(twins) > 1:
            yield "twin-before" if twins[0] < position else "twin-after"
            if entry.end in twins or any(self._entries[twin].end == position for twin in twins):
                yield "twin-adjacent"
        if any(declared < position for declared in self._unused):
            yield "unused-variable"
        if entry.end == self._entries[entry.parent].end:
            yield "last"

    def _of_part(self, position: int) -> Iterator[str]:
        entry = self._entries[position]
        if entry.node.type in _VALUES or entry.node.type.endswith("_expression"):
            yield from self._repeats(entry)
        if entry.node.type in _VALUES:
            yield from self._nullness(position)
        if entry.name and not entry.node.type.endswith("_literal"):
            yield from self._naming(entry)
            yield from self._uses(position)

    def _repeats(self, entry: OutlineEntry) -> Iterator[str]:
        code = entry.node.text
        size = entry.node.end_byte - entry.node.start_byte
        same = [
            other
            for other in self._own[entry.ordinal]
            if other.node.end_byte - other.node.start_byte == size
            and other is not entry
            and other.node.text == code
        ]
        if any(other.parent == entry.parent for other in same):
            yield "same-as-sibling"
        elif same:
            order = "again" if same[0].node.start_byte < entry.node.start_byte else "first"
            yield f"repeated-{order}-{'name' if entry.node.type == 'identifier' else 'compound'}"

    def _nullness(self, position: int) -> Iterator[str]:
        entry = self._entries[position]
        use = "dereferenced" if entry.role == "object" else "value"
        if state := self._null_tests.state_of(entry.node):
            yield f"{use}-{state}"
        elif entry.name in self._usage.nullable:
            yield f"{use}-nullable"
        earlier = (self._entries[at] for at in self._occurrences.get(entry.name, ()) if at < position)
        if any(other.role == "object" for other in earlier):
            yield "dereferenced-before"

    def _naming(self, entry: OutlineEntry) -> Iterator[str]:
        """`setSocketTimeout(connectTimeout)` is odd where there is a `setConnectTimeout`."""
        usage, own = self._usage, sub_words(entry.name)
        beside = self.words_beside(entry.ordinal, entry.name)
        yield f"agrees-{min(len(beside.intersection(own)), 2)}"
        present = {other.name for other in (self._entries[0], *self._own[entry.ordinal])}
        rivals = [rival for rival in usage.namesakes(entry.name) if rival.name not in present]
        if any(rival.gained in beside and rival.lost not in beside for rival in rivals):
            yield f"better-name-{min(len(own), 2)}"
        elif rivals and len(own) > 1:
            yield "namesake"
        if holder := self._entries[entry.parent].name:
            yield f"paired-{min(usage.pairs[entry.name, holder] + usage.pairs[holder, entry.name], 3)}"

    def _uses(self, position: int) -> Iterator[str]:
        entry = self._entries[position]
        uses = self._occurrences[entry.name]
        before = [at for at in uses if self._entries[at].ordinal < entry.ordinal]
        after = [at for at in uses if self._entries[at].ordinal > entry.ordinal]
        if before:
            yield f"since-{min(bucket(entry.ordinal - self._entries[before[-1]].ordinal), 4)}"
        statement = self._own[entry.ordinal][0]
        if statement.node.type in ("if_statement", "while_statement", "for_statement"):
            yield "used-inside" if after and after[0] < statement.end else "not-used-inside"
        elif not after:
            yield "last-use"
        if entry.node.type == "identifier":
            type_ = self._snapshot.type_of(entry.node)
            if any(at < position and other is type_ for at, other in self._unused.items()):
                yield "unused-rival"

    @cached_property
    def _statements(self) -> dict[bytes | None, list[int]]:
        positions = defaultdict(list)
        for position, entry in enumerate(self._entries):
            if entry.is_statement:
                positions[entry.node.text].append(position)
        return positions

    @cached_property
    def _unused(self) -> dict[int, Type]:
        """The variables that are declared and never mentioned again."""
        unused = {}
        for position, entry in enumerate(self._entries):
            if entry.node.type in _DECLARATIONS and len(self._occurrences.get(entry.name, ())) == 1:
                name = entry.node.child_by_field_name("name")
                if variable := name and self._snapshot.variable_of(name):
                    unused[position] = variable.type
        return unused
