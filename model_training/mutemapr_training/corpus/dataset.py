"""The stored data set: a folder of Parquet shards that needs no JDK, git or network to be used.

library.parquet                 stubs of the JDK
NAME.samples.parquet            the samples of one shard
NAME.stubs.parquet              the project stubs that they refer to, each stored once
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq

from mutemapr.errors import UserError
from mutemapr.java.snapshot import Snapshot
from mutemapr.java.syntax.source import Splice
from mutemapr.java.types.index import Index

VERSION = 1
LIBRARY = "library.parquet"

Split = Literal["train", "validation", "test"]
Origin = Literal["commit", "hunk", "synthetic", "clean"]


@dataclass(frozen=True)
class Fault:
    statement: (
        int  # where the faulty statement starts; -1 for an insertion, which may hang on either neighbour
    )
    splices: tuple[Splice, ...]  # the fix, relative to the sample's text


@dataclass(frozen=True)
class Signatures:
    """Stubs by the qualified name of their top-level type, and the file with the JDK's."""

    stubs: Mapping[str, bytes] = field(default_factory=dict)
    library: Path | None = field(default=None, compare=False)

    def find(self, top_level_name: str) -> bytes | None:
        return self.stubs.get(top_level_name)

    def __hash__(self) -> int:
        return hash(frozenset(self.stubs.items()))


@dataclass(frozen=True)
class Sample:
    repository: str
    commit: str
    time: int  # of the commit, in seconds since 1970
    path: str
    split: Split
    origin: Origin
    text: str  # the whole faulty file, without comments
    faults: tuple[Fault, ...]  # in repair order; none in a clean file
    signatures: Signatures = field(default_factory=Signatures, repr=False)


_SPLICE = pa.struct([("start", pa.int32()), ("end", pa.int32()), ("text", pa.string())])
_FAULT = pa.struct([("statement", pa.int32()), ("splices", pa.list_(_SPLICE))])
_PLAIN_COLUMNS = {
    "repository": pa.string(),
    "commit": pa.string(),
    "time": pa.int64(),
    "path": pa.string(),
    "split": pa.string(),
    "origin": pa.string(),
    "text": pa.large_string(),
}
_SAMPLES = pa.schema({**_PLAIN_COLUMNS, "faults": pa.list_(_FAULT), "stubs": pa.list_(pa.int32())})
_STUBS = pa.schema({"name": pa.string(), "source": pa.large_binary()})


def shards(folder: Path) -> list[str]:
    """The names of a data set's shards, which are the units of parallel work."""
    names = sorted(path.name.removesuffix(".samples.parquet") for path in folder.glob("*.samples.parquet"))
    if not names:
        raise UserError(f"{folder} holds no data set. Make one with `mutemapr-train mine`.")
    return names


def check(folder: Path) -> None:
    """Refuses a data set with a missing or damaged file. Work on the rest would pass for the whole."""
    names = set(shards(folder))
    names.update(path.name.removesuffix(".stubs.parquet") for path in folder.glob("*.stubs.parquet"))
    for record in folder.glob("*.json"):
        with suppress(UserError):  # it may be the user's own file, and only resuming needs a record
            parts = read_record(record)["inputs"].get("parts")
            names.update([f"{record.stem}.fixes", f"{record.stem}.clean"] if parts is None else parts)
    for path in [folder / LIBRARY, *(path for name in sorted(names) for path in files_of(folder, name))]:
        with _opened(path) as file:
            file.scan_contents()


def files_of(folder: Path, shard: str) -> list[Path]:
    return [folder / f"{shard}.{kind}.parquet" for kind in ("samples", "stubs")]


def has_shard(folder: Path, shard: str) -> bool:
    return all(path.exists() for path in files_of(folder, shard))


def size(folder: Path, shard: str) -> int:
    with _opened(folder / f"{shard}.samples.parquet") as file:
        return int(file.metadata.num_rows)


