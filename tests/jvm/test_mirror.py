import shutil

import pytest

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
