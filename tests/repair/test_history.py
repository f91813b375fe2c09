"""What git knows of earlier versions, in repositories as people have them."""

import pytest

from mutemapr.errors import UserError
from mutemapr.repair.workspace.history import History
from tests.repair.projects import MAIN, git, program_of, write

CODE = "class A {\n int a = %d;\n int b = %d;\n}"


@pytest.fixture
def folder(tmp_path):
    """`main` has changed a, and the branch b."""
    folder = write(tmp_path / "my shop", A=CODE % (1, 1), ATest="class ATest {}")
    git(folder, "init", "--initial-branch=main")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Start")
    git(folder, "branch", "work")
    for branch, values in (("main", (2, 1)), ("work", (1, 2))):
        git(folder, "checkout", branch)
        write(folder, A=CODE % values)
        git(folder, "commit", "-am", "Change")
    return folder


def changed_lines(folder, since=None, unsaved=None):
    program = program_of(folder, unsaved)
    base = History(program, since).base
    return {each.path.stem: lines for each in program.editable if (lines := base.changed_lines(each))}


@pytest.mark.parametrize(("since", "lines"), [("main", {2, 3}), ("main...", {3}), ("main...HEAD", {3})])
def test_three_dots_mean_where_the_branches_parted(folder, since, lines):
    assert changed_lines(folder, since) == {"A": lines}


def test_a_shallow_clone_has_no_older_version_and_is_named_as_the_cause(folder, tmp_path):
    git(tmp_path, "clone", "--depth=1", folder.as_uri(), "clone")
    program = program_of(tmp_path / "clone")
    assert (History(program).older, len(History(program_of(folder)).older)) == ([], 1)
    with pytest.raises(UserError, match="The clone is shallow"):
        History(program, "HEAD~1")


def test_new_renamed_and_deleted_files_whatever_the_user_s_diff_settings(folder):
    for setting in (
        "diff.external=false",
        "diff.renames=copies",
        "diff.noprefix=true",
        "core.quotePath=true",
    ):
        git(folder, "config", *setting.split("="))
    (folder / ".gitattributes").write_text("*.java -diff\n")
    git(folder, "mv", f"{MAIN}/A.java", f"{MAIN}/Ä.java")
    (folder / "src/test/java/ATest.java").unlink()
    write(folder, New="class New {}")
    before = {file: file.read_bytes() for file in (folder / ".git").rglob("*") if file.is_file()}
    history = History(program_of(folder))
    assert {path.stem: bool(data) for path, data in history.base.files.items()} == {
        "A": True,
        "ATest": True,
        "New": False,
        "Ä": False,
    }
    assert {path.stem for path in history.version(history.nearest[0]).files} == {"ATest", "New"}
    assert {file: file.read_bytes() for file in (folder / ".git").rglob("*") if file.is_file()} == before


def test_a_worktree_with_other_line_ends_and_an_unsaved_gap(folder, tmp_path):
    git(folder, "worktree", "add", tmp_path / "other", "main")
    other = write(tmp_path / "other", A=(CODE % (2, 1)).replace("\n", "\r\n"))
    assert changed_lines(other) == {}
    assert changed_lines(other, unsaved={other / MAIN / "A.java": "class A {\n int b = 1;\n}"}) == {
        "A": {1, 2}
    }


def test_without_a_commit_the_index_serves_and_without_git_the_last_green_run(tmp_path):
    folder = write(tmp_path, A=CODE % (1, 1), ATest="class ATest {}")
    assert History(program_of(folder)).base is None
    History(program_of(folder)).note_green_run()
    write(folder, A=CODE % (2, 1))
    assert changed_lines(folder) == {"A": {2}}
    for words in (["init"], ["add", "."]):
        git(folder, *words)
    write(folder, A=CODE % (2, 2))
    assert changed_lines(folder) == {"A": {3}}
