import subprocess

import pytest

from mutemapr.errors import UserError
from mutemapr.repair.workspace.history import History
from tests.repair.projects import program_of, write

CODE = "class A {\n int a = %d;\n int b = %d;\n}"


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def folder(tmp_path):
    """`main` has changed a, and the branch b."""
    folder = write(tmp_path / "shop", A=CODE % (1, 1), ATest="class ATest {}")
    git(folder, "init", "--initial-branch=main")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Start")
    git(folder, "branch", "work")
    for branch, values in (("main", (2, 1)), ("work", (1, 2))):
        git(folder, "checkout", branch)
        write(folder, A=CODE % values)
        git(folder, "commit", "-am", "Change")
    return folder


@pytest.mark.parametrize(("since", "lines"), [("main", {2, 3}), ("main...", {3}), ("main...HEAD", {3})])
def test_three_dots_mean_where_the_branches_parted(folder, since, lines):
    (file,) = program_of(folder).editable
    assert History(folder, since).changed_lines(file) == lines


def test_a_shallow_clone_is_named_as_the_cause(folder, tmp_path):
    git(tmp_path, "clone", "--depth=1", folder.as_uri(), "clone")
    with pytest.raises(UserError, match="The clone is shallow"):
        History(tmp_path / "clone", "HEAD~1")
