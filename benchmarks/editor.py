"""The language server's latency, start-up and memory, on any folder of Java files.

python -m benchmarks.editor FOLDER
"""

import argparse
import random
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from mutemapr.java.syntax import nodes
from tests.lsp.client import Editor

SEED = 0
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


def latencies(editor: Editor, uri: str, rows: list[int]) -> Iterator[float]:
    """Milliseconds from a keystroke on each row to its quick fixes. Empty answers do not count."""
    for row in rows:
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
    """The file with copies of its last class, each under a new name, until it has about this many lines."""
    last = [node for node in nodes.parse(text.encode()).root_node.children if node.type in nodes.CLASSES][-1]
    name, source = nodes.name_of(last), nodes.text(last).removeprefix("public ")
    copies = round((lines - text.count("\n")) / source.count("\n"))
    return text + "".join(f"\n{source.replace(name, f'{name}{number}')}" for number in range(copies))


def megabytes(editor: Editor) -> float:
    server = psutil.Process(editor.process.pid)
    return sum(each.memory_info().rss for each in (server, *server.children())) / 1e6


def summary(times: list[float]) -> str:
    p95 = statistics.quantiles(times, n=20)[-1]
    return f"median {statistics.median(times):.0f} ms, 95th percentile {p95:.0f} ms ({len(times)} requests)"


def across_files(editor: Editor, sample: dict[Path, list[int]], rng: random.Random) -> None:
    times = []
    for file, rows in sample.items():
        times += latencies(editor, uri := editor.open(file, read(file)), rng.choices(rows, k=REQUESTS_A_FILE))
        editor.close(uri)
    print(f"Keystroke to quick fixes, {len(sample)} files: {summary(times)}")


def by_size(editor: Editor, file: Path, rng: random.Random) -> None:
    """The same statements in both sizes, so that only the size differs."""
    text = read(file)
    rows = rng.choices(statement_rows(text), k=REQUESTS_A_SIZE)
    medians = []
    for source in (text, lengthened(text, SIZES[1])):
        times = list(latencies(editor, uri := editor.open(file, source), rows))
        editor.close(uri)
        medians.append(statistics.median(times))
        print(f"  {file.name}, {len(source.splitlines()):,} lines: {summary(times)}")
    print(f"  ratio of the medians: {medians[1] / medians[0]:.2f}")


def while_editing(editor: Editor, file: Path, rng: random.Random) -> None:
    uri, rows = editor.open(file, read(file)), statement_rows(read(file))
    resident = [megabytes(editor)]
    for count in range(1, EDITS + 1):
        keystroke(editor, uri, row := rng.choice(rows))
        if count % EDITS_A_REQUEST == 0:
            editor.actions(uri, start_of(row))
        if count % (EDITS // 5) == 0:
            resident.append(megabytes(editor))
    print(f"Resident MB at every {EDITS // 5:,} of {EDITS:,} edits:", *(f"{each:.0f}" for each in resident))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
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

    with Editor(folder, settings=SETTINGS) as editor:
        editor.open("untitled:empty", "")
        editor.wait_for_progress("Reading the JDK")
        across_files(editor, sample, rng)
        by_size(editor, typical, rng)
        while_editing(editor, typical, rng)


if __name__ == "__main__":
    main()
