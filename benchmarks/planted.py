"""Plants single faults in a project, each as a bug folder. Those that no test notices are not kept.

    python benchmarks/planted.py PROJECT BUGS COUNT HIDDEN [OPTION...]

HIDDEN is the share of the test methods that each bug goes without, so that wrong fixes pass too. The options
go to `mutemapr explain`, and into each `bug.json`. The kinds of fault take turns.
"""

import json
import random
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from tree_sitter import Node

from mutemapr.java.syntax.declared_tests import declared_tests
from mutemapr.java.syntax.nodes import children, member_of, parse, part, text, walk
from mutemapr.java.syntax.source import Splice, spliced
from mutemapr.storage import cache_folder, entry_name
from mutemapr.suggest.diff import unified_diff

SEED = 0
OPERATORS = {
    "boundary": {"<": "<=", "<=": "<", ">": ">=", ">=": ">"},
    "equality": {"==": "!=", "!=": "=="},
    "connective": {"&&": "||", "||": "&&"},
    "arithmetic": {"+": "-", "-": "+", "*": "/", "/": "*"},
}


def faults_at(node: Node) -> Iterator[tuple[str, Splice]]:
    if node.type == "binary_expression" and '"' not in text(node):
        operator = part(node, "operator")
        for kind, others in OPERATORS.items():
            if operator.type in others:
                yield kind, Splice(*operator.byte_range, others[operator.type])
    elif node.type == "decimal_integer_literal" and text(node).isdecimal():
        yield "number", Splice(*node.byte_range, str(int(text(node)) + 1))
    elif node.type in ("true", "false"):
        yield "boolean", Splice(*node.byte_range, "false" if node.type == "true" else "true")
    elif node.type == "expression_statement" and node.parent and node.parent.type == "block":
        yield "lost statement", Splice(*node.byte_range, "")
    elif node.type == "argument_list" and [each.type for each in children(node)] == ["identifier"] * 2:
        one, other = map(text, children(node))
        yield "swapped arguments", Splice(*node.byte_range, f"({other}, {one})")


def faults_in(project: Path) -> Iterator[tuple[Path, Splice]]:
    by_kind, chance = defaultdict(list), random.Random(SEED)
    for file in sorted(project.glob("src/main/**/*.java")):
        for node in walk(parse(file.read_bytes()).root_node):
            for kind, splice in faults_at(node):
                by_kind[kind] += [(file, splice)] * (member_of(node).type != "program")
    kinds = chance.sample(sorted(each for each in by_kind if by_kind[each]), sum(map(bool, by_kind.values())))
    return (chance.choice(by_kind[kind]) for kind in cycle(kinds))


def plant(project: Path, file: Path, splice: Splice, bug: Path, options: list[str]) -> None:
    shutil.copytree(project, bug / "project", ignore=shutil.ignore_patterns(".git", "target"))
    name, right = file.relative_to(project).as_posix(), file.read_bytes()
    (bug / "project" / name).write_bytes(wrong := spliced(right, [splice]))
    (bug / "fix.diff").write_bytes(unified_diff(name, wrong.decode(), right.decode()).encode())
    (bug / "bug.json").write_text(json.dumps({"schema": 1, "arguments": options}))


def hide_tests(project: Path, share: float, seed: int) -> None:
    files = sorted(project.glob("src/test/**/*.java"))
    methods = [each.name for file in files for each in declared_tests(file.read_bytes()) if "#" in each.name]
    if hidden := random.Random(seed).sample(methods, round(share * len(methods))):
        (project / "mutemapr.toml").write_text(
            f"[tests]\nexclude = {json.dumps(hidden, ensure_ascii=False)}\n"
        )


def is_noticed(bug: Path, options: list[str]) -> bool:
    command = [sys.executable, "-m", "mutemapr", "explain", "--json", *options]
    done = subprocess.run(command, cwd=bug / "project", capture_output=True)
    # A green run that is remembered would give the next fault away.
    (cache_folder("green") / f"{entry_name(bug / 'project')}.json").unlink(missing_ok=True)
    return bool(json.loads(done.stdout).get("failing_tests"))


def main() -> None:
    project, bugs = (Path(each).resolve() for each in sys.argv[1:3])
    faults, options = faults_in(project), sys.argv[5:]
    for number in range(1, int(sys.argv[3]) + 1):
        bug = bugs / f"{project.name}-{number}"
        for file, splice in faults:
            shutil.rmtree(bug, ignore_errors=True)
            plant(project, file, splice, bug, options)
            hide_tests(bug / "project", float(sys.argv[4]), number)
            if is_noticed(bug, options):
                break


if __name__ == "__main__":
    main()
