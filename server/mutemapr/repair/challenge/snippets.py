"""A call as Java that can be pasted into the test that it came from: statements, and then an expression."""

import json
import re
from collections import Counter
from functools import lru_cache

from mutemapr.jvm.steps import CONSTRUCTOR, Call, Operand, Step
from mutemapr.repair.challenge.variations import CHARACTER, FRACTIONS, PRIMITIVES, STRING

_ELEMENTS = dict(zip("ZCBSIJFD", PRIMITIVES, strict=True))
_FORMS = {
    "java.lang.Boolean": "{}",
    "java.lang.Byte": "(byte) {}",
    "java.lang.Short": "(short) {}",
    "java.lang.Integer": "{}",
    "java.lang.Long": "{}L",
    "java.lang.Float": "{}f",
    "java.lang.Double": "{}",
}
_NOT_FINITE = {"NaN": "NaN", "Infinity": "POSITIVE_INFINITY", "-Infinity": "NEGATIVE_INFINITY"}
_KEYWORDS = {*PRIMITIVES, "class", "enum", "package", "interface", "switch", "case", "default"}


@lru_cache(4096)
def snippet_of(call: Call) -> str:
    return " ".join(lines_of_call(call))


def lines_of_call(call: Call) -> tuple[str, ...]:
    uses = Counter(each for step in call for each in step.inputs)
    last = call[-1]
    # The answer of a void call is what it has made of this operand.
    objects = (
        at for at, each in enumerate(last.operands) if each.step is not None or each.elements is not None
    )
    place = next(objects, None) if last.returns == "void" else None
    writer = _Writer(call)
    for at, step in enumerate(call[:-1]):
        writer.waiting[at] = writer.expression(step)
        if uses[at] != 1:
            writer.flush(uses)
    if place is None:
        expression = writer.expression(last)
        return *writer.statements, expression
    writer.flush(uses)
    subject = last.operands[place]
    if subject.step is None:
        writer.names[len(call)] = writer.declare(subject.type or "", writer.value(subject))
        subject = Operand(len(call))
        last = last._replace(operands=(*last.operands[:place], subject, *last.operands[place + 1 :]))
    return *writer.statements, f"{writer.expression(last)};", writer.value(subject)


class _Writer:
    def __init__(self, call: Call) -> None:
        self._call = call
        self.statements: list[str] = []
        self.names: dict[int, str] = {}
        # The expressions of steps that are used once, until they are.
        self.waiting: dict[int, str] = {}

    def expression(self, step: Step) -> str:
        used = [each for each in step.inputs if each in self.waiting]
        if used != list(self.waiting)[len(self.waiting) - len(used) :]:  # they would run in another order
            self.flush(Counter(self.waiting.keys()))
        receiver = _name_of(step.owner) if step.is_static else self._receiver(step)
        if step.parameters is None:
            return f"{receiver}.{step.name}"
        pairs = zip(step.operands[not step.is_static :], step.parameters, strict=True)
        arguments = ", ".join(self._argument(each, declared, step.is_overloaded) for each, declared in pairs)
        code = (
            f"new {receiver}({arguments})"
            if step.name == CONSTRUCTOR
            else f"{receiver}.{step.name}({arguments})"
        )
        return f"(({_name_of(step.cast)}) {code})" if step.cast and step is not self._call[-1] else code

    def flush(self, uses: Counter[int]) -> None:
        for at, code in self.waiting.items():
            step = self._call[at]
            if uses[at]:
                self.names[at] = self.declare(step.cast or step.returns, code)
            else:
                self.statements.append(f"{code.partition(') ')[2][:-1] if step.cast else code};")
        self.waiting = {}

    def declare(self, type_name: str, code: str) -> str:
        word = "".join(
            re.findall(r"[A-Z]?[a-z]+", _name_of(type_name))[-1:]
        ).lower() + "s" * type_name.startswith("[")
        word = "value" if word in _KEYWORDS or len(word) < 2 else word
        count = sum(each.rstrip("0123456789") == word for each in self.names.values())
        name = f"{word}{count + 1}" if count else word
        self.statements.append(f"{_name_of(type_name)} {name} = {code};")
        return name

    def value(self, operand: Operand) -> str:
        kind, text = operand.type, operand.text or ""
        if operand.step is not None:
            return self.waiting.pop(operand.step, None) or self.names[operand.step]
        if kind is None:
            return "null"
        if operand.elements is not None:
            return f"new {_name_of(kind)} {{{', '.join(map(self.value, operand.elements))}}}"
        if kind in (STRING, CHARACTER):
            quoted = json.dumps(text, ensure_ascii=not text.isprintable())
            return quoted if kind == STRING else "'" + quoted[1:-1].replace("'", "\\'") + "'"
        if kind in FRACTIONS and text in _NOT_FINITE:
            return f"{_name_of(kind)}.{_NOT_FINITE[text]}"
        if kind in _FORMS:
            return _FORMS[kind].format(text)
        return f"{_name_of(text)}.class" if kind == "java.lang.Class" else f"{_name_of(kind)}.{text}"

    def _receiver(self, step: Step) -> str:
        """The test had the type that the call needs, perhaps by a cast."""
        operand = step.operands[0]
        code, source = self.value(operand), None if operand.step is None else self._call[operand.step]
        has_type = (
            not source
            or source.name == CONSTRUCTOR
            or step.owner in (source.cast or source.returns, "java.lang.Object")
        )
        return code if has_type else f"(({_name_of(step.owner)}) {code})"

    def _argument(self, operand: Operand, declared: str, is_overloaded: bool) -> str:
        code = self.value(operand)
        is_result = operand.step is not None and operand.step < len(self._call)
        own = self._call[operand.step or 0].returns if is_result else operand.type
        is_exact = own == declared or declared in PRIMITIVES or operand.step == len(self._call)
        if is_exact or not (is_overloaded or (code == "null" and declared.startswith("["))):
            return code
        return f"({_name_of(declared)}) {f'({code})' if code.startswith('-') else code}"


def _name_of(class_name: str) -> str:
    element = class_name.lstrip("[")
    depth = len(class_name) - len(element)
    if depth:
        element = _ELEMENTS.get(element) or element[1:-1]
    return element.rpartition(".")[2].replace("$", ".") + "[]" * depth
