"""The share of an augmented data set's mutants that javac accepts.

python -m benchmarks.mutants AUGMENTED JAR...

Only mutants count whose file compiles against the jars once its faults are fixed.
"""

import argparse
import random
from collections import Counter
from functools import cache
from pathlib import Path

from mutemapr.java.syntax.source import spliced
from mutemapr_training.corpus import dataset
from mutemapr_training.evaluate.javac import Javac

SEED = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("jars", type=Path, nargs="*")
    parser.add_argument("--sample", type=int, default=500, help="mutants for each number of faults")
    arguments = parser.parse_args()
    mutants = [sample for sample in dataset.read(arguments.data) if sample.faults]
    random.Random(SEED).shuffle(mutants)
    tried: Counter[int] = Counter()
    compiled: Counter[int] = Counter()
    with Javac(arguments.jars) as javac:
        error_in = cache(javac.error_in)
        for mutant in mutants:
            code, faults = mutant.text.encode(), len(mutant.faults)
            splices = [splice for fault in mutant.faults for splice in fault.splices]
            if tried[faults] == arguments.sample or error_in(spliced(code, splices)):
                continue
            tried[faults] += 1
            if error := javac.error_in(code):
                written = [code[splice.start : splice.end].decode()[:80] for splice in splices]
                print(f"{Path(mutant.path).name} {written}: {error}")
            else:
                compiled[faults] += 1
    for faults, count in sorted(tried.items()):
        print(f"{faults}-fault: {compiled[faults]} of {count} compile ({compiled[faults] / count:.1%})")


if __name__ == "__main__":
    main()
