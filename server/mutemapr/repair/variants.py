"""Writes many candidates into one source text, so that javac runs once for all of them.

A changed method becomes a copy beside the original, which starts with a switch over the candidate's number.
A constructor may assign final fields, so its variants stay inside it, as the branches of an `if`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tree_sitter import Node

from mutemapr.java.syntax.nodes import CONSTRUCTORS, children, is_delegation, modifiers_of, part, text
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.java.types.naming import parameter_name, parameter_nodes
from mutemapr.jvm.compiler import Piece, Source
from mutemapr.repair.candidate import Candidate
from mutemapr.repair.program import SourceFile

_NUMBER = "mutemapr.runner.Probe.candidate()"


@dataclass
class _Variant:
    part: int
    splices: tuple[Splice, ...]
    # Of the candidates that have it.
    numbers: list[int] = field(default_factory=list)


# The variants of each member, by their splices. Imports go under None.
_Members = dict[Node | None, dict[tuple[Splice, ...], _Variant]]


class Variants:
    """Candidates are numbered from 1, in the order given. Each must be one that `fits`."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._files: dict[SourceFile, _Members] = {}
        self.parts: list[set[int]] = []
        count = 0
        for number, candidate in enumerate(candidates, 1):
            self.parts.append(set())
            for file, splices in candidate.splices.items():
                for member, own in _by_member(file, splices).items():
                    variants = self._files.setdefault(file, {}).setdefault(member, {})
                    count += own not in variants
                    variant = variants.setdefault(own, _Variant(count, own))
                    variant.numbers.append(number)
                    self.parts[-1].add(variant.part)

    def sources(self) -> dict[SourceFile, Source]:
        return {file: Source(file.path, _pieces(file, members)) for file, members in self._files.items()}


def fits(candidate: Candidate) -> bool:
    """Whether it changes nothing but imports and the bodies of methods and constructors."""
    for file, splices in candidate.splices.items():
        for splice in splices:
            if splice.start == splice.end <= file.header_end:
                continue
            member = file.member_at(splice.start)
            span = member and _variable_span(member)
            if not span or not span[0] <= splice.start <= splice.end <= span[1]:
                return False
    return True


def _variable_span(member: Node) -> tuple[int, int] | None:
    """The inside of its body, after any call of another constructor."""
    body = member.child_by_field_name("body")
    if body is None or (member.type != "method_declaration" and member.type not in CONSTRUCTORS):
        return None
    delegation = member.type in CONSTRUCTORS and next(filter(is_delegation, children(body)), None)
    return (delegation.end_byte if delegation else body.start_byte + 1), body.end_byte - 1


def _by_member(file: SourceFile, splices: Sequence[Splice]) -> dict[Node | None, tuple[Splice, ...]]:
    found: dict[Node | None, tuple[Splice, ...]] = {}
    for splice in splices:
        member = file.member_at(splice.start) if splice.start > file.header_end else None
        found[member] = (*found.get(member, ()), splice)
    return found


def _pieces(file: SourceFile, members: _Members) -> list[Piece]:
    insertions: list[tuple[int, Piece]] = []
    for member, by_splices in members.items():
        variants = list(by_splices.values())
        if member is None:
            insertions += [(s.start, Piece(s.text, each.part)) for each in variants for s in each.splices]
        elif member.type in CONSTRUCTORS:
            insertions += _branches(file, member, variants)
        else:
            insertions += _copies(file, member, variants)
    pieces, done = [], 0
    for offset, piece in sorted(insertions, key=lambda insertion: insertion[0]):
        if offset > done:
            pieces.append(Piece(file.data[done:offset].decode()))
        pieces.append(piece)
        done = offset
    return [*pieces, Piece(file.data[done:].decode())]


def _branches(file: SourceFile, member: Node, variants: Sequence[_Variant]) -> Iterator[tuple[int, Piece]]:
    start, end = _variable_span(member) or (0, 0)
    for variant in variants:
        chosen = " || ".join(f"{_NUMBER} == {number}" for number in variant.numbers)
        yield start, Piece(f"if ({chosen}) {{{_body(file, start, end, variant)}}} else ", variant.part)
    yield start, Piece("{")
    yield end, Piece("}")


def _copies(file: SourceFile, method: Node, variants: Sequence[_Variant]) -> Iterator[tuple[int, Piece]]:
    start, end = _variable_span(method) or (0, 0)
    name, result = part(method, "name"), part(method, "type")
    signature_start = (method.child_by_field_name("type_parameters") or result).start_byte
    before = _modifiers(method) + file.data[signature_start : name.end_byte].decode()
    after = file.data[name.end_byte : start].decode()
    arguments = ", ".join(text(parameter_name(each)) for each in parameter_nodes(part(method, "parameters")))
    yield start, Piece(f"switch ({_NUMBER}) {{")
    for variant in variants:
        suffix = f"$mutemapr{variant.part}"
        call = f"{text(name)}{suffix}({arguments});"
        labels = "".join(f"case {number}: " for number in variant.numbers)
        jump = f"{call} return;" if result.type == "void_type" else f"return {call}"
        yield start, Piece(labels + jump, variant.part)
        copy = f" {before}{suffix}{after}{_body(file, start, end, variant)}}}"
        yield method.end_byte, Piece(copy, variant.part)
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


def _body(file: SourceFile, start: int, end: int, variant: _Variant) -> str:
    moved = (Splice(each.start - start, each.end - start, each.text) for each in variant.splices)
    return spliced(file.data[start:end], moved).decode()
