"""The time to a verified fix, against the time of a long suite. The project is generated.

    python benchmarks/long_suite.py JUNIT_4_CLASSPATH [--classes 200] [--millis 150]

Each service has a test class of 20 tests that wait, as tests of a real service do. Services call each other
as a tree does, so a fault affects the tests of its own service and of those above it. One service is then
given a fault, and the repair starts from the report of a failing class.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TESTS_A_CLASS = 20
CALLEES = 4
SOUND, FAULTY = "amount >= 10", "amount > 10"

SERVICE = """public class Service{number} {{
    public static int price(int amount) {{
        if ({SOUND}) {{
            return amount - 2;
        }}
        return amount;
    }}

    public static int total(int amount) {{
        return price(amount){calls};
    }}
}}
"""
TEST = "@org.junit.Test public void test{0}() throws Exception {{ Thread.sleep({1}); {2} }}\n"
REPORT = '<testsuite time="{}"><testcase classname="{}"><failure/></testcase></testsuite>'


def write_project(folder: Path, classes: int, millis: int) -> None:
    sizes: dict[int, int] = {}
    for number in reversed(range(classes)):
        callees = [each for each in range(CALLEES * number + 1, CALLEES * (number + 1) + 1) if each < classes]
        sizes[number] = 1 + sum(sizes[each] for each in callees)
        calls = "".join(f" + Service{each}.total(amount)" for each in callees)
        checks = [(n - 2 * (n >= 10), f"price({n})") for n in range(1, TESTS_A_CLASS)]
        tests = "".join(
            TEST.format(n, millis, f"org.junit.Assert.assertEquals({expected}, Service{number}.{call});")
            for n, (expected, call) in enumerate([*checks, (sizes[number], "total(1)")])
        )
        for name, text in (
            (f"main/java/Service{number}", SERVICE.format(number=number, calls=calls, SOUND=SOUND)),
            (f"test/java/Service{number}Test", f"public class Service{number}Test {{\n{tests}}}\n"),
        ):
            file = folder / f"src/{name}.java"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)


def repair(folder: Path, classpath: str, cache: str) -> tuple[float, dict]:
    command = [sys.executable, "-m", "mutemapr", "repair", "--json", "--classpath", classpath]
    environment = os.environ | {"XDG_CACHE_HOME": str(folder.with_name(cache))}
    began = time.monotonic()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    return time.monotonic() - began, json.loads(done.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("classpath")
    parser.add_argument("--classes", type=int, default=200)
    parser.add_argument("--millis", type=int, default=150, help="that each test waits")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "services")
        write_project(folder, given.classes, given.millis)
        suite, _ = repair(folder, given.classpath, "full")
        print(f"The whole suite of {given.classes * TESTS_A_CLASS} tests: {suite:.0f} s")

        faulty = f"Service{given.classes - 1}"
        source = folder / f"src/main/java/{faulty}.java"
        source.write_text(source.read_text().replace(SOUND, FAULTY))
        report = folder / f"target/surefire-reports/TEST-{faulty}Test.xml"
        report.parent.mkdir(parents=True)
        report.write_text(REPORT.format(suite, f"{faulty}Test"))
        print("| Coverage cache | First fix | Of the suite | Whole command | Tests run | Not run | Fix |")
        print("| --- " * 7 + "|")
        for cache in ("empty", "full"):
            seconds, result = repair(folder, given.classpath, cache)
            first, fix = result["stats"]["first_fix_seconds"], result["fixes"][0]
            times = f"{first:.0f} s | {first / suite:.1%} | {seconds:.0f} s"
            print(f"| {cache} | {times} | {fix['tests_run']} | {fix['tests_not_run']} | {fix['title']} |")


if __name__ == "__main__":
    main()
