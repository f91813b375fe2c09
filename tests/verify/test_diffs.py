import codecs
import random
import re

import pytest

from mutemapr.errors import UserError
from mutemapr.repair.verify.diffs import MAX_BYTES, applied
from mutemapr.repair.verify.working_tree import working_tree
from mutemapr.suggest.diff import unified_diff
from tests.repair.projects import git

FILE = "src/main/java/Age.java"
OLD = "class Age {\n    // café\n\n    boolean isAdult(int years) {\n        return years > 18;\n    }\n}\n"
NEW = OLD.replace(">", ">=")
DIFF = unified_diff(FILE, OLD, NEW)
MISCOUNTED = re.sub("@@.*", "@@ -1,3 +1,9 @@", DIFF)
MAIL = "From 0123 Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Fix\n\n---\n Age.java | 2 +-\n\n"

AS_SAVED = {
    "git": f"diff --git a/{FILE} b/{FILE}\nindex 1234567..89abcde 100644\n{DIFF}".encode(),
    "mail": f"{MAIL}diff --git a/{FILE} b/{FILE}\n{DIFF}-- \n2.39.5\n\n".encode(),
    "crlf": DIFF.replace("\n", "\r\n").encode(),
    "bom": codecs.BOM_UTF8 + DIFF.encode(),
    "powershell": DIFF.replace("\n", "\r\n").encode("utf-16"),
    "no last line end": DIFF.rstrip("\n").encode(),
    "blanks trimmed": re.sub(r" +\n", "\n", DIFF).encode(),
    "blanks added": DIFF.replace("\n \n", "\n   \n").replace(".java\n", ".java \n").encode(),
    "no prefixes": DIFF.replace(" a/", " ").replace(" b/", " ").encode(),
    "two folders": DIFF.replace(" a/", " old/").replace(" b/", " new/").encode(),
    "backup": DIFF.replace(f"a/{FILE}", f"{FILE}.orig\t2026-01-01 10:00:00").replace(" b/", " ").encode(),
    "wrong counts in Markdown": f"Try:\n```diff\n{MISCOUNTED}```\n- It works.\n".encode(),
    "no context": re.sub(r"(?m)^ .*\n", "", DIFF).replace("-2,6 +2,6", "-5 +5").encode(),
    "colours": "".join(f"\x1b[1m{line}\x1b[m\n" for line in DIFF.splitlines()).encode(),
}


@pytest.fixture
def root(tmp_path):
    file = tmp_path / "repository/project" / FILE
    file.parent.mkdir(parents=True)
    file.write_bytes(OLD.encode())
    git(tmp_path / "repository", "init")
    return (tmp_path / "repository/project").resolve()


def read(diff, root, encoding="UTF-8"):
    return applied("fix.diff", diff if isinstance(diff, bytes) else diff.encode(), root, root, encoding)


@pytest.mark.parametrize("form", AS_SAVED)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_diff_as_it_is_really_saved_gives_the_same_file(root, form, line_end):
    old, new = (each.replace("\n", line_end).encode() for each in (OLD, NEW))
    (root / FILE).write_bytes(old)
    given = read(AS_SAVED[form], root)
    assert (given.old, given.new, (root / FILE).read_bytes()) == ({root / FILE: old}, {root / FILE: new}, old)


def test_no_line_is_lost_to_a_short_count_or_misplaced_for_want_of_context(root):
    short = (
        DIFF.replace("-2,6 +2,6", "-2,4 +2,3") + "--- /dev/null\n+++ b/src/A.java\n@@ -0,0 +1 @@\n+a\n+b\n\n"
    )
    assert short[: len(DIFF)] != DIFF
    assert read(short, root).new == {root / FILE: NEW.encode(), root / "src/A.java": b"a\nb\n"}
    inserted = read(f"--- a/{FILE}\n+++ b/{FILE}\n@@ -1,0 +2 @@\n+    int n;\n", root)
    assert inserted.new[root / FILE].startswith(b"class Age {\n    int n;\n")


def test_paths_may_be_absolute_or_begin_at_the_top_of_the_repository(root):
    for diff in (unified_diff(f"project/{FILE}", OLD, NEW), re.sub(" [ab]/", f" {root}/", DIFF)):
        assert read(diff, root).new == {root / FILE: NEW.encode()}


def test_a_diff_in_utf_8_applies_to_a_file_in_the_projects_encoding(root):
    (root / FILE).write_bytes(OLD.encode("cp1252"))
    assert read(DIFF, root, "cp1252").new == {root / FILE: NEW.encode("cp1252")}


@pytest.mark.parametrize("seed", range(5))
def test_what_git_writes_and_the_working_tree_agree_on_new_renamed_deleted_and_binary_files(root, seed):
    chance = random.Random(seed)
    names = ["src/a b.txt", "src/größe.txt", "src/gone.txt", "src/data.bin"]
    for name in names:
        (root / name).write_bytes(
            chance.randbytes(50) + b"\0" if name.endswith("bin") else f"{name}\n".encode() * 9
        )
    git(root, "add", ".")
    git(root, "commit", "-m", "First")
    (root / names[seed % 2]).rename(root / "src/moved.txt")
    (root / "src/gone.txt").unlink()
    (root / "src/data.bin").write_bytes(chance.randbytes(60) + b"\0")
    (root / "src/main/java/New.java").write_text("class New {}")
    own = working_tree(root)
    git(root, "add", ".")
    diff = git(root, "diff", "--cached", "--binary", "-M")
    git(root, "reset", "--hard")
    given = read(diff, root)
    assert (len(given.new), given.old, given.new) == (5, own.old, own.new)


@pytest.mark.parametrize(
    "name", ["../Other.java", "src/../../../Other.java", "link/Other.java", ".git/config"]
)
def test_a_path_that_leaves_the_project_is_refused(root, name):
    (root / "link").symlink_to(root.parent.parent)
    with pytest.raises(UserError, match="which is outside the project"):
        read(f"--- /dev/null\n+++ b/{name}\n@@ -0,0 +1 @@\n+x\n", root)


@pytest.mark.parametrize(
    ("diff", "cause"),
    [
        (b"", "No valid patches"),
        (DIFF.replace("years > 18", "years > 21").encode(), f"{FILE}: patch does not apply"),
        (DIFF.replace("Age.java", "Aged.java").encode(), "No such file"),
        (
            b"diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+/etc\n",
            "symbolic link",
        ),
        (bytes(MAX_BYTES + 1), "over the limit of 20 MB"),
    ],
    ids=["empty", "other code", "no file", "link", "huge"],
)
def test_a_diff_that_cannot_be_used_names_the_cause(root, diff, cause):
    with pytest.raises(UserError, match=f"fix.diff .*{cause}"):
        read(diff, root)
