import os
import random
import shutil
from pathlib import Path

import pytest

from mutemapr.errors import UserError
from mutemapr.jvm import mirror as module
from mutemapr.jvm.mirror import Mirror, remove


@pytest.fixture
def mirror(tmp_path):
    origin = tmp_path.resolve() / "shop"
    (origin / "data").mkdir(parents=True)
    (origin / "data/prices.txt").write_text("12")
    (origin / "link").symlink_to(origin / "data")
    mirror = Mirror(origin, tmp_path / "copy")
    mirror.refresh()
    return mirror


def test_a_spoilt_copy_is_made_good(mirror):
    shutil.rmtree(mirror.folder / "data")
    (mirror.folder / "data").write_text("a file now")
    (mirror.folder / "stray").mkdir()
    mirror.refresh()
    assert sorted(each.name for each in mirror.folder.iterdir()) == ["data", "link"]
    assert (mirror.folder / "data/prices.txt").read_text() == "12"


def test_a_link_into_the_project_leads_into_the_copy(mirror):
    (mirror.folder / "link/prices.txt").unlink()
    remove(mirror.folder)
    assert (mirror.origin / "data/prices.txt").read_text() == "12"


def test_only_paths_into_the_project_are_relocated(mirror):
    moved = mirror.relocated(f"-Ddata={mirror.origin}/data,{mirror.origin}-docs")
    assert moved == f"-Ddata={mirror.folder}/data,{mirror.origin}-docs"


def test_without_the_kernels_help_nothing_in_it_leads_to_an_original(mirror, tmp_path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared/rates.csv").write_text("3")
    (mirror.origin / "shared").symlink_to(tmp_path / "shared")
    (mirror.origin / "data/rates.csv").symlink_to("../../shared/rates.csv")
    (mirror.origin / "data/up").symlink_to("..")
    (mirror.origin / "broken").symlink_to(tmp_path / "not yet")
    (mirror.origin / "node_modules").mkdir()
    (mirror.origin / "large.bin").touch()
    os.truncate(mirror.origin / "large.bin", 65 << 20)
    mirror.refresh()
    assert [(mirror.folder / each).read_text() for each in ("shared/rates.csv", "data/rates.csv")] == [
        "3"
    ] * 2
    assert (mirror.folder / "large.bin").stat().st_size == 65 << 20
    for entry in (tmp_path / "copy").rglob("*"):
        assert entry.resolve().is_relative_to(tmp_path.resolve() / "copy")
        assert entry.is_dir() or entry.stat().st_nlink == 1


def test_what_is_too_large_to_copy_and_cannot_be_protected_is_refused(mirror, monkeypatch):
    monkeypatch.setattr(module, "_LARGEST", 1)
    with pytest.raises(UserError, match=r"(data|link).* is over the limit"):
        mirror.refresh()


def test_restoring_what_was_written_is_as_good_as_restoring_all(mirror):
    def contents():
        return {each: each.is_file() and each.read_text() for each in mirror.folder.parent.rglob("*")}

    chance, pristine = random.Random(0), contents()
    for _ in range(200):
        written = []
        for name in chance.sample(["data", "data/prices.txt", "data/new", "link", "new", "../beside"], 3):
            path = Path(os.path.normpath(mirror.folder / name))
            if path.parent.is_dir():
                remove(path)
                chance.choice([Path.mkdir, Path.touch, remove])(path)
                written.append(path)
        mirror.refresh(written)
        assert contents() == pristine
