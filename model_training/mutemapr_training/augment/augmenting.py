"""Making a data set of synthetic faults from the training split of a mined one."""

import random
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from mutemapr.errors import UserError
from mutemapr_training.augment.frequencies import template_of, template_weights
from mutemapr_training.augment.mutants import Mutator
from mutemapr_training.augment.versions import Poller, fault_of
from mutemapr_training.corpus import dataset
from mutemapr_training.corpus.dataset import Sample
from mutemapr_training.corpus.workers import run_all

PART = 200  # source samples in one job
COUNTED_FIXES = 1500  # about as many give the template frequencies

Made = TypeVar("Made")


@dataclass(frozen=True)
class _Part:
    shard: str
    start: int
    size: int

    @property
    def name(self) -> str:
        return f"{self.shard}.{self.start // PART:03}"

    def samples(self, data: Path) -> list[Sample]:
        return list(islice(dataset.read(data, self.shard), self.start, self.start + self.size))


def augment_all(data: Path, out: Path, size: int, versions: float, seed: int, pool: Executor) -> Counter[str]:
    """Returns what this run made and what it skipped, by kind."""
    if out.resolve() == data.resolve():
        raise UserError("--out must be another folder than the mined data set.")
    dataset.check(data)
    parts = [
        _Part(shard, start, min(PART, count - start))
        for shard in dataset.shards(data)
        for count in [dataset.size(data, shard)]
        for start in range(0, count, PART)
    ]
    clean_files = sum(part.size for part in parts if part.shard.endswith(".clean"))
    inputs = {
        "version": dataset.VERSION,
        "size": size,
        "versions": versions,
        "seed": seed,
        "parts": {p.name: p.size for p in parts},
    }
    record = out / "augment.json"
    if not record.exists():
        counts = _real_frequencies(data, [part for part in parts if part.shard.endswith(".fixes")], pool)
        out.mkdir(parents=True, exist_ok=True)
        dataset.write_record(record, {"inputs": inputs, "real templates": counts})
    recorded = dataset.read_record(record)
    if recorded["inputs"] != inputs:
        raise UserError(f"{out} was made from other data, or with other options. Choose another --out.")
    shutil.copyfile(data / dataset.LIBRARY, out / dataset.LIBRARY)

    weights = template_weights(recorded["real templates"])
    work = partial(_augment, data, out, weights, size / max(clean_files, 1), versions, seed)
    waiting = [part for part in parts if not dataset.has_shard(out, part.name)]
    waiting.sort(key=lambda part: not part.shard.endswith(".clean"))  # the longest jobs first
    return sum(run_all(pool, work, waiting, "Augmenting"), Counter[str]())


def _real_frequencies(data: Path, parts: Sequence[_Part], pool: Executor) -> Counter[str]:
    stride = max(sum(part.size for part in parts) // COUNTED_FIXES, 1)
    return sum(run_all(pool, partial(_count, data, stride), parts, "Counting templates"), Counter[str]())


def _count(data: Path, stride: int, part: _Part) -> Counter[str]:
    fixes = [fix for fix in part.samples(data)[::stride] if fix.split == "train" and len(fix.faults) == 1]
    return Counter(name for name in _each(lambda fix: [template_of(fix)], fixes, Counter()) if name)


def _augment(
    data: Path,
    out: Path,
    weights: Mapping[str, float],
    per_file: float,
    versions: float,
    seed: int,
    part: _Part,
) -> Counter[str]:
    rng = random.Random(f"{seed} {part.name}")
    mutator, poller = Mutator(weights, rng), Poller(rng)

    def grown_from(sample: Sample) -> Iterator[Sample]:
        if sample.origin == "commit" and len(sample.faults) == 1:  # a hunk is too often no fix by itself
            if rng.random() < versions:
                yield from poller.versions(sample)
        elif not sample.faults and (count := int(per_file + rng.random())):
            yield sample
            for mutation in mutator.mutations(dataset.snapshot_of(sample), count):
                text = mutation.snapshot.data.decode()
                yield replace(sample, origin="synthetic", text=text, faults=(fault_of(mutation),))

    counts: Counter[str] = Counter()
    made = list(
        _each(grown_from, [sample for sample in part.samples(data) if sample.split == "train"], counts)
    )
    dataset.write(out, part.name, made)
    return counts + Counter(
        f"{len(sample.faults)}-fault" if sample.faults else "untouched" for sample in made
    )


def _each(
    work: Callable[[Sample], Iterable[Made]], samples: Iterable[Sample], failures: Counter[str]
) -> Iterator[Made]:
    """One odd file among tens of thousands must not end a run, so its error is counted instead."""
    for sample in samples:
        try:
            yield from work(sample)
        except Exception as error:
            failures[f"skipped: {type(error).__name__}"] += 1
