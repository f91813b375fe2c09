"""The language server's latency, start-up and memory, on any folder of Java files.

python -m benchmarks.editor FOLDER [--beside OTHER_MUTEMAPR]
"""

import argparse
import random
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, count
from pathlib import Path

import psutil

from mutemapr.java.syntax import nodes
from tests.lsp.client import SERVER, Editor

SEED = 0
NAMES = ("this commit", "the other")
STARTS = 3
FILES, REQUESTS_A_FILE = 30, 10
SIZES, REQUESTS_A_SIZE = (1_000, 10_000), 80
EDITS, EDITS_A_REQUEST = 10_000, 25
# A build would take the two cores that are being measured.
SETTINGS = {"askBuildTool": False}


def read(file: Path) -> str:
    return file.read_bytes().decode("utf-8-sig", errors="replace")


def statement_rows(text: str) -> list[int]:
    return sorted({node.start_point[0] for node in nodes.statements(nodes.parse(text.encode()).root_node)})


def start_of(row: int) -> dict[str, int]:
    return {"line": row, "character": 0}


def keystroke(editor: Editor, uri: str, row: int) -> None:
    editor.send_change(uri, {"range": {"start": start_of(row), "end": start_of(row)}, "text": " "})


def latency(editor: Editor, uri: str, row: int) -> Iterator[float]:
    """Milliseconds from a keystroke on the row to its quick fixes. An empty answer does not count."""
    began = time.perf_counter()
    keystroke(editor, uri, row)
    if editor.actions(uri, start_of(row)):
        yield (time.perf_counter() - began) * 1000


def first_quick_fix(folder: Path, file: Path, row: int) -> float:
    text = read(file)
    began = time.perf_counter()
    with Editor(folder, settings=SETTINGS) as editor:
        uri = editor.open(file, text)
        editor.wait_for_progress("Reading the JDK")
        assert editor.actions(uri, start_of(row)), f"no quick fix at {file}:{row + 1}"
        return time.perf_counter() - began


def lengthened(text: str, lines: int) -> str:
    """The file with renamed copies of its last class's methods, until it has about this many lines."""
    last = [node for node in nodes.parse(text.encode()).root_node.children if node.type in nodes.CLASSES][-1]
    methods = [each for each in nodes.part(last, "body").children if each.type == "method_declaration"]
    head, _, tail = text.rpartition("}")
    copies = (
        nodes.text(each).replace(f"{nodes.name_of(each)}(", f"{nodes.name_of(each)}{number}(", 1) + "\n\n"
        for number in count()
        for each in methods
    )
    while head.count("\n") < lines:
        head += next(copies)
    return f"{head}}}{tail}"


def megabytes(editor: Editor) -> float:
    server = psutil.Process(editor.process.pid)
    return sum(each.memory_info().rss for each in (server, *server.children())) / 1e6


def summary(times: list[float]) -> str:
    p95 = statistics.quantiles(times, n=20)[-1]
    return f"median {statistics.median(times):.0f} ms, 95th percentile {p95:.0f} ms ({len(times)} requests)"


def in_turn(editors: list[Editor], file: Path, text: str, rows: list[int]) -> list[list[float]]:
    """The latencies of each server. They take turns, so that the machine's moods fall on all alike."""
    uris = [each.open(file, text) for each in editors]
    times: list[list[float]] = [[] for _ in editors]
    for row in rows:
        for editor, uri, own in zip(editors, uris, times, strict=True):
            own += latency(editor, uri, row)
    for editor, uri in zip(editors, uris, strict=True):
        editor.close(uri)
    return times


def across_files(editors: list[Editor], sample: dict[Path, list[int]], rng: random.Random) -> None:
    times = [
        in_turn(editors, file, read(file), rng.choices(rows, k=REQUESTS_A_FILE))
        for file, rows in sample.items()
    ]
    print(f"Keystroke to quick fixes, {len(sample)} files")
    for name, own in zip(NAMES, zip(*times, strict=True), strict=False):
        print(f"  {name}: {summary(list(chain(*own)))}")


def by_size(editors: list[Editor], file: Path, rng: random.Random) -> None:
    """The same statements in both sizes, so that only the size differs."""
    texts = read(file), lengthened(read(file), SIZES[1])
    rows = rng.choices(statement_rows(texts[0]), k=REQUESTS_A_SIZE)
    times = [in_turn(editors, file, each, rows) for each in texts]
    print(file.name, "at", " and ".join(f"{len(each.splitlines()):,}" for each in texts), "lines")
    for name, *own in zip(NAMES, *times, strict=False):
        short, long = map(statistics.median, own)
        print(f"  {name}: medians of {short:.0f} and {long:.0f} ms, ratio {long / short:.2f}")


def while_editing(editor: Editor, file: Path, rng: random.Random) -> None:
    uri, rows = editor.open(file, read(file)), statement_rows(read(file))
    resident = [megabytes(editor)]
    for done in range(1, EDITS + 1):
        keystroke(editor, uri, row := rng.choice(rows))
        if done % EDITS_A_REQUEST == 0:
            editor.actions(uri, start_of(row))
        if done % (EDITS // 5) == 0:
            resident.append(megabytes(editor))
    print(f"Resident MB at every {EDITS // 5:,} of {EDITS:,} edits:", *(f"{each:.0f}" for each in resident))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--beside", metavar="OTHER_MUTEMAPR", help="the command of another commit")
    given = parser.parse_args()
    folder, servers = given.folder.resolve(), filter(None, [SERVER, given.beside])
    files = sorted(file for file in folder.rglob("*.java") if file.is_file())
    rng = random.Random(SEED)
    rng.shuffle(files)
    with_code = ((file, rows) for file in files if len(rows := statement_rows(read(file))) >= REQUESTS_A_FILE)
    sample = dict(pair for _, pair in zip(range(FILES), with_code, strict=False))
    if not sample:
        parser.error(f"{folder} has no Java file with {REQUESTS_A_FILE} statements")
    by_length = sorted(files, key=lambda file: abs(file.read_bytes().count(b"\n") - SIZES[0]))
    typical = next(file for file in by_length if len(statement_rows(read(file))) >= REQUESTS_A_FILE)
    print(f"{len(files):,} Java files, {psutil.cpu_count()} cores")

    rows = statement_rows(read(typical))
    starts = [first_quick_fix(folder, typical, rows[len(rows) // 2]) for _ in range(STARTS)]
    print("Seconds from start to the first quick fix:", *(f"{seconds:.2f}" for seconds in starts))

    with ExitStack() as stack:
        editors = [stack.enter_context(Editor(folder, settings=SETTINGS, server=each)) for each in servers]
        for editor in editors:
            editor.open("untitled:empty", "")
            editor.wait_for_progress("Reading the JDK")
        across_files(editors, sample, rng)
        by_size(editors, typical, rng)
        while_editing(editors[0], typical, rng)


if __name__ == "__main__":
    main()
