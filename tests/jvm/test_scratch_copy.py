import os
import random
import shutil
from pathlib import Path

import pytest

from mutemapr.errors import UserError
from mutemapr.jvm import scratch_copy as module
from mutemapr.jvm.scratch_copy import ScratchCopy, remove


@pytest.fixture
def scratch_copy(tmp_path):
    origin = tmp_path.resolve() / "shop"
    (origin / "data").mkdir(parents=True)
    (origin / "data/prices.txt").write_text("12")
    (origin / "link").symlink_to(origin / "data")
    scratch_copy = ScratchCopy(origin, tmp_path / "copy")
    scratch_copy.refresh()
    return scratch_copy


def test_a_spoilt_copy_is_made_good(scratch_copy):
    shutil.rmtree(scratch_copy.folder / "data")
    (scratch_copy.folder / "data").write_text("a file now")
    (scratch_copy.folder / "stray").mkdir()
    scratch_copy.refresh()
    assert sorted(each.name for each in scratch_copy.folder.iterdir()) == ["data", "link"]
    assert (scratch_copy.folder / "data/prices.txt").read_text() == "12"


def test_a_link_into_the_project_leads_into_the_copy(scratch_copy):
    (scratch_copy.folder / "link/prices.txt").unlink()
    remove(scratch_copy.folder)
    assert (scratch_copy.origin / "data/prices.txt").read_text() == "12"


def test_only_paths_into_the_project_are_relocated(scratch_copy):
    moved = scratch_copy.relocated(f"-Ddata={scratch_copy.origin}/data,{scratch_copy.origin}-docs")
    assert moved == f"-Ddata={scratch_copy.folder}/data,{scratch_copy.origin}-docs"


def test_without_the_kernels_help_nothing_in_it_leads_to_an_original(scratch_copy, tmp_path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/rates.csv").write_text("3")
    (scratch_copy.origin / "shared").symlink_to(tmp_path / "shared")
    (scratch_copy.origin / "data/rates.csv").symlink_to("../../shared/rates.csv")
    (scratch_copy.origin / "data/up").symlink_to("..")
    (scratch_copy.origin / "broken").symlink_to(tmp_path / "not yet")
    (scratch_copy.origin / "node_modules").mkdir()
    (scratch_copy.origin / "large.bin").touch()
    os.truncate(scratch_copy.origin / "large.bin", 65 << 20)
    scratch_copy.refresh()
    assert [(scratch_copy.folder / each).read_text() for each in ("shared/rates.csv", "data/rates.csv")] == [
        "3"
    ] * 2
    assert (scratch_copy.folder / "large.bin").stat().st_size == 65 << 20
    for entry in (tmp_path / "copy").rglob("*"):
        assert entry.resolve().is_relative_to(tmp_path.resolve() / "copy")
        assert entry.is_dir() or entry.stat().st_nlink == 1


def test_what_is_too_large_to_copy_and_cannot_be_protected_is_refused(scratch_copy, monkeypatch):
    monkeypatch.setattr(module, "_LARGEST", 1)
    with pytest.raises(UserError, match=r"(data|link).* is over the limit"):
        scratch_copy.refresh()


def test_restoring_what_was_written_is_as_good_as_restoring_all(scratch_copy):
    def contents():
        return {each: each.is_file() and each.read_text() for each in scratch_copy.folder.parent.rglob("*")}

    chance, pristine = random.Random(0), contents()
    for _ in range(200):
        written = []
        for name in chance.sample(["data", "data/prices.txt", "data/new", "link", "new", "../beside"], 3):
            path = Path(os.path.normpath(scratch_copy.folder / name))
            if path.parent.is_dir():
                remove(path)
                chance.choice([Path.mkdir, Path.touch, remove])(path)
                written.append(path)
        scratch_copy.refresh(written)
        assert contents() == pristine
