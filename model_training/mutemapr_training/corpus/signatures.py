"""The stubs of the project types that a piece of code needs, as they were at its commit."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import PurePosixPath

from tree_sitter import Node

from mutemapr.java.syntax.nodes import parse
from mutemapr_training.corpus import git
from mutemapr_training.corpus.dataset import Signatures
from mutemapr_training.corpus.messages import is_production
from mutemapr_training.corpus.stub import stub_of
from mutemapr_training.corpus.text import bare, without_bodies, without_imports, words

MAX_STUBS = 80
MAX_SOURCE_BYTES = 300_000

_PACKAGE = re.compile(rb"\bpackage\s+([\w.]+)\s*;")
_IMPORT = re.compile(rb"\bimport\s+(?:static\s+)?([\w.]+)\.(\w+|\*)\s*;")
_TYPE_NAME = re.compile(rb"\b(?:[a-z]\w*\.){2,}[A-Z]\w*|\b[A-Z]\w*")
_TOP_LEVEL = re.compile(rb"(?:\w+\.)*?[A-Z]\w*")
_TYPE_HEADER = re.compile(rb"\b(?:class|interface|enum|record)\s")
_DECLARED = re.compile(rb"(\w+)\s*(\(|=|$)")


class _Outline:
    """Which type names a stub mentions where, and what they may stand for."""

    def __init__(self, stub: bytes, imports_from: bytes) -> None:
        self.stub = stub
        package = _PACKAGE.search(imports_from)
        self.package = package[1] + b"." if package else b""
        imports = _IMPORT.findall(imports_from)
        self.imported = {name: b"%b.%b" % (owner, name) for owner, name in imports if name != b"*"}
        self.on_demand = [owner + b"." for owner, name in imports if name == b"*"]
        self.supertypes: list[bytes] = []
        self.field_types: list[bytes] = []
        self.by_member: dict[bytes, list[bytes]] = defaultdict(list)
        for declaration in re.split(rb"[;{}]", without_imports(stub)):
            if _TYPE_HEADER.search(declaration):
                self.supertypes += _TYPE_NAME.findall(declaration)
            elif declared := _DECLARED.search(declaration):
                types = _TYPE_NAME.findall(declaration, 0, declared.start())
                self.by_member[declared[1]] += types
                if declared[2] != b"(":
                    self.field_types += types

    def meanings(self, name: bytes) -> Iterator[bytes]:
        """The top-level types that a name may refer to, likeliest first."""
        if b"." in name:
            yield name
        elif name in self.imported:
            if top_level := _TOP_LEVEL.match(self.imported[name]):
                yield top_level[0]
        else:
            yield from (prefix + name for prefix in [self.package, *self.on_demand])

    def reached_through(self, used: set[bytes]) -> list[bytes]:
        members = sorted(used & self.by_member.keys())
        return self.supertypes + [name for member in members for name in self.by_member[member]]


@lru_cache(maxsize=4096)
def _outline(code: bytes) -> _Outline | None:
    stub = stub_of(parse(code).root_node)
    return _Outline(stub, imports_from=stub) if stub.strip() else None


class ProjectStubs:
    """Follows a repository from commit to commit. A version of a file is made a stub only once."""

    def __init__(self, files: dict[str, str], blobs: git.Blobs) -> None:
        self._blobs = blobs
        self._by_simple_name: dict[bytes, dict[str, str]] = defaultdict(dict)
        self._outlines: dict[str, _Outline | None] = {}
        self.advance(git.FileChange(path, None, blob) for path, blob in files.items())

    def advance(self, changes: Iterable[git.FileChange]) -> None:
        for path, _, blob in changes:
            files = self._by_simple_name[path.rpartition("/")[2].removesuffix(".java").encode()]
            if blob is None:
                files.pop(path, None)
            elif path in files or is_production(path):
                files[path] = blob

    def needed_by(self, path: str, root: Node, part: Node) -> Signatures:
        """The types that `part` names or reaches through members, the file's field types, and all supertypes.

        The fix plays no role here. If it did, having a stub would give the answer away.
        """
        own = _Outline(stub_of(root, with_private=True), imports_from=root.text or b"")
        code = without_imports(part.text or b"")
        used = words(code)
        names = [*own.reached_through(used), *_TYPE_NAME.findall(code), *sorted(used & own.imported.keys())]
        names += [owner[:-1] for owner in own.on_demand] + own.field_types
        pending = deque((own, name) for name in dict.fromkeys(names))
        stubs = {own.package.decode() + PurePosixPath(path).stem: own.stub}
        while pending and len(stubs) < MAX_STUBS:
            context, name = pending.popleft()
            for meaning in context.meanings(name):
                if meaning.decode() in stubs:
                    break
                if outline := self._find(meaning, near=path):
                    stubs[meaning.decode()] = outline.stub
                    pending.extendleft((outline, each) for each in outline.supertypes)
                    pending.extend((outline, each) for each in outline.reached_through(used))
                    break
        return Signatures(stubs)

    def _find(self, name: bytes, near: str) -> _Outline | None:
        files = self._by_simple_name.get(name.rpartition(b".")[2])
        if not files:
            return None
        ending = "/" + name.decode().replace(".", "/") + ".java"
        paths = sorted(path for path in files if f"/{path}".endswith(ending))
        if not paths:
            return None
        blob = files[max(paths, key=lambda path: near.startswith(path[: -len(ending)]))]
        if blob not in self._outlines:
            code = bare(self._blobs(blob) or b"")
            self._outlines[blob] = _outline(without_bodies(code)) if len(code) <= MAX_SOURCE_BYTES else None
        return self._outlines[blob]
