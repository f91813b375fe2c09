import re

import pytest

from mutemapr.errors import UserError
from mutemapr_training.corpus.manifest import Repository, read_manifest


def test_the_shipped_manifest_pins_every_repository_once():
    repositories = read_manifest()
    assert all(re.fullmatch("[0-9a-f]{40}", repository.commit) for repository in repositories)
    assert len({repository.name for repository in repositories}) == len(repositories)
    assert {repository.split for repository in repositories} == {"train", "validation", "test", "exclude"}
    assert all(repository.licence for repository in repositories if repository.split != "exclude")


def test_a_manifest_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "list.csv"
    path.write_bytes(b'\xef\xbb\xbfSplit, Repository ,Commit\r\n,,\r\nTest,"my, shop",v1\r\n')
    assert read_manifest(path) == [Repository(str(tmp_path / "my, shop"), "v1", "test")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("repository;commit;split\n", "comma-separated header"),
        ("repository,commit,split\nshop,,train\n", "line 2: give both"),
        ("repository,commit,split\n\nshop,HEAD,dev\n", "line 3: the split is 'dev'"),
    ],
)
def test_a_faulty_manifest_is_explained(tmp_path, content, message):
    (tmp_path / "list.csv").write_text(content)
    with pytest.raises(UserError, match=message):
        read_manifest(tmp_path / "list.csv")


@pytest.mark.parametrize("url", ["https://example.invalid/team/shop.git", "git@example.invalid:team/shop"])
def test_a_url_is_named_after_its_end(url):
    assert Repository(url).name == "team/shop"
