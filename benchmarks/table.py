"""What the code-info table costs after a keystroke, against building it afresh.

python -m benchmarks.table [FILE]
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tree_sitter import Node

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import BLOCKS, statements, walk
from mutemapr.java.syntax.parsing import outermost_member
from mutemapr.java.syntax.source import Splice, read_source
from mutemapr.java.types.index import Index, SourceFolders, source_root
from mutemapr.jvm.signatures import library_sources

SEED = 0
LINES = 10_000
PLACES, WHOLE_BUILDS = 40, 3
# What is typed before a statement. The second leaves the method half-typed.
KEYSTROKES = {"valid code": " ", "broken code": "("}


def generated() -> str:
    """The methods of the tests' sample, repeated under new names."""
    sample = read_source(Path(__file__).parents[1] / "tests/java/Sample.java")
    start = sample.index("    long total(")
    methods = sample[start : sample.rindex("}")]
    copies = []
    for number in range(LINES // methods.count("\n") + 1):
        copy = methods
        for name in ("total", "names", "describe", "first", "repeated", "search"):
            copy = copy.replace(f" {name}(", f" {name}{number}(")
        copies.append(copy)
    return sample[:start] + "".join(copies) + "}\n"


def fill(snapshot: Snapshot, node: Node) -> None:
    for each in walk(node):
        snapshot.type_of(each)
    for statement in statements(node):
        assert snapshot.scope_at(statement).variables is not None


def milliseconds(build: Callable[[], Snapshot], member: Node | None) -> float:
    """Of CPU time, up to a filled table for what has become of the member, or for the whole file."""
    began = time.process_time()
    snapshot = build()
    fill(snapshot, (member and outermost_member(snapshot.root, member.start_byte)) or snapshot.root)
    return (time.process_time() - began) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", help=f"default: {LINES:,} generated lines")
    file = parser.parse_args().file
    source = read_source(file) if file else generated()
    sources = [SourceFolders([source_root(file, source)])] if file else []
    index = Index(sources, parent=Index(library_sources()))
    base = Snapshot(source, index)
    fill(base, base.root)  # also loads the library classes, which no side should pay for
    inside = [each.start_byte for each in statements(base.root) if each.parent and each.parent.type in BLOCKS]
    offsets = random.Random(SEED).sample(inside, min(PLACES, len(inside)))
    members = {offset: outermost_member(base.root, offset) for offset in offsets}

    fresh = partial(Snapshot, source, index)
    whole = statistics.median(milliseconds(fresh, None) for _ in range(WHOLE_BUILDS))
    one = statistics.median(milliseconds(fresh, member) for member in members.values())
    print(f"{len(source.splitlines()):,} lines, medians of CPU time")
    print(f"afresh, every member: {whole:.0f} ms")
    print(f"afresh, one member:   {one:.1f} ms")
    for title, typed in KEYSTROKES.items():
        times = [milliseconds(partial(base.edited, [Splice(at, at, typed)]), members[at]) for at in offsets]
        update = statistics.median(times)
        print(
            f"keystroke, {title}: {update:.1f} ms (slowest {max(times):.1f}), "
            f"{update / whole:.2%} of every member, {update / one:.1%} of one"
        )


if __name__ == "__main__":
    main()
