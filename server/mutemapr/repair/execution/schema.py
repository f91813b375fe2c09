"""A patch schema: many patches in one source text, so that javac runs once for all of them.

A changed method gets copies beside it, and starts with a switch over the patch's number. A constructor may
assign final fields, so its copies stay inside it, as the branches of an `if`. A copy holds either one patch
exactly, or many, each as a branch at the statements that it changes.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CONSTRUCTORS, modifiers_of, part, text
from mutemapr.java.syntax.source import Splice, is_import, spliced_part
from mutemapr.java.types.naming import parameter_name, parameter_nodes
from mutemapr.jvm.compiler import REQUIRED, Piece, Source
from mutemapr.repair.execution.regions import Region, Regions, variable_span
from mutemapr.repair.patch import Patch
from mutemapr.repair.workspace.program import Program, SourceFile

_NUMBER = "mutemapr.runner.Probe.candidate()"
# With probes, a method has to stay under 64 kB of bytecode.
_BYTES_IN_A_COPY = 16_000
# A table is a string with a character for each patch's number. This one stands for the original code.
_ORIGINAL = 0x100

_Splices = tuple[Splice, ...]
# The numbers of the patches that make each change.
_Variants = dict[_Splices, list[int]]
_Insertion = tuple[int, Piece]


class _Forms(NamedTuple):
    """How a choice is written."""

    open: str
    close: str
    test: str
    otherwise: str
    alternative: str
    # It follows each alternative, and changes nothing of how that completes or what it assigns.
    left_out: str


_OF_STATEMENTS = _Forms("{", "}", "if ({}) ", " else ", "if (true) {{{}}} else ", "throw null;")
# javac would type the branches of a `? :` again at each level.
_OF_CONDITIONS = _Forms("(", ")", "{} && ", " || !({}) && ", "({}) || ", "false")


def fits(patch: Patch, program: Program) -> bool:
    """Whether it changes nothing but the bodies of methods and constructors, with the imports they need."""
    bodies = program.bodies_changed_by(patch)
    return bodies is not None and all(
        start <= splice.start and splice.end <= end
        for _, member, splice in bodies
        for start, end in [variable_span(member)]
    )


class Schema:
    """Patches are numbered from 1, in the order given. Each must be one that `fits`.

    Shared copies are far less to compile. But an error that a patch causes beyond its own statements, such as
    a missing return, is then not blamed on it.
    """

    def __init__(self, program: Program, patches: Sequence[Patch], shares_copies: bool) -> None:
        # For each patch, the optional parts of the text that it needs.
        self.parts: list[set[int]] = [set() for _ in patches]
        self._shares_copies, self._part_numbers = shares_copies, count(REQUIRED + 1)
        # Imports go under None.
        files: dict[SourceFile, dict[Node | None, _Variants]] = {}
        for number, patch in enumerate(patches, 1):
            for file, splices in program.files_in(patch).items():
                by_member: dict[Node | None, list[Splice]] = {}
                for splice in splices:
                    member = None if is_import(splice) else file.member_at(splice.start)
                    by_member.setdefault(member, []).append(splice)
                for member, own in by_member.items():
                    variants = files.setdefault(file, {}).setdefault(member, {})
                    variants.setdefault(tuple(own), []).append(number)
        self.sources = {file: Source(file.path, self._text(file, own)) for file, own in files.items()}

    def _text(self, file: SourceFile, members: dict[Node | None, _Variants]) -> list[Piece]:
        insertions: list[_Insertion] = []
        for member, variants in members.items():
            if member is None:
                for splices, numbers in variants.items():
                    own = self._part(numbers)
                    insertions += [(each.start, Piece(each.text, own)) for each in splices]
            else:
                arranged = _branches if member.type in CONSTRUCTORS else _methods
                insertions += arranged(file, member, self._copies(file, member, variants))
        return _with_insertions(file.data, 0, len(file.data), sorted(insertions, key=lambda each: each[0]))

    def _copies(
        self, file: SourceFile, member: Node, variants: _Variants
    ) -> Iterator[tuple[list[int], int, list[Piece]]]:
        """Of the inside of its body. Each with the numbers that select it, and the part that it is."""
        start, end = variable_span(member)
        if not self._shares_copies:
            for splices, numbers in variants.items():
                own = self._part(numbers)
                yield numbers, own, [Piece(_changed(file.data, start, end, splices), own)]
            return
        regions, size = Regions(member), 0
        copies: list[dict[Region, _Variants]] = [{}]
        for splices in sorted(variants, key=lambda each: each[0].start):
            if size > _BYTES_IN_A_COPY:
                copies.append({})
                size = 0
            for region, own_splices in regions.of(splices).items():
                alternatives = copies[-1].setdefault(region, {})
                if own_splices not in alternatives:
                    size += region.end - region.start + sum(each.growth for each in own_splices)
                alternatives.setdefault(own_splices, []).extend(variants[splices])
        for copy in copies:
            numbers = sorted({n for each in copy.values() for own in each.values() for n in own})
            yield numbers, REQUIRED, self._shared(file.data, start, end, copy)

    def _shared(self, data: bytes, start: int, end: int, regions: dict[Region, _Variants]) -> list[Piece]:
        """Each region becomes a choice between its alternatives and itself, with the regions inside it."""
        choices: list[Piece] = []
        insertions: list[_Insertion] = []
        closings: list[_Insertion] = []
        for index, region in enumerate(sorted(regions, key=lambda each: (each.start, -each.end))):
            while closings and closings[-1][0] <= region.start:
                insertions.append(closings.pop())
            choice, alternatives, name = f"$mutemapr{index}", regions[region], region.assigned
            choices.append(Piece(f"final char {choice} = {_looked_up(alternatives.values())};"))
            forms = _OF_CONDITIONS if region.is_condition else _OF_STATEMENTS
            codes = [
                (name + _changed(data, region.start, region.end, splices), self._part(numbers))
                for splices, numbers in alternatives.items()
            ]
            opening = [
                Piece(";" * bool(name) + forms.test.format(f"{choice} != {_ORIGINAL}")),
                *_decision_tree(forms, choice, _ORIGINAL + 1, codes),
                Piece(forms.otherwise.format(f"{choice} != {_ORIGINAL}") + forms.open + name),
            ]
            insertions += [(region.start, each) for each in opening]
            closings.append((region.end, Piece(forms.close)))
        return [*choices, *_with_insertions(data, start, end, [*insertions, *reversed(closings)])]

    def _part(self, numbers: Iterable[int]) -> int:
        new = next(self._part_numbers)
        for number in numbers:
            self.parts[number - 1].add(new)
        return new


def _decision_tree(forms: _Forms, choice: str, first: int, codes: Sequence[tuple[str, int]]) -> list[Piece]:
    """A `switch` would catch their `break`."""
    if len(codes) == 1:
        code, own = codes[0]
        inside = [Piece(forms.alternative.format(code), own), Piece(forms.left_out)]
    else:
        half = len(codes) // 2
        inside = [
            Piece(forms.test.format(f"{choice} < {first + half}")),
            *_decision_tree(forms, choice, first, codes[:half]),
            Piece(forms.otherwise.format(f"{choice} < {first + half}")),
            *_decision_tree(forms, choice, first + half, codes[half:]),
        ]
    return [Piece(forms.open), *inside, Piece(forms.close)]


def _looked_up(alternatives: Iterable[Sequence[int]]) -> str:
    """Java for which of them has the number of the running patch."""
    chosen = {number: at for at, numbers in enumerate(alternatives, 1) for number in numbers}
    table = "".join(chr(_ORIGINAL + chosen.get(number, 0)) for number in range(max(chosen) + 2))
    return f'"{table}".charAt(java.lang.Math.min({_NUMBER}, {len(table) - 1}))'


def _branches(
    file: SourceFile, constructor: Node, copies: Iterable[tuple[list[int], int, list[Piece]]]
) -> Iterator[_Insertion]:
    start, end = variable_span(constructor)
    for numbers, own, body in copies:
        test = (
            f"{_NUMBER} == {numbers[0]}" if len(numbers) == 1 else f"{_looked_up([numbers])} != {_ORIGINAL}"
        )
        yield from ((start, each) for each in (Piece(f"if ({test}) {{", own), *body, Piece("} else ", own)))
    yield start, Piece("{")
    yield end, Piece("}")


def _methods(
    file: SourceFile, method: Node, copies: Iterable[tuple[list[int], int, list[Piece]]]
) -> Iterator[_Insertion]:
    start, _ = variable_span(method)
    name, result = part(method, "name"), part(method, "type")
    signature_start = (method.child_by_field_name("type_parameters") or result).start_byte
    before = _modifiers(method) + file.data[signature_start : name.end_byte].decode()
    after = file.data[name.end_byte : start].decode()
    arguments = ", ".join(text(parameter_name(each)) for each in parameter_nodes(part(method, "parameters")))
    yield start, Piece(f"switch ({_NUMBER}) {{")
    for numbers, own, body in copies:
        suffix = f"$mutemapr{numbers[0]}"
        call = f"{text(name)}{suffix}({arguments});"
        labels = "".join(f"case {number}: " for number in numbers)
        yield (
            start,
            Piece(labels + (f"{call} return;" if result.type == "void_type" else f"return {call}"), own),
        )
        copy = (Piece(f" {before}{suffix}{after}", own), *body, Piece("}", own))
        yield from ((method.end_byte, each) for each in copy)
    yield start, Piece("}")


def _modifiers(method: Node) -> str:
    """Annotations stay with the original, but for the one that changes what compiles."""
    first = method.children[0]
    kept = [
        text(each) for each in first.children if first.type == "modifiers" and "SneakyThrows" in text(each)
    ]
    is_static = "static" in modifiers_of(method)
    if method.parent and method.parent.type == "interface_body":  # Java 8 has no private ones there
        kept.append("static" if is_static else "default")
    else:
        kept.append("private static" if is_static else "private")
    return " ".join(kept) + " "


def _changed(data: bytes, start: int, end: int, splices: _Splices) -> str:
    return spliced_part(data, start, end, splices).decode()


def _with_insertions(data: bytes, start: int, end: int, insertions: Iterable[_Insertion]) -> list[Piece]:
    pieces = []
    for offset, piece in insertions:
        if offset > start:
            pieces.append(Piece(data[start:offset].decode()))
        pieces.append(piece)
        start = offset
    return [*pieces, Piece(data[start:end].decode())]
