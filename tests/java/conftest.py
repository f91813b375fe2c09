import pytest

from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.nodes import walk
from mutemapr.java.types.index import Index
from mutemapr.jvm.signatures import library_sources

IMPORTS = "".join(f"import java.{each}.*; " for each in ("io", "util", "util.function", "util.stream"))


@pytest.fixture(scope="session")
def jdk():
    return Index(library_sources())


@pytest.fixture
def marked(jdk):
    """The snapshot of some code, and the innermost node that «these marks» enclose."""

    def read(body="", members="", *, file=None, index=jdk):
        source = (
            file or f"{IMPORTS} class A {{ {members}\n void f(int n, boolean c, String s) {{ {body} }} }}"
        )
        before, inside = source.partition("»")[0].split("«")
        snapshot = Snapshot(source.replace("«", "").replace("»", ""), index)
        span = len(before.encode()), len((before + inside).encode())
        return snapshot, [node for node in walk(snapshot.root) if node.byte_range == span][-1]

    return read
