import random
import subprocess

from mutemapr.suggest.diff import unified_diff

LINES = ["a\n", "a\n", "}\n", "}\n", "\r\n", "@@ -1 +1 @@\n"]


def versions(seed):
    """Lines repeat, so that a change can be told in several ways."""
    rng = random.Random(seed)
    old = rng.choices(LINES, k=rng.randrange(30))
    new = list(old)
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(new))
        new[at : at + rng.randrange(3)] = rng.choices(LINES, k=rng.randrange(4))
    return ["".join(each) + rng.choice(["", "", "", "end"]) for each in (old, new)]


def test_git_makes_the_new_text_of_the_diff_at_the_lines_that_it_names(tmp_path):
    files = {f"{seed}.java": versions(seed) for seed in range(1000)}
    for name, (before, _) in files.items():
        (tmp_path / name).write_bytes(before.encode())
    diff = "".join(unified_diff(name, *texts) for name, texts in files.items()).encode()
    done = subprocess.run(["git", "apply", "-v"], input=diff, cwd=tmp_path, capture_output=True, check=True)
    assert b"offset" not in done.stderr
    assert all((tmp_path / name).read_bytes().decode() == after for name, (_, after) in files.items())
