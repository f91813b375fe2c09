"""Coverage of a run of the user's own build.

The probes are Java source that needs only `java.base`, so they work under any class loader and in any module.
Each block makes a folder when it is first entered.
"""

import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from tree_sitter import Node

from mutemapr.java.syntax.nodes import BLOCKS, ancestors, statements
from mutemapr.java.syntax.source import Splice
from mutemapr.jvm.outcome import Probes
from mutemapr.repair.execution.regions import variable_span
from mutemapr.repair.workspace.program import Program, SourceFile

_RECORDER = """
final class {name} {{
    private static final boolean[] SEEN = new boolean[{count}];
    static void hit(int block) {{
        if (!SEEN[block]) {{ SEEN[block] = true; new java.io.File({prefix} + block).mkdir(); }}
    }}
}}
"""


class BuildCoverage:
    def __init__(self, program: Program, folder: Path) -> None:
        self._folder = folder
        # By the name of a block's folder, the probes of its statements.
        self._probes: dict[str, list[int]] = {}
        self.sources = {file.path: data for file in program.editable if (data := self._probed(file))}

    def covered(self) -> Probes:
        probes = {probe for each in self._folder.iterdir() for probe in self._probes.get(each.name, ())}
        return np.array(sorted(probes), np.int32)

    def _probed(self, file: SourceFile) -> bytes | None:
        blocks: dict[Node, list[int]] = defaultdict(list)
        for statement in statements(file.parsed.root):
            if block := next((each for each in ancestors(statement) if each.type in BLOCKS), None):
                blocks[block].append(file.probes(statement.start_byte, statement.start_byte).start)
        name, splices = f"MutemaprProbe{file.first_probe}", []
        for number, (block, probes) in enumerate(blocks.items()):
            self._probes[f"{name}-{number}"] = probes
            is_constructor = block.type == "constructor_body"
            at = variable_span(block.parent)[0] if is_constructor and block.parent else block.start_byte + 1
            splices.append(Splice(at, at, f"{name}.hit({number});"))
        prefix, end = json.dumps(str(self._folder / f"{name}-")), len(file.data)
        recorder = Splice(end, end, _RECORDER.format(name=name, count=len(blocks), prefix=prefix))
        return file.saved([*sorted(splices, key=lambda each: each.start), recorder]) if blocks else None
