"""Repairs changes that have turned the tests red, and holds each result against the change as it was meant.

    python benchmarks/slips.py CASES CLONES RESULTS [NAME...] [-- OPTION...]

A case is a folder PROJECT-N with `change.diff`, which has the slip, `right.diff`, which has not, and
`about.json` with the number of `slips`. CLONES has a git clone of each project, which is reset for each case.
The options go to `mutemapr repair`. A case that has its result is not run again.
"""

import json
import re
import subprocess
import sys
from difflib import SequenceMatcher
from pathlib import Path
from statistics import median

from mutemapr.java.syntax.tokens import tokens

Sources = dict[str, str]


def git(clone: Path, *arguments: str | Path, given: str | None = None) -> str:
    command = ["git", *arguments]
    return subprocess.run(command, cwd=clone, input=given, text=True, check=True, capture_output=True).stdout


def applied(clone: Path, diff: Path) -> None:
    git(clone, "reset", "--hard")
    git(clone, "clean", "-fd", "--", "*.java")
    git(clone, "apply", diff)


def sources(clone: Path) -> Sources:
    names = git(clone, "ls-files", "--cached", "--others", "--exclude-standard", "--", "*.java").splitlines()
    return {name: (clone / name).read_text("utf-8") for name in names if (clone / name).exists()}


def slips(right: Sources, slipped: Sources) -> list[tuple[str, range]]:
    """The lines of the user's code that differ from the right ones. For a gap, those on either side."""
    found = []
    for name in (each for each in slipped if right.get(each) != slipped[each]):
        old, new = ([tokens(line) for line in each.get(name, "").splitlines()] for each in (right, slipped))
        for kind, a, a_end, b, b_end in SequenceMatcher(None, old, new, False).get_opcodes():
            if kind != "equal" and any(
                line and line[0] != "import" for line in (*old[a:a_end], *new[b:b_end])
            ):
                found.append((name, range(b + 1, b_end + 1) if b < b_end else range(b, b + 2)))
    return found


def blamed_lines(diff: str) -> set[int]:
    header, *lines = diff.splitlines()[2:]
    number, found = int(re.findall(r"\+(\d+)", header)[0]), set()
    for line in lines:
        found |= {number} if line[0] in "+-" else set()
        number += line[0] != "-"
    return found


def measured(case: Path, clone: Path, trace: Path, options: list[str]) -> dict[str, object]:
    applied(clone, case / "right.diff")
    right = sources(clone)
    applied(clone, case / "change.diff")
    places = slips(right, sources(clone))
    module = next(each for each in (clone / places[0][0]).parents if (each / "pom.xml").exists())
    command = [sys.executable, "-m", "mutemapr", "repair", module, "--json", *options]
    tracing = [] if "--no-trace" in options else ["--trace", trace]
    done = subprocess.run([e for e in [*command, *tracing] if e != "--no-trace"], capture_output=True)
    result = json.loads(done.stdout)
    blamed = {
        (each["file"], line) for each in result.get("culprits", ()) for line in blamed_lines(each["diff"])
    }
    found = sum(any((name, line) in blamed for line in lines) for name, lines in places)
    events = map(json.loads, trace.read_text().splitlines() if tracing else ())
    if is_repaired := result["status"] == "repaired":
        git(clone, "apply", given=result["fixes"][0]["diff"])
    fixed = sources(clone)
    return {
        "culprit": found >= min(len(places), json.loads((case / "about.json").read_text())["slips"]),
        "lines_blamed": len(blamed),
        "seconds": next((each["after_first_run"] for each in events if each["event"] == "culprits"), None),
        "plausible": is_repaired,
        "identical": all(tokens(fixed.get(name, "")) == tokens(text) for name, text in right.items()),
        "result": result,
    }


def main() -> None:
    words = [*sys.argv[1:], "--"]
    end = words.index("--")
    (cases, clones, results), names = (Path(each).resolve() for each in words[:3]), words[3:end]
    results.mkdir(parents=True, exist_ok=True)
    rows = []
    for case in (cases / name for name in names or sorted(e.parent.name for e in cases.glob("*/about.json"))):
        if not (file := results / f"{case.name}.json").exists():
            clone, trace = clones / case.name.rpartition("-")[0], file.with_suffix(".trace")
            file.write_text(json.dumps(measured(case, clone, trace, words[end + 1 : -1]), indent=1))
        rows.append(row := json.loads(file.read_text()))
        print(case.name, {key: value for key, value in row.items() if key != "result"}, flush=True)
    for key in ("culprit", "plausible", "identical"):
        print(f"{key}: {sum(row[key] for row in rows)} of {len(rows)}")
    if seconds := [row["seconds"] for row in rows if row["seconds"]]:
        print(f"seconds to the culprit: {median(seconds):.1f} at the median")


if __name__ == "__main__":
    main()
