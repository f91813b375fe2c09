"""How often the code-info table gives an expression the type that javac gives it.

python -m benchmarks.javac_types SOURCE_ROOT [--jar JAR] [--files N] [--seed N] [--show VERDICT]
"""

import argparse
import json
import os
import random
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import CALLS, text, unwrapped, walk
from mutemapr.java.types.generics import is_free, upper_bound
from mutemapr.java.types.index import Index, SourceFolders
from mutemapr.java.types.kinds import OBJECT, UNKNOWN, ArrayType, ClassType, Type, TypeVariable, Wildcard
from mutemapr.jvm.jdk import find_jdk
from mutemapr.jvm.signatures import library_sources

# Best first. A type gets the worst verdict of its parts.
VERDICTS = SAME, OPEN, MISSING, OTHER_ARGUMENTS, WRONG = (
    "same",
    "arguments-unknown",
    "unknown",
    "arguments-differ",
    "wrong",
)


class Comparison(NamedTuple):
    verdict: str
    file: Path
    node: Node
    ours: Type
    theirs: list[Any]


def comparisons(
    root: Path, files: Sequence[Path], jars: Sequence[Path] = (), java_home: Path | None = None
) -> Iterator[Comparison]:
    """Leaves out the files that javac finds errors in, as it does when they need a jar."""
    index = Index([SourceFolders([root])], parent=Index(library_sources(jars, java_home)))
    program = Path(__file__).with_name("ExpressionTypes.java")
    classpath = os.pathsep.join(map(str, jars))
    command = [
        find_jdk(java_home).java,
        "-Xss16m",
        "-XX:TieredStopAtLevel=1",
        program,
        root,
        classpath,
        *files,
    ]
    by_name = {file.absolute().as_uri(): file for file in files}
    for line in subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines():
        report = json.loads(line)
        file = by_name[report["file"]]
        source = file.read_bytes().decode()
        snapshot = Snapshot(source, index)
        # javac counts UTF-16 units.
        widths = ([len(each.encode()), 0][: 1 + (each > "\uffff")] for each in source)
        offsets = [0, *accumulate(width for pair in widths for width in pair)]
        nodes = {node.byte_range: node for node in walk(snapshot.root)}
        for start, end, theirs in report["rows"]:
            node = nodes.get((offsets[start], offsets[end]))
            if node is not None and _is_expression(node):
                ours = snapshot.type_of(node)
                found = verdict(ours, theirs)
                if found not in (SAME, MISSING) and _takes_target(snapshot, node, theirs):
                    found = SAME
                yield Comparison(found, file, node, ours, theirs)


def _takes_target(snapshot: Snapshot, node: Node, theirs: list[Any]) -> bool:
    """javac gives a `? :` or switch of references the type that its place asks for. The table is sharper."""
    if unwrapped(node).type not in ("ternary_expression", "switch_expression") or theirs[0] == "simple":
        return False
    target = snapshot.expected_type(node) or UNKNOWN
    return verdict(target, theirs) == SAME and bool(snapshot.types.assignable(snapshot.type_of(node), target))


def _is_expression(node: Node) -> bool:
    """javac also has expression nodes for `super`, and for what it makes of enum constants."""
    is_constant = node.parent is not None and node.parent.type == "enum_constant"
    return not is_constant and node.type not in ("super", "enum_constant", "argument_list")


def verdict(ours: Type, theirs: list[Any], is_argument: bool = False) -> str:
    """The table has no captured or intersection types. Their upper bound, or one part, counts as the same."""
    kind, name, *parts = theirs
    differs = OTHER_ARGUMENTS if is_argument else WRONG
    if ours is UNKNOWN or is_free(ours):
        return OPEN if is_argument else MISSING
    if kind == "deep":  # cut off by the Java side, since the bound of a captured type may hold that type
        return SAME
    if kind == "all":
        return min((verdict(ours, each, is_argument) for each in parts), key=VERDICTS.index)
    if kind == "wildcard":
        if isinstance(ours, Wildcard) and upper_bound(ours) is OBJECT:
            return SAME
        bound = ours.bound if isinstance(ours, Wildcard) else ours
        return verdict(bound, parts[0] if parts else ["class", OBJECT.name], is_argument)
    if isinstance(ours, ArrayType):
        return verdict(ours.element, parts[0], is_argument) if kind == "array" else differs
    if not isinstance(ours, ClassType):
        return (
            SAME if name == str(ours) and (kind == "variable") == isinstance(ours, TypeVariable) else differs
        )
    if ours.name.endswith("$"):  # anonymous classes are named after their base
        return SAME if name.rpartition(".")[2] == ours.simple_name[:-1] else differs
    if kind != "class" or name not in (ours.name, ours.simple_name):  # local classes have no qualified name
        return differs
    if len(parts) != len(ours.arguments):
        return OTHER_ARGUMENTS
    inner = (verdict(argument, part, True) for argument, part in zip(ours.arguments, parts, strict=True))
    return max(inner, key=VERDICTS.index, default=SAME)


def _written(theirs: list[Any]) -> str:
    kind, name, *parts = theirs
    return (name.rpartition(".")[2] or kind) + (f"<{', '.join(map(_written, parts))}>" if parts else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("--files", type=int, default=200, help="how many to draw")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jar", type=Path, action="append", default=[])
    parser.add_argument("--java-home", type=Path)
    parser.add_argument("--show", action="append", choices=VERDICTS, default=[], help="list these cases")
    options = parser.parse_args()
    files = [each for each in sorted(options.root.rglob("*.java")) if "-" not in each.name]
    files = random.Random(options.seed).sample(files, min(options.files, len(files)))
    everything: Counter[str] = Counter()
    calls: Counter[str] = Counter()
    compared = set()
    for found, file, node, ours, theirs in comparisons(options.root, files, options.jar, options.java_home):
        everything[found] += 1
        calls[found] += node.type in CALLS
        compared.add(file)
        if found in options.show:
            code = " ".join(text(node).split())[-110:]
            print(
                f"{found} {file.name}:{node.start_point[0] + 1} {code} | {ours} | javac: {_written(theirs)}"
            )
    print(f"{len(compared)} of {len(files)} files compile and hold expressions")
    for title, counts in (("expressions", everything), ("calls", calls)):
        shares = (f"{each} {counts[each]} ({counts[each] / max(counts.total(), 1):.2%})" for each in VERDICTS)
        print(f"{counts.total()} {title}: {', '.join(shares)}")


if __name__ == "__main__":
    main()
