import pytest

from mutemapr.errors import UserError
from mutemapr.java.syntax.source import Splice
from mutemapr_training.corpus import dataset
from mutemapr_training.corpus.dataset import Fault, Sample, Signatures

TEXT = 'class A { Object f(B b) { return b.größe("é"); } }'
SAMPLE = Sample(
    "owner/name", "abc", 7, "A.java", "test", "commit", TEXT,
    faults=(Fault(26, (Splice(33, 34, "ü"),)),),
    signatures=Signatures({"B": "class B { lib.C größe(String a){} }".encode()}),
)  # fmt: skip


def test_a_sample_comes_back_with_its_types(tmp_path):
    dataset.write(tmp_path, "one", [SAMPLE])
    dataset.write_library(tmp_path, {"lib.C": b"package lib; public class C { public int size; }"})
    (sample,) = dataset.read(tmp_path)
    assert sample == SAMPLE

    snapshot = dataset.snapshot_of(sample)
    statement = snapshot.statement_at(sample.faults[0].statement)
    result = snapshot.type_of(statement.named_children[0])
    assert [field.name for field in snapshot.scope_at(statement).fields_of(result)] == ["size"]


def test_a_newer_version_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(dataset, "VERSION", dataset.VERSION + 1)
        dataset.write(tmp_path, "one", [SAMPLE])
    with pytest.raises(UserError, match="Upgrade"):
        list(dataset.read(tmp_path))


def test_a_damaged_shard_is_named(tmp_path):
    dataset.write(tmp_path, "one", [SAMPLE])
    path = tmp_path / "one.samples.parquet"
    path.write_bytes(path.read_bytes().replace(b"owner/name", b"owner/game"))
    with pytest.raises(UserError, match=r"one\.samples\.parquet is damaged"):
        list(dataset.read(tmp_path))


def test_a_folder_without_data_is_refused(tmp_path):
    with pytest.raises(UserError, match="holds no data set"):
        dataset.shards(tmp_path)
