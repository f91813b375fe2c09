"""`mutemapr-train train`"""

import os
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from mutemapr.errors import UserError
from mutemapr_training.corpus.workers import Workers
from mutemapr_training.train.configurations import CONFIGURATIONS, Ablation, Name, without


def train(
    data: Annotated[list[Path], typer.Argument(help="Data sets written by `mine` and `augment`.")],
    out: Annotated[Path, typer.Option(help="The run's folder. A killed run resumes from it.")],
    config: Annotated[Name, typer.Option(help="`team` continues from the shipped weights.")] = Name.DEFAULT,
    model: Annotated[Path | None, typer.Option(help="Continue from this bundle's weights.")] = None,
    scale: Annotated[float, typer.Option(min=0.001, help="Multiplies the number of steps.")] = 1.0,
    ablate: Annotated[Ablation | None, typer.Option(help="Leave out one part of the method.")] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    cache: Annotated[
        Path | None, typer.Option(help="Where examples are kept.", show_default="OUT/cache")
    ] = None,
    workers: Workers = None,
    processes: Annotated[
        int, typer.Option(min=1, help="Training processes under DDP, one for each GPU.")
    ] = 1,
) -> None:
    """Train a model."""
    from mutemapr.model.bundle import Bundle
    from mutemapr_training.train.chunks import featurise

    configuration = CONFIGURATIONS[config].scaled(scale)
    if ablate:
        configuration = without(configuration, ablate)
    if processes > configuration.batch_size:
        raise UserError(
            f"A batch has {configuration.batch_size} examples, too few for {processes} processes."
        )
    base = Bundle.open(model) if model or config is Name.TEAM else None
    chunks = featurise(data, cache or out / "cache", seed, workers)
    if failures := sum((Counter(chunk.failures) for chunk in chunks), Counter[str]()):
        typer.echo(
            f"Skipped {failures.total()} samples that could not be featurised: {dict(failures)}", err=True
        )

    from mutemapr_training.train.curves import plot_curves
    from mutemapr_training.train.launch import launch
    from mutemapr_training.train.preparation import prepare
    from mutemapr_training.train.verdict import require_enough, verdict

    job = prepare(chunks, out, config, {"scale": scale, "ablate": ablate}, configuration, seed, base)
    if job.start:
        require_enough(job)
    launch(job, processes)
    if os.environ.get("RANK", "0") == "0":  # torchrun starts this command once for each process
        plot_curves(job.run.curves)
        if job.start:
            typer.echo(verdict(job, job.start))
        typer.echo(f"Trained. Next: mutemapr-train export {out} --out MODEL")
