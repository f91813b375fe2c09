import multiprocessing
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from mutemapr.errors import UserError
from mutemapr.java.syntax.source import Splice
from mutemapr.repair.report.apply import apply, recover
from mutemapr.repair.report.result import FileChange
from mutemapr.repair.workspace.encoding import can_be_kept, decoded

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
    apply(tmp_path, changes, lambda: None)
    assert texts(tmp_path) == [BEFORE.replace("<", ">")] * 2
    assert changes[0].path.stat().st_mode & 0o777 == 0o640


def test_nothing_is_written_if_one_file_has_changed(changes, tmp_path):
    changes[1].path.write_text("newer")
    with pytest.raises(UserError, match=r"B\.java has changed since it was read"):
        apply(tmp_path, changes, lambda: None)
    assert texts(tmp_path) == [BEFORE, "newer"]


def test_the_first_file_is_put_back_if_the_second_cannot_be_written(changes, tmp_path, monkeypatch):
    def replace(draft, target, real=Path.replace):
        if target.name == "B.java":
            raise OSError("disk full")
        real(draft, target)

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(UserError, match=r"disk full\. Nothing was changed"):
        apply(tmp_path, changes, lambda: None)
    assert texts(tmp_path) == [BEFORE, BEFORE]


def test_nothing_is_written_if_an_input_has_changed(changes, tmp_path):
    with pytest.raises(UserError, match=r"ATest\.java has changed"):
        apply(tmp_path, changes, lambda: Path("ATest.java"))
    assert texts(tmp_path) == [BEFORE, BEFORE]


def killed(folder, changes, before_step):
    """Whether it got as far as that step, at which its process ends with no clean-up."""

    def doomed():
        steps = iter(range(before_step))

        def counted(real):
            return lambda *given, **more: os._exit(9) if next(steps, None) is None else real(*given, **more)

        os.fsync, Path.replace, Path.unlink = map(counted, (os.fsync, Path.replace, Path.unlink))
        apply(folder, changes, lambda: None)

    process = multiprocessing.get_context("fork").Process(target=doomed)
    process.start()
    process.join()
    return process.exitcode == 9


def test_wherever_it_is_killed_the_next_run_leaves_all_files_or_none(changes, tmp_path):
    step, outcomes, was_torn = 0, set(), False
    while killed(tmp_path, changes, step):
        was_torn |= changes[0].path.read_bytes() != changes[1].path.read_bytes()
        recover(tmp_path)
        outcomes.add(tuple(texts(tmp_path)))
        for change in changes:
            change.path.write_bytes(BEFORE.encode("latin-1"))
        step += 1
    assert was_torn
    assert outcomes == {(BEFORE, BEFORE), (changes[0].after, changes[1].after)}


def test_an_edit_since_the_kill_is_not_taken_back(changes, tmp_path):
    step = 0
    while changes[0].path.read_bytes() == changes[1].path.read_bytes():
        recover(tmp_path)
        assert killed(tmp_path, changes, step := step + 1)
    changes[0].path.write_text("newer")
    assert recover(tmp_path) == []
    assert texts(tmp_path) == ["newer", BEFORE]


def test_of_two_at_once_one_writes(changes, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        jobs = [pool.submit(apply, tmp_path, changes, lambda: time.sleep(0.2)) for _ in range(2)]
    assert sorted(isinstance(each.exception(), UserError) for each in jobs) == [False, True]
    assert texts(tmp_path) == [changes[0].after] * 2


def test_a_character_with_two_forms_keeps_the_one_that_it_has(tmp_path):
    file, data = tmp_path / "A.java", b"/* \xfa\x54 \x87\x90 */ a < b /* \xee\xf9 */\r\n"
    file.write_bytes(data)
    text, irregular = decoded(file, "MS932")
    assert can_be_kept(irregular, text, "MS932")
    at = text.encode().index(b"<")
    change = FileChange(file, file.name, text, (Splice(at, at + 1, "<="),), "MS932", irregular)
    apply(tmp_path, [change], lambda: None)
    assert file.read_bytes() == data.replace(b"<", b"<=")
