"""`mutemapr-train augment`."""

from pathlib import Path
from typing import Annotated

import typer

from mutemapr_training.corpus.workers import Scheduler, Workers, executor


def augment(
    data: Annotated[Path, typer.Argument(help="A data set made by `mine`.")],
    out: Annotated[Path, typer.Option(help="The folder of the synthetic data set.", file_okay=False)],
    size: Annotated[int, typer.Option(min=0, help="About how many one-fault mutants to make.")] = 200_000,
    versions: Annotated[
        float, typer.Option(min=0, max=1, help="The share of real faults that get a second and a third.")
    ] = 1.0,
    seed: Annotated[int, typer.Option(help="The same seed gives the same faults.")] = 0,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Plant faults in clean files, and add a second and a third to each real one. Run it again to resume."""
    from mutemapr_training.augment.augmenting import augment_all

    with executor(workers, scheduler) as pool:
        made = augment_all(data.absolute(), out.absolute(), size, versions, seed, pool)
    for kind, count in sorted(made.items()):
        typer.echo(f"{count:>8,}  {kind}")
