"""Mining many repositories into one data set."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from mutemapr.errors import UserError
from mutemapr_training.corpus import dataset, git
from mutemapr_training.corpus.lookalikes import Excluded, fingerprint
from mutemapr_training.corpus.manifest import Repository
from mutemapr_training.corpus.messages import is_production
from mutemapr_training.corpus.repository import COMPRESSION_LEVEL, Settings, mine_repository
from mutemapr_training.corpus.workers import run_all

CLEAN_FILES = 6000  # shared equally among the training repositories
FEWEST_CLEAN_FILES = 100  # of each, so that adding one to many leaves the others mined


@dataclass(frozen=True)
class Report:
    kept: Counter[tuple[str, str, int]]  # by split, origin and number of faults
    dropped: Counter[str]  # by reason
    skipped: list[str]  # why each repository that could not be read was left out


def mine_all(
    repositories: Sequence[Repository],
    exclude: Sequence[Path],
    message_pattern: str | None,
    seed: int,
    clones: Path,
    out: Path,
    pool: Executor,
) -> Report:
    mined = [repository for repository in repositories if repository.split != "exclude"]
    _check(mined, message_pattern)
    excluded = Excluded.of(
        _excluded_sources([r for r in repositories if r.split == "exclude"], exclude, clones)
    )
    name = f"excluded-{hashlib.sha1(excluded.runs.tobytes()).hexdigest()}.npy"
    clones.mkdir(parents=True, exist_ok=True)
    np.save(clones / name, excluded.runs)
    training = sum(repository.split in ("train", "time") for repository in mined)
    settings = Settings(message_pattern, seed, max(CLEAN_FILES // max(training, 1), FEWEST_CLEAN_FILES), name)

    results = run_all(pool, partial(_mine_or_explain, settings, clones, out), mined, "Mining")
    skipped = [result for result in results if isinstance(result, str)]
    if len(skipped) == len(mined):
        raise UserError("No repository could be mined.\n" + "\n".join(skipped))
    dropped = sum((result for result in results if not isinstance(result, str)), Counter[str]())
    dropped["duplicate"] += _drop_shared_fixes(out)
    kept: Counter[tuple[str, str, int]] = Counter(
        (sample.split, sample.origin, len(sample.faults)) for sample in dataset.read(out)
    )
    return Report(kept, dropped, skipped)


def _check(repositories: Sequence[Repository], message_pattern: str | None) -> None:
    try:
        re.compile(message_pattern or "")
    except re.error as error:
        raise UserError(
            f"The message pattern {message_pattern!r} is no regular expression: {error}."
        ) from error
    for name, count in Counter(repository.file_name for repository in repositories).items():
        if count > 1:
            raise UserError(
                f"{count} repositories are named {name}. List each once, in folders of different names."
            )


def _excluded_sources(
    repositories: Sequence[Repository], folders: Sequence[Path], clones: Path
) -> Iterator[tuple[str, bytes]]:
    """Anything unreadable is an error here, since skipping it would let its copies in."""
    for folder in folders:
        paths = [path for path in folder.rglob("*.java") if path.is_file()]
        if not paths:
            raise UserError(f"There is no Java file to exclude in {folder}.")
        yield from ((path.name, path.read_bytes()) for path in paths)
    for repository in repositories:
        folder, commit = repository.opened(clones)
        with git.blobs(folder) as blobs:
            files = git.java_files(folder, commit)
            yield from ((path, blobs(blob) or b"") for path, blob in files.items() if is_production(path))


def _mine_or_explain(
    settings: Settings, clones: Path, out: Path, repository: Repository
) -> Counter[str] | str:
    try:
        return mine_repository(repository, settings, clones, out)
    except UserError as error:
        return f"{repository.name}: {error}"


def _drop_shared_fixes(out: Path) -> int:
    """A fix that several repositories have stays in one, a held-out one if possible."""
    shards = [shard for shard in dataset.shards(out) if shard.endswith(".fixes")]
    keys = {shard: {fingerprint(fix): fix.split for fix in dataset.read(out, shard)} for shard in shards}
    owners = {
        key: shard
        for split in ("train", "validation", "test")
        for shard in shards
        for key, found_in in keys[shard].items()
        if found_in == split
    }
    for shard in shards:
        if any(owners[key] != shard for key in keys[shard]):
            own = [fix for fix in dataset.read(out, shard) if owners[fingerprint(fix)] == shard]
            dataset.write(out, shard, own, COMPRESSION_LEVEL)
    return sum(map(len, keys.values())) - len(owners)
