"""Settles what a run starts from: its vocabulary, its prior and its first weights."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from safetensors.torch import load

from mutemapr.model.bundle import WEIGHTS, Bundle
from mutemapr_training.network.dimensions import Dimensions
from mutemapr_training.train.chunks import Chunk
from mutemapr_training.train.configurations import Configuration
from mutemapr_training.train.loop import Job
from mutemapr_training.train.run import Run
from mutemapr_training.train.vocabulary import choose_vocabulary


def prepare(
    chunks: Sequence[Chunk],
    out: Path,
    name: str,
    options: dict[str, Any],
    configuration: Configuration,
    seed: int,
    base: Bundle | None,
) -> Job:
    if base:  # its vocabulary and prior stay as they are, so nothing of the new code's text enters the bundle
        vocabulary, prior = base.tables()
        configuration = replace(configuration, dimensions=Dimensions(**base.network))
    else:
        vocabulary = choose_vocabulary(chunks, configuration.open_features)
        prior = dict(sum((Counter(chunk.prior) for chunk in chunks), Counter[str]()))
    run = Run(
        out,
        configuration,
        name,
        options,
        seed,
        base.checksums[WEIGHTS] if base else None,
        list(vocabulary),
        prior,
        sorted({repository for chunk in chunks for repository in chunk.uses}),
        [chunk.data for chunk in chunks],
    )
    return Job(run.begin(), chunks, load(base.read(WEIGHTS)) if base else None)
