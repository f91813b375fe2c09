"""Names the edits that bring old code back."""

from collections.abc import Mapping, Sequence

from mutemapr.java.syntax.nodes import is_statement, name_of, text
from mutemapr.java.syntax.source import Splice
from mutemapr.java.syntax.tokens import differing, tokens
from mutemapr.repair.workspace.program import SourceFile
from mutemapr.templates.rendering import quoted


def title_of(file: SourceFile, splice: Splice) -> str:
    now, old = differing(file.data[splice.start : splice.end].decode(), splice.text)
    around = file.parsed.root.named_descendant_for_byte_range(splice.start, splice.end)
    while around and around.parent and not is_statement(around) and len(tokens(text(around))) < 3:
        around = around.parent
    is_terse = max(len(tokens(now)), len(tokens(old))) <= 1
    where = f" in {quoted(text(around))}" if around and is_terse and around.type != "argument_list" else ""
    if not now:
        return f"Bring back {quoted(old)}{where}"
    return f"Change {quoted(now)} back to {quoted(old)}{where}" if old else f"Take out {quoted(now)}{where}"


def title_of_move(file: SourceFile, splices: Sequence[Splice]) -> str:
    one, other = (file.data[each.start : each.end].decode().strip() for each in splices)
    if one and other:
        return f"Swap {quoted(one)} and {quoted(other)}"
    return f"Move {quoted(one + other)} back {'down' if one else 'up'}"


def title_of_last_resort(files: Mapping[SourceFile, Sequence[Splice]]) -> str:
    members = (file.member_at(each.start) for file, splices in files.items() for each in splices)
    names = dict.fromkeys(
        f"`{name_of(each)}`" for each in members if each and each.child_by_field_name("name")
    )
    return f"As a last resort, undo your change to {', '.join(names) or next(iter(files)).path.name}"
