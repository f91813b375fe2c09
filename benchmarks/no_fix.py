"""The command on a bug that has no fix: how many candidates it tests, when it ends, and Python's memory.

    python benchmarks/no_fix.py JUNIT_4_CLASSPATH [--timeout 60] [--jobs N] [--beside OTHER_MUTEMAPR]

The memory is the resident size of all the command's Python processes together.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

STEP = """
            if (weight > {n} && parcels.size() < limit + {n}) total += Math.min(weight, limit) * {n};
            loads.put(depot + {n}, total - weight);"""
FREIGHT = f"""import java.util.*;

public class Freight {{
    public static int cost(List<Integer> parcels, String depot, int limit) {{
        int total = 0;
        Map<String, Integer> loads = new TreeMap<>();
        for (int weight : parcels) {{{"".join(STEP.format(n=n) for n in range(1, 7))}
        }}
        return total + loads.size();
    }}
}}
"""
TEST = """public class FreightTest {
    @org.junit.Test public void cannotPass() {
        Freight.cost(java.util.Arrays.asList(12, 7), "north", 9);
        org.junit.Assert.fail();
    }
}
"""


def python_megabytes(command: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for each in (command, *command.children(recursive=True)):
            total += each.memory_info().rss * ("java" not in each.name())
    return total >> 20


def row(name: str, command: list[str], folder: Path) -> str:
    with tempfile.TemporaryFile() as answer:
        began, sizes = time.monotonic(), []
        running = psutil.Popen(command, cwd=folder, stdout=answer, stderr=subprocess.DEVNULL)
        while running.poll() is None:
            sizes.append(python_megabytes(running))
            time.sleep(0.5)
        answer.seek(0)
        candidates = json.load(answer)["stats"]["candidates"]
    peaks = (max(sizes[len(sizes) * at // 4 : len(sizes) * (at + 1) // 4]) for at in range(4))
    return f"| {name} | {candidates} | {time.monotonic() - began:.1f} | {', '.join(map(str, peaks))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("classpath", metavar="JUNIT_4_CLASSPATH")
    parser.add_argument("--timeout", default="60")
    parser.add_argument("--jobs")
    parser.add_argument("--beside", metavar="OTHER_MUTEMAPR", help="the command of another commit")
    given = parser.parse_args()
    options = ["repair", "--json", "--classpath", given.classpath, "--timeout", given.timeout]
    options += ["--jobs", given.jobs] if given.jobs else []
    print("| | Candidates | Seconds in all | Most MB of Python, in each quarter |\n" + "| --- " * 4 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for file, text in (("main/java/Freight", FREIGHT), ("test/java/FreightTest", TEST)):
            path = Path(scratch, f"src/{file}.java")
            path.parent.mkdir(parents=True)
            path.write_text(text)
        print(row("This commit", [sys.executable, "-m", "mutemapr", *options], Path(scratch)), flush=True)
        if given.beside:
            print(row("The other", [given.beside, *options], Path(scratch)))


if __name__ == "__main__":
    main()
