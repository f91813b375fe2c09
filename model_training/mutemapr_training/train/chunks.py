"""The disposable cache of examples: one file of flat arrays for every two hundred samples.

A chunk numbers its features by itself, so it is written before any vocabulary exists and serves every run.
"""

import hashlib
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, get_args
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

import mutemapr
from mutemapr.model.features import PADDING, encode
from mutemapr.model.prior import Prior
from mutemapr_training.corpus.dataset import Origin, Sample, Split
from mutemapr_training.corpus.workers import executor, run_all
from mutemapr_training.train.examples import Example, examples_of
from mutemapr_training.train.slices import Slice, slices

SPLITS, ORIGINS = get_args(Split), get_args(Origin)
BAGS = ("nodes", "holes", "actions", "relations")  # the arrays that hold feature ids
# An example's row in the array "examples": its share of the other arrays, and what it is.
COLUMNS = (
    "nodes",
    "edges",
    "steps",
    "actions",
    "options",
    "split",
    "origin",
    "faults",
    "is_fix",
    "is_location",
)
SUSPECT, FAULTY = 1, 2
_ONLY_SERVING = ("bundle", "runtime", "search", "session", "vocabulary")  # modules that shape no example

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Chunk:
    path: Path
    features: list[str]  # by local id, from 1
    uses: dict[str, list[int]]  # training repository -> the local ids that it uses
    prior: dict[str, int]
    failures: dict[str, int]  # samples skipped, by error

    @staticmethod
    def open(path: Path) -> "Chunk":
        with np.load(path) as arrays:
            return Chunk(path, **json.loads(arrays["header"].tobytes()))

    @property
    def data(self) -> str:
        """A checksum of its samples, whatever code has featurised them."""
        return self.path.stem.partition("-")[0]

    def arrays(self) -> Arrays:
        with np.load(self.path) as arrays:
            return {name: arrays[name] for name in arrays if name != "header"}


def featurise(data: Sequence[Path], folder: Path, seed: int, workers: int | None = None) -> list[Chunk]:
    """The chunks of some data sets. Only those that are missing or out of date are made."""
    folder.mkdir(parents=True, exist_ok=True)
    parts = [part for data_set in data for part in slices(data_set, size=200)]
    paths = [folder / f"{_key(part, seed)}.npz" for part in parts]
    missing = [(part, seed, path) for part, path in zip(parts, paths, strict=True) if not path.exists()]
    if missing:
        with executor(workers, scheduler=None) as pool:
            run_all(pool, _write, missing, "Featurising")
    return [Chunk.open(path) for path in paths]


def _key(part: Slice, seed: int) -> str:
    data = hashlib.sha256(f"{part.fingerprint} {seed}".encode()).hexdigest()[:20]
    return f"{data}-{_code_version()[:12]}"


@cache
def _code_version() -> str:
    server = Path(mutemapr.__file__).parent
    sources = [
        path for layer in ("java", "rules", "templates", "model") for path in (server / layer).rglob("*.py")
    ]
    sources = [path for path in sorted(sources) if path.stem not in _ONLY_SERVING]
    sources += [Path(__file__), Path(__file__).with_name("examples.py")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _write(job: tuple[Slice, int, Path]) -> None:
    part, seed, path = job
    ids: dict[str, int] = defaultdict(count(PADDING + 1).__next__)
    packed: list[Arrays] = []
    uses: dict[str, set[int]] = defaultdict(set)
    prior: Counter[str] = Counter()
    failures: Counter[str] = Counter()
    for number, sample in enumerate(part.read(), part.start):
        try:
            examples = list(examples_of(sample, random.Random(f"{seed} {part.shard} {number}")))
        except Exception as error:  # one odd file must not end hours of work
            failures[type(error).__name__] += 1
            continue
        arrays = [_packed(example, sample, ids) for example in examples]
        packed += arrays
        if sample.split == "train":
            uses[sample.repository].update(
                *(np.unique(one[name]).tolist() for one in arrays for name in BAGS)
            )
            if sample.origin != "synthetic":
                prior += Prior.count([example.fix for example in examples if example.fix])
    used = {repository: sorted(numbers - {PADDING}) for repository, numbers in uses.items()}
    header = json.dumps({"features": list(ids), "uses": used, "prior": prior, "failures": failures})
    joined = {name: _narrowed(_joined(one[name] for one in packed)) for name in (packed[0] if packed else ())}
    partial = path.with_suffix(f".{uuid4().hex}.partial")  # under torchrun, several processes may write it
    with partial.open("wb") as file:
        np.savez(file, allow_pickle=False, header=np.frombuffer(header.encode(), np.uint8), **joined)
    partial.replace(path)


def _packed(example: Example, sample: Sample, ids: dict[str, int]) -> Arrays:
    graph = example.graph
    roles = np.zeros((len(graph.nodes), 1), np.int64)
    roles[list(example.suspects)] = SUSPECT
    roles[list(example.faulty)] = FAULTY
    sizes = len(graph.nodes), len(graph.edges), len(example.holes), len(example.actions), len(example.options)
    kind = SPLITS.index(sample.split), ORIGINS.index(sample.origin), example.faults
    return {
        "examples": np.array([(*sizes, *kind, example.fix is not None, bool(example.suspects))]),
        "nodes": encode(graph.nodes, ids),
        "roles": roles,
        "edges": graph.edges,
        "holes": encode(example.holes, ids),
        "chosen": np.array(example.chosen, np.int64).reshape(-1, 1),
        "actions": encode(example.actions, ids),
        "pointers": np.array(example.pointers, np.int64).reshape(-1, 1),
        "options": np.array(example.options, np.int64).reshape(-1, 3),
        "relations": encode(example.relations, ids),
    }


def _joined(tables: Iterable[NDArray[Any]]) -> NDArray[Any]:
    parts = list(tables)
    joined = np.full((sum(map(len, parts)), max(part.shape[1] for part in parts)), PADDING, np.int32)
    row = 0
    for part in parts:
        joined[row : row + len(part), : part.shape[1]] = part
        row += len(part)
    return joined


def _narrowed(array: NDArray[Any]) -> NDArray[Any]:
    return array.astype(np.int16) if array.max(initial=0) <= np.iinfo(np.int16).max else array
