"""A data set in equal units of work. Its shards differ too much in size to keep many cores busy."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pyarrow.parquet as pq

from mutemapr_training.corpus.dataset import Sample, Split, check, files_of, read, shards


@dataclass(frozen=True)
class Slice:
    folder: Path
    shard: str
    start: int
    stop: int
    fingerprint: str  # changes with the content

    def read(self) -> Iterator[Sample]:
        return islice(read(self.folder, self.shard), self.start, self.stop)


def slices(folder: Path, size: int, split: Split | None = None) -> Iterator[Slice]:
    """With a split, only the slices that hold some of it."""
    check(folder)
    for shard in shards(folder):
        if shard.endswith(".clean"):  # only what `augment` makes of them is trained on
            continue
        samples, stubs = files_of(folder, shard)
        splits = pq.read_table(samples, columns=["split"])["split"].to_pylist()
        digest = hashlib.sha256(samples.read_bytes() + stubs.read_bytes()).hexdigest()
        for start in range(0, len(splits), size):
            if split is None or split in splits[start : start + size]:
                yield Slice(folder, shard, start, start + size, f"{shard} {digest} {start} {size}")
