import json
import shutil

import pytest

from mutemapr.errors import UserError
from mutemapr.model import bundle
from mutemapr.model.session import Model

RUN_BY_THE_SERVER = [bundle.TABLES, bundle.EMBEDDINGS, bundle.ENCODER, bundle.ACTIONS, bundle.DECODER]


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(bundle.SHIPPED, tmp_path / "modèle [1]")


def test_the_shipped_bundle_is_small_and_whole():
    shipped = bundle.Bundle.open()
    assert all(shipped.read(name) for name in [*RUN_BY_THE_SERVER, bundle.WEIGHTS])
    assert sum(path.stat().st_size for path in bundle.SHIPPED.iterdir()) < 25_000_000


def test_the_server_does_not_need_the_training_weights(copy):
    (copy / bundle.WEIGHTS).unlink()
    assert Model(copy).prior_counts


@pytest.mark.parametrize("name", RUN_BY_THE_SERVER)
def test_a_damaged_or_missing_file_is_named(copy, name):
    content = bytearray((copy / name).read_bytes())
    content[len(content) // 2] ^= 1
    (copy / name).write_bytes(content)
    with pytest.raises(UserError, match=f"damaged {name}"):
        Model(copy)
    (copy / name).unlink()
    with pytest.raises(UserError, match=f"Cannot read {name}"):
        Model(copy)


@pytest.mark.parametrize(
    "manifest", [b"", b"[]", b"{", b"\xff\xfe\xfd", b'{"format": "1"}', b'{"format": 1}']
)
def test_a_damaged_manifest_is_named(tmp_path, manifest):
    (tmp_path / bundle.MANIFEST).write_bytes(manifest)
    with pytest.raises(UserError, match=r"damaged manifest\.json"):
        Model(tmp_path)


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / bundle.MANIFEST).write_text(json.dumps({"format": bundle.FORMAT + 1}))
    with pytest.raises(UserError, match="Upgrade MuTemAPR"):
        Model(tmp_path)


@pytest.mark.parametrize("path", [".", "nowhere"])
def test_a_folder_without_a_model_is_refused(tmp_path, path):
    with pytest.raises(UserError, match="holds no model"):
        Model(tmp_path / path)