def read(folder: Path, shard: str | None = None) -> Iterator[Sample]:
    """The samples of one shard, or of all of them."""
    for name in [shard] if shard else shards(folder):
        stubs = [(row["name"], row["source"]) for row in _rows(folder / f"{name}.stubs.parquet")]
        for row in _rows(folder / f"{name}.samples.parquet"):
            faults = tuple(
                Fault(fault["statement"], tuple(Splice(**splice) for splice in fault["splices"]))
                for fault in row.pop("faults")
            )
            signatures = Signatures(dict(stubs[number] for number in row.pop("stubs")), folder / LIBRARY)
            yield Sample(**row, faults=faults, signatures=signatures)


def write(folder: Path, shard: str, samples: Iterable[Sample], compression_level: int = 3) -> None:
    """Store a shard. It appears whole or not at all, which is what lets a killed stage resume."""
    # Versions of one file end up side by side, where all but the first cost next to nothing.
    ordered = sorted(samples, key=lambda sample: (sample.path, sample.time))
    stubs = sorted({stub for sample in ordered for stub in sample.signatures.stubs.items()})
    numbers = {stub: number for number, stub in enumerate(stubs)}
    rows = [
        {
            **{column: getattr(sample, column) for column in _PLAIN_COLUMNS},
            "faults": [
                {"statement": fault.statement, "splices": [(s.start, s.end, s.text) for s in fault.splices]}
                for fault in sample.faults
            ],
            "stubs": sorted(numbers[stub] for stub in sample.signatures.stubs.items()),
        }
        for sample in ordered
    ]
    _write_stubs(folder / f"{shard}.stubs.parquet", stubs, compression_level)
    _write_rows(folder / f"{shard}.samples.parquet", rows, _SAMPLES, compression_level)


def write_library(folder: Path, stubs: Mapping[str, bytes]) -> None:
    _write_stubs(folder / LIBRARY, sorted(stubs.items()), compression_level=12)


def write_record(path: Path, record: Mapping[str, object]) -> None:
    """What a stage notes about its inputs, to tell later whether it may resume."""
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(record, indent=1, sort_keys=True))
    partial.replace(path)


def read_record(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
        return {**record, "inputs": dict(record["inputs"])}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _unreadable(path, error) from error


def snapshot_of(sample: Sample) -> Snapshot:
    """The sample's code-info table. The JDK's classes are loaded once in a process."""
    return Snapshot(sample.text, _index(sample.signatures, sample.signatures.library))


@lru_cache(maxsize=8)
def _index(signatures: Signatures, library: Path | None) -> Index:
    return Index([signatures], parent=_library_index(library) if library else None)


@cache
def _library_index(library: Path) -> Index:
    return Index([Signatures({row["name"]: row["source"] for row in _rows(library)})])


def _write_stubs(path: Path, stubs: Iterable[tuple[str, bytes]], compression_level: int) -> None:
    _write_rows(path, [{"name": name, "source": source} for name, source in stubs], _STUBS, compression_level)


def _write_rows(path: Path, rows: list[dict[str, Any]], schema: pa.Schema, compression_level: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    pq.write_table(
        pa.Table.from_pylist(rows, schema.with_metadata({"mutemapr.version": str(VERSION)})),
        partial,
        compression="zstd",
        compression_level=compression_level,
        data_page_size=1 << 26,  # a page is compressed on its own
        use_dictionary=False,
        write_statistics=False,
        write_page_checksum=True,
    )
    partial.replace(path)


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    with _opened(path) as file:
        for batch in file.iter_batches(batch_size=256, use_threads=False):
            yield from batch.to_pylist()


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            version = int((file.schema_arrow.metadata or {})[b"mutemapr.version"])
            if version > VERSION:
                raise UserError(
                    f"{path} has data set version {version}; this MuTemAPR reads {VERSION}. Upgrade it."
                )
            yield file
    except (OSError, KeyError, ValueError, pa.ArrowException) as error:
        raise _unreadable(path, error) from error


def _unreadable(path: Path, error: Exception) -> UserError:
    remedy = "repeat the command that made the data set"
    if not path.exists():
        return UserError(f"{path} is missing. Restore it, or {remedy}.")
    return UserError(f"{path} is damaged or not part of a data set ({error}). Delete it, and {remedy}.")
