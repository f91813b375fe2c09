"""Turns a site and the actions that fill it into text and a title."""

import re
from collections.abc import Iterator, Sequence

from mutemapr.java.syntax.nodes import children, text
from mutemapr.java.syntax.source import Splice
from mutemapr.rules.holes import Action, Slot, SoFar
from mutemapr.rules.ingredients import one_line
from mutemapr.rules.precedence import PRIMARY, grouped
from mutemapr.templates.place import Place, user_of
from mutemapr.templates.template import Edit, Site
from mutemapr.templates.tokens import common_length

_QUOTE_LIMIT = 48
_BODY = re.compile(r"\{[ \t]*(?://[^\r\n]*)?[\r\n]")
_PIECE = re.compile(r"\w+|\r\n|[-+*/%&|^!<>=]+|.", re.DOTALL)


def render(place: Place, template: str, actions: Sequence[Action]) -> Edit | None:
    """None if the text stays as it is."""
    site, *fillers = actions
    assert isinstance(site, Site)
    remaining = iter(fillers)
    fills: list[str] = []
    code, precedence = _write(site, remaining, "", PRIMARY, fills)
    splice = _trimmed(place.snapshot.data, site.start, site.end, grouped(code, precedence, site.needs))
    if splice is None:
        return None
    imports = sorted({name for action in actions for name in action.imports})
    named = {"subject": quoted(site.subject), "name": quoted(actions[-1].name), "do": _order(fills)}
    title = site.title.format(*map(quoted, fills or [code]), **named)
    title += _whereabouts(place, site)
    line = place.snapshot.line_of(site.node.start_byte if site.node else site.start)
    return Edit(template, title, line, (*(_import(place, name) for name in imports), splice), tuple(actions))


def _write(
    action: Action, remaining: Iterator[Action], code: str, precedence: int, fills: list[str]
) -> tuple[str, int]:
    """The action's code and precedence, given the code that it continues. Its slots' code joins `fills`."""
    if action.parts:
        pieces = []
        for part in action.parts:
            if isinstance(part, Slot):
                inner, binds = _write(next(remaining), remaining, "", PRIMARY, [])
                fills.append(inner)
                pieces.append(grouped(inner, binds, part.precedence))
            else:
                pieces.append(grouped(code, precedence, part.precedence) if isinstance(part, SoFar) else part)
        code, precedence = "".join(pieces), action.precedence
    return _write(next(remaining), remaining, code, precedence, []) if action.rest else (code, precedence)


def _trimmed(data: bytes, start: int, end: int, code: str) -> Splice | None:
    """The splice without the tokens that it leaves as they are, so that it clashes with fewer others."""
    old, new = _PIECE.findall(data[start:end].decode()), _PIECE.findall(code)
    if old == new:
        return None
    head = common_length(old, new)
    tail = common_length(old[head:][::-1], new[head:][::-1])
    start += len("".join(old[:head]).encode())
    end -= len("".join(old[len(old) - tail :]).encode())
    return Splice(start, end, "".join(new[head : len(new) - tail]))


def _whereabouts(place: Place, site: Site) -> str:
    """Tells apart the edits at two uses of one name or literal."""
    node = site.node
    if "{name}" in site.title:  # it changes them all
        return ""
    if node is None or node.child_count or sum(each.text == node.text for each in place.expressions) < 2:
        return ""
    user = user_of(node)
    return f" in {quoted(text(user.parent if user.type == 'argument_list' and user.parent else user))}"


def quoted(code: str) -> str:
    code = one_line(_BODY.split(code)[0]).removesuffix(";")
    return f"`{code if len(code) <= _QUOTE_LIMIT else code[: _QUOTE_LIMIT - 1].rstrip() + '…'}`"


def _order(fills: Sequence[str]) -> str:
    """The last slot's statement in words."""
    statement = fills[-1] if fills else ""
    keyword, _, value = statement.removesuffix(";").partition(" ")
    if keyword in ("return", "throw", "break"):
        return keyword.capitalize() + (f" {quoted(value)}" if value else "")
    return "Skip to the next round" if keyword == "continue" else f"Run {quoted(statement)}"


def _import(place: Place, name: str) -> Splice:
    """In alphabetical order among the imports, else after the package, else at the top."""
    newline, line = place.layout.newline, f"import {name};"
    header = children(place.snapshot.root)
    imports = [each for each in header if each.type == "import_declaration"]
    plain = [each for each in imports if not text(each).startswith("import static")] or imports
    if earlier := [each for each in plain if text(each) < line]:
        end = max(earlier, key=text).end_byte
        return Splice(end, end, newline + line)
    if plain:
        return Splice(plain[0].start_byte, plain[0].start_byte, line + newline)
    if header[0].type == "package_declaration":
        return Splice(header[0].end_byte, header[0].end_byte, newline * 2 + line)
    top = place.snapshot.root.start_byte
    return Splice(top, top, line + newline * 2)
