from pathlib import Path

import pytest

from mutemapr.errors import UserError
from mutemapr.java.source import Splice
from mutemapr.repair.apply import apply
from mutemapr.repair.result import FileChange

BEFORE = "a < b // größer\r\n"


@pytest.fixture
def changes(tmp_path):
    for name in ("A.java", "B.java"):
        (tmp_path / name).write_bytes(BEFORE.encode("latin-1"))
    return [
        FileChange(f, f.name, BEFORE, (Splice(2, 3, ">"),), "latin-1") for f in sorted(tmp_path.iterdir())
    ]


def texts(folder):
    return [file.read_bytes().decode("latin-1") for file in sorted(folder.iterdir())]


def test_only_the_edited_bytes_change(changes, tmp_path):
    changes[0].path.chmod(0o640)
    apply(changes)
    assert texts(tmp_path) == [BEFORE.replace("<", ">")] * 2
    assert changes[0].path.stat().st_mode & 0o777 == 0o640


def test_nothing_is_written_if_one_file_has_changed(changes, tmp_path):
    changes[1].path.write_text("newer")
    with pytest.raises(UserError, match=r"B\.java has changed since it was read"):
        apply(changes)
    assert texts(tmp_path) == [BEFORE, "newer"]


def test_the_first_file_is_put_back_if_the_second_cannot_be_written(changes, tmp_path, monkeypatch):
    def replace(draft, target, real=Path.replace):
        if target.name == "B.java":
            raise OSError("disk full")
        real(draft, target)

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(UserError, match=r"disk full\. Nothing was changed"):
        apply(changes)
    assert texts(tmp_path) == [BEFORE, BEFORE]
