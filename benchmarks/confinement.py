"""What confinement costs: candidates in a given time, against a `mutemapr` that confines nothing.

    python benchmarks/confinement.py CONFINED_MUTEMAPR OTHER_MUTEMAPR JUNIT_4_CLASSPATH

The projects are generated. Their tests are as quick as tests can be, so that any cost shows, and no fix
exists, so that every search takes its whole time. The two commands take turns. Apart from confinement
they should search alike.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from statistics import median

STOCK = """import java.util.*;

public class Stock {
    public static int cost(List<Integer> prices, int limit) {
        int sum = 0, largest = 0;
        for (int price : prices) {
            if (price > limit) {
                sum += price - limit;
            }
            largest = Math.max(largest, price);
        }
        return sum + largest / 2;
    }
}
"""
TEST = """import java.nio.file.*;
import java.util.*;

public class StockTest {
    @org.junit.Test public void hopeless() throws Exception {
        byte[] cost = {(byte) Stock.cost(Arrays.asList(3, 9, 14), 5)};
        %s
        org.junit.Assert.fail();
    }
}
"""
DEEDS = {
    "computes": "",
    "reads a file": 'Files.readAllBytes(Paths.get("src/main/java/Stock.java"));',
    "writes a temporary file": "Files.delete(Files.write(Files.createTempFile(null, null), cost));",
    "writes into the project": 'Files.write(Paths.get("cost"), cost);',
}


def candidates(program: Path, folder: Path, classpath: str, seconds: float) -> int:
    command = [program, "repair", folder, "--json", "--classpath", classpath, "--timeout", str(seconds)]
    return json.loads(subprocess.run(command, capture_output=True).stdout)["stats"]["candidates"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("confined", type=Path)
    parser.add_argument("other", type=Path)
    parser.add_argument("classpath")
    parser.add_argument("--seconds", type=float, default=20, help="of each search")
    parser.add_argument("--runs", type=int, default=3, help="of each command on each project")
    given = parser.parse_args()
    programs = given.confined, given.other
    print("| The test | Confined, a second | Not confined | Ratio | Lowest and highest |")
    print("| --- " * 5 + "|")
    for name, deed in DEEDS.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "stock")
            for file, text in (("main/java/Stock", STOCK), ("test/java/StockTest", TEST % deed)):
                (folder / "src" / file).parent.mkdir(parents=True)
                (folder / f"src/{file}.java").write_text(text)
            pairs = [
                [candidates(each, folder, given.classpath, given.seconds) for each in programs]
                for _ in range(given.runs)
            ]
        ours, theirs = (median(each) / given.seconds for each in zip(*pairs, strict=True))
        ratios = sorted(one / other for one, other in pairs)
        spread = f"{ratios[0]:.2f}, {ratios[-1]:.2f}"
        print(f"| {name} | {ours:.0f} | {theirs:.0f} | {median(ratios):.2f} | {spread} |", flush=True)


if __name__ == "__main__":
    main()
