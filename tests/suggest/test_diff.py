import random
import subprocess

import pytest

from mutemapr.suggest.diff import unified_diff


@pytest.mark.parametrize("seed", range(40))
def test_git_makes_the_new_text_of_the_diff_at_the_lines_that_it_names(seed, tmp_path):
    rng = random.Random(seed)
    old = rng.choices(["a\n", "b\r\n", "@@ -1 +1 @@\n", "\n", "}\n"], k=rng.randrange(30))
    new = list(old)
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(new))
        new[at : at + rng.randrange(3)] = rng.choices(["a\n", "new\n"], k=rng.randrange(3))
    before, after = ("".join(each) + rng.choice(["", "end"]) for each in (old, new))
    (file := tmp_path / "A.java").write_bytes(before.encode())
    diff = unified_diff("A.java", before, after).encode()
    command = ["git", "apply", "--verbose", "--allow-empty"]
    done = subprocess.run(command, input=diff, cwd=tmp_path, capture_output=True, check=True)
    assert file.read_bytes().decode() == after
    assert b"offset" not in done.stderr
